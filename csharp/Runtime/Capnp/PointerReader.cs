using System;
using System.Text;

namespace Troupe.Capnp
{
    /// <summary>
    /// A pointer of any type, such as the body of an extension. Read a struct from it with the
    /// <c>Read</c> of a generated class. A null pointer reads as an empty value.
    /// </summary>
    public readonly struct PointerReader
    {
        private const int StructKind = 0, ListKind = 1, FarKind = 2;

        private readonly Message message;
        private readonly int version, at;

        internal PointerReader(Message message, int at)
        {
            this.message = message;
            this.at = at;
            version = message.Version;
        }

        /// <summary>Whether it points to nothing.</summary>
        public bool IsNull
        {
            get
            {
                if (message == null) return true;
                message.BytesAsOf(version);
                return message.Word(at) == 0;
            }
        }

        /// <summary>Returns a copy that stays valid when later messages arrive.</summary>
        public PointerReader Clone() => CopyTo(new Message());

        /// <summary>The struct that it points to.</summary>
        public StructReader AsStruct()
        {
            if (IsNull) return default(StructReader);
            long start = Follow(StructKind, out ulong tag);
            int dataBytes = DataBytesOf(tag), pointers = PointersOf(tag);
            return new StructReader(message, version, message.Checked(start, dataBytes + 8 * pointers), dataBytes, pointers);
        }

        /// <summary>The list that it points to, whose items <paramref name="read"/> reads.</summary>
        public ListReader<T> AsList<T>(Func<ListItems, int, T> read) => new ListReader<T>(AsItems(), read);

        /// <summary>The bytes that it points to, without a copy. They are valid as long as the message is.</summary>
        public ArraySegment<byte> AsData()
        {
            if (IsNull) return new ArraySegment<byte>(Array.Empty<byte>());
            long start = Follow(ListKind, out ulong tag);
            if (SizeOf(tag) != ItemSize.Byte) throw Message.Malformed("has another list in place of bytes");
            message.CountReading(CountOf(tag));
            return new ArraySegment<byte>(message.BytesAsOf(version), message.Checked(start, CountOf(tag)), CountOf(tag));
        }

        /// <summary>The bytes of a text, without a copy and without the closing zero.</summary>
        public ArraySegment<byte> AsUtf8()
        {
            ArraySegment<byte> data = AsData();
            return new ArraySegment<byte>(data.Array, data.Offset, Math.Max(0, data.Count - 1));
        }

        /// <summary>The text that it points to, as a new string.</summary>
        public string AsText()
        {
            ArraySegment<byte> text = AsUtf8();
            return Encoding.UTF8.GetString(text.Array, text.Offset, text.Count);
        }

        internal void LimitReading() => message?.LimitReading();

        internal PointerReader CopyTo(Message other)
        {
            if (IsNull) return default(PointerReader);
            other.Load(message);
            return new PointerReader(other, at);
        }

        private static int DataBytesOf(ulong tag) => (ushort)(tag >> 32) * 8;
        private static int PointersOf(ulong tag) => (int)(tag >> 48);
        private static ItemSize SizeOf(ulong tag) => (ItemSize)(tag >> 32 & 7);
        private static int CountOf(ulong tag) => (int)(tag >> 35);

        private ListItems AsItems()
        {
            if (IsNull) return default(ListItems);
            long start = Follow(ListKind, out ulong tag);
            ItemSize size = SizeOf(tag);
            int count = CountOf(tag), dataBytes = ItemSizes.DataBytes(size), pointers = size == ItemSize.Reference ? 1 : 0;
            if (size == ItemSize.Struct)
            {
                ulong item = message.Word(start);
                start += 8;
                count = (int)((uint)item >> 2);
                dataBytes = DataBytesOf(item);
                pointers = PointersOf(item);
            }
            long bytes = size == ItemSize.Bit ? (count + 7L) / 8 : (long)count * (dataBytes + 8 * pointers);
            // Items without a size would let a few bytes keep a reader busy for minutes.
            if (bytes == 0 && count > ushort.MaxValue) throw Message.Malformed("has too long a list of nothing");
            var items = new ListItems(message, message.Checked(start, bytes), count, dataBytes, pointers);
            message.CountReading(Math.Max(bytes, 8L * count));
            return items;
        }

        /// <summary>Returns where the content starts. <paramref name="tag"/> is the word that describes it.</summary>
        private long Follow(int kind, out ulong tag)
        {
            long from = at;
            tag = message.Word(from);
            bool isDoubleFar = (tag & 7) == (FarKind | 4);
            if ((tag & 3) == FarKind)
            {
                from = message.TargetOfFar(tag);
                tag = message.Word(isDoubleFar ? from + 8 : from);
            }
            if ((int)(tag & 3) != kind) throw Message.Malformed("has a pointer of the wrong kind");
            return isDoubleFar ? message.TargetOfFar(message.Word(from)) : from + 8 + ((int)tag >> 2) * 8L;
        }
    }
}
