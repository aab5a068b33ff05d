using System;

namespace Troupe.Transport
{
    /// <summary>A range of the stream that goes into one datagram.</summary>
    internal readonly struct Piece
    {
        public Piece(long offset, int size, bool wantsAckNow)
        {
            Offset = offset;
            Size = size;
            WantsAckNow = wantsAckNow;
        }

        public long Offset { get; }

        public int Size { get; }

        public bool WantsAckNow { get; }
    }

    /// <summary>Decides which bytes of the outgoing stream to send and when: "Sending" in docs/reference/udp.md.</summary>
    internal sealed class StreamSender
    {
        private const int QuietMs = 75;
        private const int AckDelayAllowanceMs = 60;
        private const int RepeatDelayMs = 60;
        private const int LongestWaitMs = 1000;
        private const int MostDoublings = 10;
        private const long Never = long.MinValue / 2;

        // The queue begins at the offset `Acked`.
        private readonly ByteQueue queue = new ByteQueue();
        private readonly CongestionWindow window = new CongestionWindow();

        // The bytes from here to `Sent` were sent only once.
        private long sentOnceFrom;

        // The missing bytes from `repairNext` to `repairEnd` are still to be sent again.
        private long repairNext;
        private long repairEnd;
        private long repairedAt = Never;

        private long pieceSentAt = Never;
        private long otherBusyAt = Never;
        private bool askedForAck;
        private int timeouts;

        public RoundTrip RoundTrip { get; } = new RoundTrip();

        public long Acked { get; private set; }

        /// <summary>The end of all that was sent.</summary>
        public long Sent { get; private set; }

        /// <summary>Whether the other side sets <c>repeat</c>.</summary>
        public bool MustRepeat { get; set; }

        private int UnderWay => (int)(Sent - Acked);

        public bool TryWrite(byte[] buffer, int offset, int count) => queue.TryWrite(buffer, offset, count);

        public void Copy(Piece piece, byte[] target, int at) =>
            Buffer.BlockCopy(queue.Bytes, queue.Start + (int)(piece.Offset - Acked), target, at, piece.Size);

        /// <summary>A side that asks for an acknowledgement is not busy, so it may have nothing to send soon.</summary>
        public void OnPieceReceived(bool wantsAckNow, long now) => otherBusyAt = wantsAckNow ? Never : now;

        public void OnAcked(long received)
        {
            if (received <= Acked) return;
            int count = (int)(received - Acked);
            window.Grow(count, UnderWay);
            queue.Drop(count);
            Acked = received;
            sentOnceFrom = Math.Max(sentOnceFrom, Acked);
            repairNext = Math.Max(repairNext, Acked);
            timeouts = 0;
        }

        /// <summary>The other side lacks so many bytes after <see cref="Acked"/>.</summary>
        public void OnMissing(int missing, long now)
        {
            missing = Math.Min(missing, UnderWay);
            if (missing == 0) return;
            window.Halve(Acked, Sent);
            if (now - repairedAt >= RoundTrip.TimeoutMs) repairNext = Acked;
            repairEnd = Acked + Math.Min(missing, window.Size);
        }

        /// <summary>
        /// The next piece to send, which is empty if none is due. <paramref name="sendsAnyway"/> says
        /// that a datagram goes out in any case.
        /// </summary>
        public Piece Next(long now, bool sendsAnyway)
        {
            if (repairNext < repairEnd) return Repair(now);

            int fresh = Math.Min(Math.Min(queue.Count, window.Size) - UnderWay, Datagram.MaxPieceBytes);
            if (fresh > 0) return Advance(fresh, now);
            if (UnderWay > 0 && now - pieceSentAt >= WaitMs()) return Probe(now);

            int repeated = RepeatableBefore(0);
            if (repeated == 0 || !(sendsAnyway || now - pieceSentAt >= RepeatDelayMs)) return new Piece(Sent, 0, false);
            sentOnceFrom = Sent;
            return Record(new Piece(Sent - repeated, repeated, false), now);
        }

        private Piece Repair(long now)
        {
            var piece = new Piece(repairNext, (int)Math.Min(repairEnd - repairNext, Datagram.MaxPieceBytes), true);
            repairNext += piece.Size;
            repairedAt = now;
            sentOnceFrom = Math.Max(sentOnceFrom, repairNext);
            return Record(piece, now);
        }

        private Piece Advance(int fresh, long now)
        {
            int repeated = RepeatableBefore(fresh);
            long offset = Sent - repeated;

            // Bytes that do not fit now never will, since more follow them.
            sentOnceFrom = Sent;
            Sent += fresh;
            bool wasQuiet = now - Math.Max(pieceSentAt, otherBusyAt) >= QuietMs;
            return Record(new Piece(offset, repeated + fresh, wasQuiet || 2 * UnderWay >= window.Size), now);
        }

        // The answer to the stream's last bytes shows what else is missing.
        private Piece Probe(long now)
        {
            if (++timeouts == 2) window.Collapse(Sent);
            int size = Math.Min(UnderWay, Datagram.MaxPieceBytes);
            sentOnceFrom = Sent;
            return Record(new Piece(Sent - size, size, true), now);
        }

        private int RepeatableBefore(int fresh)
        {
            int size = (int)(Sent - sentOnceFrom);
            return MustRepeat && size + fresh <= Datagram.MaxPieceBytes ? size : 0;
        }

        private long WaitMs()
        {
            long timeout = RoundTrip.TimeoutMs;
            long doubled = Math.Min(timeout << Math.Min(timeouts, MostDoublings), Math.Max(LongestWaitMs, timeout));
            return askedForAck ? doubled : doubled + AckDelayAllowanceMs;
        }

        private Piece Record(Piece piece, long now)
        {
            pieceSentAt = now;
            askedForAck = piece.WantsAckNow;
            return piece;
        }
    }
}
