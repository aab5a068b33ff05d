using System;
using Troupe.Capnp;

namespace Troupe.Transport
{
    /// <summary>
    /// Both directions of the reliable stream, as bodies of <c>data</c> datagrams. It knows no socket
    /// and no clock, and is the same on either side of a connection.
    /// </summary>
    internal sealed class UdpStream
    {
        // The protocol allows 200 ms. The rest is left for the game's frame.
        private const int AckDelayMs = 160;
        private const int RepeatForMs = 30000;
        private const long NotDue = long.MaxValue;

        private readonly StreamSender sender = new StreamSender();
        private readonly StreamReceiver receiver = new StreamReceiver();
        private long ackDueAt = NotDue;
        private long repeatUntil = long.MinValue;
        private bool hasEcho;

        // The other side's clock minus ours, as of its newest datagram.
        private long echoShift;

        /// <summary>The incoming bytes that are in order and not yet read.</summary>
        public ByteQueue Ready => receiver.Ready;

        public bool TryWrite(byte[] buffer, int offset, int count) => sender.TryWrite(buffer, offset, count);

        /// <summary>Asks the other side to repeat its bytes, because one of its datagrams is lost.</summary>
        public void OnNumberSkipped(long now) => repeatUntil = now + RepeatForMs;

        /// <summary>
        /// Handles a decrypted <c>data</c> datagram. <paramref name="hasWaited"/> says that it may have been unread for
        /// long, so its timestamps would give both sides a false round trip.
        /// </summary>
        public void Read(byte[] datagram, int bodySize, bool isNewest, bool hasWaited, long now)
        {
            int segmentSize = bodySize - Datagram.DataHeaderBytes;
            if (segmentSize < 0) return;
            long received = Nearest(sender.Acked, LittleEndian.UInt32(datagram, Datagram.ReceivedAt));
            if (received > sender.Sent) return;
            var flags = (DataFlags)datagram[Datagram.FlagsAt];

            sender.OnAcked(received);
            int missing = LittleEndian.UInt16(datagram, Datagram.MissingAt);
            if (isNewest)
            {
                hasEcho = !hasWaited;
                if (!hasWaited) ReadTimes(datagram, flags, now);
                sender.MustRepeat = (flags & DataFlags.Repeat) != 0;
                sender.OnMissing(missing, now);
            }

            long offset = Nearest(receiver.Received, LittleEndian.UInt32(datagram, Datagram.OffsetAt));
            receiver.Take(offset, datagram, Datagram.SegmentAt, segmentSize);
            bool wantsAckNow = (flags & DataFlags.AckNow) != 0;
            if (segmentSize > 0) sender.OnSegmentReceived(wantsAckNow, now);

            // Two sides that both miss bytes must not answer each other's empty datagrams without end.
            bool reportsGap = receiver.Missing > 0 && (segmentSize > 0 || missing == 0);
            if (wantsAckNow || reportsGap) ackDueAt = now;
            else if (segmentSize > 0) ackDueAt = Math.Min(ackDueAt, now + AckDelayMs);
        }

        /// <summary>Writes the body of the next datagram that is due, and returns its size, or 0 if none is.</summary>
        public int WriteNext(byte[] datagram, long now)
        {
            bool isAckDue = now >= ackDueAt;
            Segment segment = sender.Next(now, isAckDue);
            if (segment.Size == 0 && !isAckDue) return 0;
            ackDueAt = NotDue;

            DataFlags flags = (segment.WantsAckNow ? DataFlags.AckNow : DataFlags.None)
                | (now < repeatUntil ? DataFlags.Repeat : DataFlags.None)
                | (hasEcho ? DataFlags.HasEcho : DataFlags.None);
            datagram[Datagram.BodyAt] = (byte)DatagramType.Data;
            datagram[Datagram.FlagsAt] = (byte)flags;
            LittleEndian.Write(datagram, Datagram.TimeAt, 2, (ushort)now);
            LittleEndian.Write(datagram, Datagram.EchoAt, 2, (ushort)(hasEcho ? now + echoShift : 0));
            LittleEndian.Write(datagram, Datagram.ReceivedAt, 4, (uint)receiver.Received);
            LittleEndian.Write(datagram, Datagram.MissingAt, 2, (ushort)receiver.Missing);
            LittleEndian.Write(datagram, Datagram.OffsetAt, 4, (uint)segment.Offset);
            sender.Copy(segment, datagram, Datagram.SegmentAt);
            return Datagram.DataHeaderBytes + segment.Size;
        }

        /// <summary>The offset that has these low 32 bits and is nearest to the expected one.</summary>
        internal static long Nearest(long expected, uint wrapped) => expected + (int)(wrapped - (uint)expected);

        private void ReadTimes(byte[] datagram, DataFlags flags, long now)
        {
            echoShift = LittleEndian.UInt16(datagram, Datagram.TimeAt) - now;
            if ((flags & DataFlags.HasEcho) == 0) return;
            short sample = (short)(now - LittleEndian.UInt16(datagram, Datagram.EchoAt));
            sender.RoundTrip.AddSample(Math.Max(0, (int)sample));
        }
    }
}
