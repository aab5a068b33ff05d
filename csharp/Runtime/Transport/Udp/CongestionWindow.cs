using System;

namespace Troupe.Transport
{
    /// <summary>How many bytes of a stream may be unacknowledged.</summary>
    internal sealed class CongestionWindow
    {
        private const int MinSize = 4800;

        private bool hasSeenLoss;
        private int ackedSinceGrowth;

        // A loss below this offset has shrunk the window already.
        private long recoveryEnd;

        public int Size { get; private set; } = 12000;

        /// <summary>Grows the window, because some of the bytes in flight were acknowledged.</summary>
        public void Grow(int acked, int inFlight)
        {
            if (2 * inFlight < Size) return;
            int growth = acked;
            if (hasSeenLoss)
            {
                ackedSinceGrowth += acked;
                if (ackedSinceGrowth < Size) return;
                ackedSinceGrowth -= Size;
                growth = Datagram.MaxSegmentBytes;
            }
            Size = Math.Min(Size + growth, Datagram.MaxWindow);
        }

        /// <summary>
        /// Halves the window after a loss at this offset. The stream has been sent up to <paramref name="sent"/>.
        /// </summary>
        public void Halve(long lostAt, long sent)
        {
            if (lostAt >= recoveryEnd) Shrink(Size / 2, sent);
        }

        public void Collapse(long sent) => Shrink(MinSize, sent);

        private void Shrink(int size, long sent)
        {
            Size = Math.Max(size, MinSize);
            hasSeenLoss = true;
            ackedSinceGrowth = 0;
            recoveryEnd = sent;
        }
    }
}
