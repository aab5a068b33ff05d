using System;
using System.Collections.Generic;
using System.Linq;
using System.Text;

namespace Troupe
{
    /// <summary>Writes a game's messages as MessagePack, and refuses what a node would not take.</summary>
    internal sealed class ValueWriter
    {
        private const int MaxDepth = 16;
        private const long MaxInteger = 1L << 53;

        private static readonly UTF8Encoding Strict = new UTF8Encoding(false, true);

        private readonly List<Key> path = new List<Key>();
        private byte[] bytes = Array.Empty<byte>();
        private int length, maxBytes;

        /// <summary>The last value, until the next is written.</summary>
        public ArraySegment<byte> Bytes => new ArraySegment<byte>(bytes, 0, length);

        /// <summary>
        /// Writes a message. Returns null, or why it was refused. The work is bounded, however large the value is.
        /// </summary>
        public Refusal Write(Wire.Message.Builder to, string name, Value message, int maxMessageBytes)
        {
            if (name == null) throw new ArgumentNullException(nameof(name));
            maxBytes = maxMessageBytes;
            length = 0;
            path.Clear();
            try
            {
                if (name.Length > maxBytes) throw Refusal.TooLarge(maxBytes);
                if (!message.IsNil) WriteValue(message);
            }
            catch (Refusal refusal)
            {
                return refusal;
            }
            to.SetName(name);
            if (length > 0) to.SetValue(Bytes);
            return null;
        }

        private void WriteValue(Value value)
        {
            if (value.IsNil) Put(0xc0);
            else if (value.IsBool) Put(value.AsBool() ? 0xc3 : 0xc2);
            else if (value.IsInteger) WriteInteger(value.AsLong());
            else if (value.IsNumber) WriteFloat(value.AsDouble());
            else if (value.IsString) WriteText(value.AsString());
            else WriteTable(value.Table);
        }

        private void WriteInteger(long number)
        {
            if (number > MaxInteger || number < -MaxInteger) throw BadValue("is an integer beyond 2^53");
            if (number >= -32 && number < 128) Put((int)number);
            else if (number == (short)number) Put(0xd1, 2, number);
            else if (number == (int)number) Put(0xd2, 4, number);
            else Put(0xd3, 8, number);
        }

        // A whole number reaches the script as an integer, as it does from JavaScript.
        private void WriteFloat(double number)
        {
            if (double.IsNaN(number) || double.IsInfinity(number)) throw BadValue("is not a finite number");
            int single = BitConverter.SingleToInt32Bits((float)number);
            if (Math.Floor(number) == number && Math.Abs(number) <= MaxInteger) WriteInteger((long)number);
            else if (BitConverter.Int32BitsToSingle(single) == number) Put(0xca, 4, single);
            else Put(0xcb, 8, BitConverter.DoubleToInt64Bits(number));
        }

        private void WriteText(string text)
        {
            if (text.Length > maxBytes) throw Refusal.TooLarge(maxBytes);
            try
            {
                int size = Strict.GetByteCount(text);
                PutSize(size, 0xa0, 32, 0xda);
                int start = Reserve(size);
                Strict.GetBytes(text, 0, text.Length, bytes, start);
            }
            catch (EncoderFallbackException)
            {
                throw BadValue("has half of a surrogate pair");
            }
        }

        private void WriteTable(Table table)
        {
            if (path.Count == MaxDepth) throw BadValue($"is more than {MaxDepth} deep");
            if (table.IsList) PutSize(table.Count, 0x90, 16, 0xdc);
            else PutSize(table.Count, 0x80, 16, 0xde);
            for (int place = 0; place < table.Count; ++place)
            {
                Key key = table.KeyAt(place);
                path.Add(key);
                if (!key.IsInteger) WriteText(key.Name);
                else if (!table.IsList) WriteDigits(key.Integer);
                WriteValue(table.ValueAt(place));
                path.RemoveAt(path.Count - 1);
            }
        }

        /// <summary>The keys of a client's map are strings.</summary>
        private void WriteDigits(long number)
        {
            int size = number <= 0 ? 1 : 0;
            for (long rest = number; rest != 0; rest /= 10) ++size;
            Put(0xa0 + size);
            int start = Reserve(size);
            bytes[start] = (byte)(number < 0 ? '-' : '0');
            for (int at = start + size; number != 0; number /= 10) bytes[--at] = (byte)('0' + Math.Abs(number % 10));
        }

        private void PutSize(int size, int shortType, int shortLimit, int longType)
        {
            if (size < shortLimit) Put(shortType + size);
            else if (size <= ushort.MaxValue) Put(longType, 2, size);
            else Put(longType + 1, 4, size);
        }

        private void Put(int type, int size = 0, long number = 0)
        {
            int at = Reserve(1 + size);
            bytes[at] = (byte)type;
            for (int shift = 8 * (size - 1); shift >= 0; shift -= 8) bytes[++at] = (byte)(number >> shift);
        }

        private int Reserve(int size)
        {
            if (size > maxBytes - length) throw Refusal.TooLarge(maxBytes);
            if (length + size > bytes.Length) Array.Resize(ref bytes, Math.Max(256, 2 * (length + size)));
            length += size;
            return length - size;
        }

        private Refusal BadValue(string problem)
        {
            string keys = string.Concat(path.Select(key => key.IsInteger ? $"[{key}]" : $".{key}"));
            return new Refusal("badValue", $"message{keys} {problem}, which cannot be sent");
        }
    }
}
