using System;

namespace Troupe.Transport
{
    /// <summary>
    /// A bounded queue of bytes, which are contiguous in one array. It allocates only when it holds more than it ever
    /// has.
    /// </summary>
    internal sealed class ByteQueue
    {
        /// <summary>The most that a transport holds in one direction.</summary>
        public const int Limit = 4 << 20;

        public byte[] Bytes { get; private set; } = new byte[4096];

        /// <summary>Where the oldest byte is in <see cref="Bytes"/>.</summary>
        public int Start { get; private set; }

        public int Count { get; private set; }

        /// <summary>Appends all of the bytes, or none if they would pass the limit.</summary>
        public bool TryWrite(byte[] buffer, int offset, int count)
        {
            if (count > Limit - Count) return false;
            if (Start + Count + count > Bytes.Length) MakeRoom(Count + count);
            Buffer.BlockCopy(buffer, offset, Bytes, Start + Count, count);
            Count += count;
            return true;
        }

        /// <summary>Moves up to <paramref name="count"/> bytes out, and returns how many.</summary>
        public int Read(byte[] buffer, int offset, int count)
        {
            count = Math.Min(count, Count);
            Buffer.BlockCopy(Bytes, Start, buffer, offset, count);
            Drop(count);
            return count;
        }

        public void Drop(int count)
        {
            Count -= count;
            Start = Count == 0 ? 0 : Start + count;
        }

        // The array is kept twice as large as needed, so that bytes are seldom moved.
        private void MakeRoom(int needed)
        {
            int size = Bytes.Length;
            while (size < 2 * needed) size *= 2;
            byte[] target = size == Bytes.Length ? Bytes : new byte[size];
            Buffer.BlockCopy(Bytes, Start, target, 0, Count);
            Bytes = target;
            Start = 0;
        }
    }
}
