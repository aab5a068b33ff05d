using System;

namespace Troupe.Transport
{
    /// <summary>A range of the stream that goes into one datagram.</summary>
    internal readonly struct Segment
    {
        public Segment(long offset, int size, bool wantsAckNow)
        {
            Offset = offset;
            Size = size;
            WantsAckNow = wantsAckNow;
        }

        public long Offset { get; }

        public int Size { get; }

        public bool WantsAckNow { get; }
    }

    /// <summary>
    /// Decides which bytes of the outgoing stream to send, and when. See "Sending" in docs/reference/udp.md.
    /// </summary>
    internal sealed class StreamSender
    {
        private const int QuietMs = 75;
        private const int AckDelayAllowanceMs = 60;
        private const int RepeatDelayMs = 60;
        private const int MaxWaitMs = 1000;
        private const int MaxDoublings = 10;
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

        private long segmentSentAt = Never;
        private long otherBusyAt = Never;
        private bool askedForAck;
        private int timeouts;

        public RoundTrip RoundTrip { get; } = new RoundTrip();

        public long Acked { get; private set; }

        /// <summary>The end of all that was sent.</summary>
        public long Sent { get; private set; }

        /// <summary>Whether the other side sets <c>repeat</c>.</summary>
        public bool MustRepeat { get; set; }

        private int InFlight => (int)(Sent - Acked);

        public bool TryWrite(byte[] buffer, int offset, int count) => queue.TryWrite(buffer, offset, count);

        public void Copy(Segment segment, byte[] target, int at) =>
            Buffer.BlockCopy(queue.Bytes, queue.Start + (int)(segment.Offset - Acked), target, at, segment.Size);

        /// <summary>A side that asks for an acknowledgement is not busy, so it may have nothing to send soon.</summary>
        public void OnSegmentReceived(bool wantsAckNow, long now) => otherBusyAt = wantsAckNow ? Never : now;

        public void OnAcked(long received)
        {
            if (received <= Acked) return;
            int count = (int)(received - Acked);
            window.Grow(count, InFlight);
            queue.Drop(count);
            Acked = received;
            sentOnceFrom = Math.Max(sentOnceFrom, Acked);
            repairNext = Math.Max(repairNext, Acked);
            timeouts = 0;
        }

        /// <summary>The other side reports this many missing bytes after <see cref="Acked"/>.</summary>
        public void OnMissing(int missing, long now)
        {
            missing = Math.Min(missing, InFlight);
            if (missing == 0) return;
            window.Halve(Acked, Sent);
            if (now - repairedAt >= RoundTrip.TimeoutMs) repairNext = Acked;
            repairEnd = Acked + Math.Min(missing, window.Size);
        }

        /// <summary>
        /// The next segment to send, which is empty if none is due. <paramref name="sendsAnyway"/> says
        /// that a datagram goes out in any case.
        /// </summary>
        public Segment Next(long now, bool sendsAnyway)
        {
            if (repairNext < repairEnd) return Repair(now);

            int fresh = Math.Min(Math.Min(queue.Count, window.Size) - InFlight, Datagram.MaxSegmentBytes);
            if (fresh > 0) return Advance(fresh, now);
            if (InFlight > 0 && now - segmentSentAt >= WaitMs()) return Probe(now);

            int repeated = RepeatableBefore(0);
            if (repeated == 0 || !(sendsAnyway || now - segmentSentAt >= RepeatDelayMs)) return new Segment(Sent, 0, false);
            sentOnceFrom = Sent;
            return Record(new Segment(Sent - repeated, repeated, false), now);
        }

        private Segment Repair(long now)
        {
            var segment = new Segment(repairNext, (int)Math.Min(repairEnd - repairNext, Datagram.MaxSegmentBytes), true);
            repairNext += segment.Size;
            repairedAt = now;
            sentOnceFrom = Math.Max(sentOnceFrom, repairNext);
            return Record(segment, now);
        }

        private Segment Advance(int fresh, long now)
        {
            int repeated = RepeatableBefore(fresh);
            long offset = Sent - repeated;

            // Earlier bytes that cannot be repeated in this segment never will be, since newer bytes follow them.
            sentOnceFrom = Sent;
            Sent += fresh;
            bool wasQuiet = now - Math.Max(segmentSentAt, otherBusyAt) >= QuietMs;
            return Record(new Segment(offset, repeated + fresh, wasQuiet || 2 * InFlight >= window.Size), now);
        }

        // After a timeout, sends the stream's last bytes again. The answer shows what else is missing.
        private Segment Probe(long now)
        {
            if (++timeouts == 2) window.Collapse(Sent);
            int size = Math.Min(InFlight, Datagram.MaxSegmentBytes);
            sentOnceFrom = Sent;
            return Record(new Segment(Sent - size, size, true), now);
        }

        private int RepeatableBefore(int fresh)
        {
            int size = (int)(Sent - sentOnceFrom);
            return MustRepeat && size + fresh <= Datagram.MaxSegmentBytes ? size : 0;
        }

        private long WaitMs()
        {
            long timeout = RoundTrip.TimeoutMs;
            long doubled = Math.Min(timeout << Math.Min(timeouts, MaxDoublings), Math.Max(MaxWaitMs, timeout));
            return askedForAck ? doubled : doubled + AckDelayAllowanceMs;
        }

        private Segment Record(Segment segment, long now)
        {
            segmentSentAt = now;
            askedForAck = segment.WantsAckNow;
            return segment;
        }
    }
}
