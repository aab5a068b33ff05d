using System;
using System.Net;

namespace Troupe.Transport
{
    /// <summary>The client's side of one UDP connection: its hellos, its answers to challenges and its stream.</summary>
    internal sealed class UdpConnection : IDisposable
    {
        // The quick hellos are counted and not timed, so a game that loads a scene does not use up their 3 s.
        private const int QuickHellos = 15;
        private const int QuickHelloMs = 200;
        private const int SlowHelloMs = 10000;

        private const int MaxDatagramsPerRead = 1024;
        private const int MaxFrameMs = 250;

        private readonly DatagramCipher cipher;
        private readonly DatagramSocket socket;

        // The buffer has one spare byte, so that a datagram that is too large can be detected.
        private readonly byte[] datagram = new byte[Datagram.MaxBytes + 1];
        private long helloAt;
        private long readAt;
        private int hellos;
        private bool hasMoved;

        public UdpConnection(IPEndPoint node, DatagramCipher cipher, long firstHelloAt)
        {
            this.cipher = cipher;
            socket = new DatagramSocket(node);
            helloAt = firstHelloAt;
        }

        public UdpStream Stream { get; } = new UdpStream();

        /// <summary>Why the connection is over, or null. The stream may still have bytes to read.</summary>
        public string EndReason { get; private set; }

        /// <summary>Ends the hellos. Until now, a closed port only meant that UDP is blocked.</summary>
        public void OnMoved()
        {
            hasMoved = true;
            socket.WasRefused = false;
        }

        public void Read(long now)
        {
            bool hasWaited = now - readAt > MaxFrameMs;
            readAt = now;
            for (int i = 0; i < MaxDatagramsPerRead && EndReason == null && socket.TryReceive(datagram, out int size); ++i)
            {
                int bodySize = cipher.Open(datagram, size, out uint advance);
                if (advance > 1) Stream.OnNumberSkipped(now);
                if (bodySize > 0) Take(bodySize, advance > 0, hasWaited, now);
            }
            if (hasMoved && socket.WasRefused) EndReason = EndReason ?? "the node's UDP port is closed";
        }

        public void Flush(long now)
        {
            if (!hasMoved && now >= helloAt)
            {
                helloAt = now + (++hellos < QuickHellos ? QuickHelloMs : SlowHelloMs);
                Array.Clear(datagram, 0, datagram.Length);
                Send(DatagramType.Hello, Datagram.MaxBodyBytes, now);
            }
            for (int size; (size = Stream.WriteNext(datagram, now)) > 0;) Send(DatagramType.Data, size, now);
        }

        public void Dispose()
        {
            if (hellos > 0) Send(DatagramType.Close, 1, Clock.NowMs);
            EndReason = EndReason ?? CloseReasons.ByClient;
            socket.Dispose();
        }

        private void Take(int bodySize, bool isNewest, bool hasWaited, long now)
        {
            switch ((DatagramType)datagram[Datagram.BodyAt])
            {
                case DatagramType.Data:
                    Stream.Read(datagram, bodySize, isNewest, hasWaited, now);
                    break;
                case DatagramType.Challenge:
                    // The response repeats the challenge's token, which is already at the right place in the buffer.
                    if (bodySize > Datagram.TokenBytes) Send(DatagramType.Response, 1 + Datagram.TokenBytes, now);
                    break;
                case DatagramType.Close:
                    EndReason = CloseReasons.ByNode;
                    break;
            }
        }

        private void Send(DatagramType type, int bodySize, long now)
        {
            if (EndReason != null) return;
            datagram[Datagram.BodyAt] = (byte)type;
            int size = cipher.Seal(datagram, bodySize);
            if (size > 0) socket.Send(datagram, size, now);
            else EndReason = "the connection has used all of its datagram numbers";
        }
    }
}
