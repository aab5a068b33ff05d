using System;

namespace Troupe.Transport
{
    /// <summary>Puts the segments of the incoming stream in order. See "Receiving" in docs/reference/udp.md.</summary>
    internal sealed class StreamReceiver
    {
        // A power of two above the largest window. A byte that arrives early is stored at its offset modulo this.
        private const int RingBytes = 1 << 16;

        private readonly byte[] early = new byte[RingBytes];
        private readonly bool[] hasEarly = new bool[RingBytes];
        private long highestOffset;
        private int earlyCount;

        /// <summary>The bytes that are in order and not yet read.</summary>
        public ByteQueue Ready { get; } = new ByteQueue();

        /// <summary>How many bytes have come without a gap.</summary>
        public long Received { get; private set; }

        /// <summary>How many bytes after those are known to be missing.</summary>
        public int Missing { get; private set; }

        public void Take(long offset, byte[] bytes, int at, int size)
        {
            long end = offset + size;
            bool hasRoom = Ready.Count <= ByteQueue.Limit - RingBytes;
            if (end <= Received || end > Received + Datagram.MaxWindow || !hasRoom) return;
            highestOffset = Math.Max(highestOffset, offset);

            int known = (int)Math.Max(0, Received - offset);
            if (offset <= Received && earlyCount == 0) Deliver(bytes, at + known, size - known);
            else Keep(offset + known, bytes, at + known, size - known);

            Missing = 0;
            while (Received + Missing < highestOffset && !hasEarly[SlotOf(Received + Missing)]) ++Missing;
        }

        private static int SlotOf(long offset) => (int)(offset & (RingBytes - 1));

        private void Deliver(byte[] bytes, int at, int size)
        {
            Ready.TryWrite(bytes, at, size);
            Received += size;
        }

        private void Keep(long offset, byte[] bytes, int at, int size)
        {
            for (int i = 0; i < size; ++i)
            {
                int slot = SlotOf(offset + i);
                if (!hasEarly[slot]) ++earlyCount;
                hasEarly[slot] = true;
                early[slot] = bytes[at + i];
            }

            // This takes two turns if the bytes wrap around the ring's end.
            while (hasEarly[SlotOf(Received)])
            {
                int start = SlotOf(Received), end = start;
                while (end < RingBytes && hasEarly[end]) hasEarly[end++] = false;
                earlyCount -= end - start;
                Deliver(early, start, end - start);
            }
        }
    }
}
