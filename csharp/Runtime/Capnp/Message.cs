using System;
using System.IO;
using System.Runtime.CompilerServices;

namespace Troupe.Capnp
{
    /// <summary>
    /// Holds one Cap'n Proto message for reading. Loading another message reuses the memory, and the readers of the old
    /// one then throw. Reading a malformed message throws <see cref="InvalidDataException"/>.
    /// </summary>
    public sealed class Message
    {
        /// <summary>The most bytes that a message may have, packed or not.</summary>
        public const int MaxBytes = 64 << 20;

        private const int MaxSegments = 512;
        private const int LongestRun = 256 * 8;

        // Each item of a list counts as a word at least, and a client reads some fields more than once.
        private const int ReadBytesPerByte = 32;

        private byte[] bytes = Array.Empty<byte>();
        private int[] segmentStarts = new int[8];
        private int segmentCount;
        private long bytesLeftToRead;

        internal int Length { get; private set; }
        internal int Version { get; private set; }

        /// <summary>The pointer to the message's outermost struct.</summary>
        public PointerReader Root => segmentCount == 0 ? default(PointerReader) : new PointerReader(this, segmentStarts[0]);

        /// <summary>Copies a message in the standard serialization.</summary>
        public void Load(ArraySegment<byte> from)
        {
            Clear();
            Reserve(from.Count);
            Buffer.BlockCopy(from.Array, from.Offset, bytes, 0, from.Count);
            FindSegments(from.Count);
        }

        /// <summary>Unpacks a packed message.</summary>
        public void LoadPacked(ArraySegment<byte> from)
        {
            Clear();
            byte[] packed = from.Array;
            int at = from.Offset, end = at + from.Count, length = 0;
            while (at < end)
            {
                if (length + LongestRun > bytes.Length) GrowForUnpacking(length);
                byte[] plain = bytes;
                int tag = packed[at++];
                for (int bits = tag | 0x100; bits != 1; bits >>= 1)
                {
                    if ((bits & 1) == 0) plain[length++] = 0;
                    else if (at < end) plain[length++] = packed[at++];
                    else throw Malformed("is cut short");
                }
                if (tag != 0 && tag != 0xff) continue;

                // These two tags are followed by a count of words, which are zero or not packed.
                if (at == end) throw Malformed("is cut short");
                int run = packed[at++] * 8;
                if (tag == 0)
                {
                    Array.Clear(plain, length, run);
                }
                else
                {
                    if (run > end - at) throw Malformed("is cut short");
                    Buffer.BlockCopy(packed, at, plain, length, run);
                    at += run;
                }
                length += run;
            }
            FindSegments(length);
        }

        internal static InvalidDataException Malformed(string problem) => new InvalidDataException("a message " + problem);

        internal void Load(Message other) => Load(new ArraySegment<byte>(other.bytes, 0, other.Length));

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal byte[] BytesAsOf(int version)
        {
            if (version != Version) ThrowGone();
            return bytes;
        }

        /// <summary>
        /// Limits reading to a multiple of the message's size. Otherwise a small message with many pointers to one list
        /// could fill the memory of a reader that copies it.
        /// </summary>
        internal void LimitReading() => bytesLeftToRead = (long)ReadBytesPerByte * Length;

        internal void CountReading(long size)
        {
            if ((bytesLeftToRead -= size) < 0) throw Malformed("points to much more than it holds");
        }

        internal ulong Word(long at) => LittleEndian.UInt64(bytes, Checked(at, 8));

        /// <summary>Returns <paramref name="at"/>, or throws unless this many bytes from there are in the message.</summary>
        internal int Checked(long at, long size)
        {
            if (at < 0 || at + size > Length) throw Malformed("has a pointer out of bounds");
            return (int)at;
        }

        internal long TargetOfFar(ulong pointer)
        {
            if (pointer >> 32 >= (ulong)segmentCount) throw Malformed("points to a segment that it lacks");
            return segmentStarts[pointer >> 32] + ((uint)pointer >> 3) * 8L;
        }

        private static void ThrowGone() =>
            throw new InvalidOperationException("a later message has replaced this one; Clone() a body to keep it");

        private void Clear()
        {
            ++Version;
            Length = segmentCount = 0;
            bytesLeftToRead = long.MaxValue;
        }

        private void Reserve(int size)
        {
            if (size > MaxBytes) throw Malformed("is too long");
            if (size > bytes.Length) Array.Resize(ref bytes, Math.Min(MaxBytes, Math.Max(size, 2 * bytes.Length)));
        }

        /// <summary>
        /// Packed zeros can grow a thousand times, so the table of segments is checked before the buffer grows.
        /// </summary>
        private void GrowForUnpacking(int length)
        {
            long end = length < 8 * MaxSegments ? MaxBytes : ReadSegmentTable(length);
            if (end > MaxBytes) throw Malformed("is too long");
            if (end < length) throw Malformed("goes on after its last segment");
            Reserve(length + LongestRun);
        }

        private void FindSegments(int length)
        {
            if (length < 8 || ReadSegmentTable(length) > length) throw Malformed("is cut short");
            Length = length;
            segmentCount = (int)LittleEndian.UInt32(bytes, 0) + 1;
        }

        /// <summary>Notes where the segments start, and returns where the last one ends.</summary>
        private long ReadSegmentTable(int length)
        {
            long count = LittleEndian.UInt32(bytes, 0) + 1L;
            if (count > MaxSegments) throw Malformed("has too many segments");
            if (count > segmentStarts.Length) segmentStarts = new int[count];
            long end = (count / 2 + 1) * 8;
            if (end > length) throw Malformed("is cut short");
            for (int segment = 0; segment < count; ++segment)
            {
                segmentStarts[segment] = (int)Math.Min(end, MaxBytes);
                end += LittleEndian.UInt32(bytes, 4 + 4 * segment) * 8L;
            }
            return end;
        }
    }
}
