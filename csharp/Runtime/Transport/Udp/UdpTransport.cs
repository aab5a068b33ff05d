using System;
using System.Collections.Generic;
using System.Linq;
using System.Net;
using System.Net.Sockets;

namespace Troupe.Transport
{
    /// <summary>A stream that begins on TLS, and moves to UDP if the node offers it and the network lets it.</summary>
    internal sealed class UdpTransport : IUdpTransport
    {
        // A client pings every second. So if it closes after this much silence, UDP has probably stopped working.
        private const int SilenceMs = 2000;

        private readonly ITransport tls;
        private readonly Func<IPAddress> tlsAddress;
        private readonly UdpPause pause;

        // The thread that resolves the offer's host sets this.
        private volatile UdpConnection udp;
        private string closeReason;
        private long heardAt;

        /// <summary>Once the first transport is open, <paramref name="tlsAddress"/> tells where it is connected to.</summary>
        public UdpTransport(ITransport tls, Func<IPAddress> tlsAddress, UdpPause pause)
        {
            this.tls = tls;
            this.tlsAddress = tlsAddress;
            this.pause = pause;
        }

        public bool IsOnUdp { get; private set; }

        public bool IsOpen => closeReason == null && (IsOnUdp || tls.IsOpen);

        public string CloseReason => closeReason ?? (IsOnUdp ? null : tls.CloseReason);

        public void AcceptOffer(string host, int port, ulong connection, byte[] clientKey, byte[] nodeKey)
        {
            bool isValid = clientKey?.Length == ChaCha20.KeyBytes && nodeKey?.Length == ChaCha20.KeyBytes
                && port > 0 && port <= IPEndPoint.MaxPort;
            if (!isValid || udp != null) return;
            var cipher = new DatagramCipher(connection, clientKey, nodeKey);
            if (string.IsNullOrEmpty(host)) Connect(tlsAddress(), port, cipher);
            else Background.Run(() => Connect(Resolve(host), port, cipher));
        }

        public void MoveToUdp()
        {
            if (IsOnUdp || closeReason != null) return;
            tls.Dispose();
            if (udp == null)
            {
                closeReason = "the node moved to UDP without an offer";
                return;
            }
            IsOnUdp = true;
            heardAt = Clock.NowMs;
            udp.OnMoved();
        }

        public int Receive(byte[] buffer, int offset, int count)
        {
            if (closeReason != null) return 0;
            if (!IsOnUdp)
            {
                udp?.Read(Clock.NowMs);
                return tls.Receive(buffer, offset, count);
            }
            ByteQueue ready = udp.Stream.Ready;
            if (ready.Count == 0) udp.Read(Clock.NowMs);
            if (ready.Count == 0) closeReason = udp.EndReason;
            else heardAt = Clock.NowMs;
            return ready.Read(buffer, offset, count);
        }

        public void Send(byte[] buffer, int offset, int count)
        {
            if (closeReason != null) return;
            if (!IsOnUdp) tls.Send(buffer, offset, count);
            else if (!udp.Stream.TryWrite(buffer, offset, count)) closeReason = CloseReasons.Overflow;
        }

        public void Flush()
        {
            if (closeReason != null) return;
            if (!IsOnUdp) tls.Flush();
            udp?.Flush(Clock.NowMs);
        }

        public void Dispose()
        {
            if (IsOnUdp && closeReason == null && Clock.NowMs - heardAt >= SilenceMs) pause.Begin(Clock.NowMs);
            Flush();
            closeReason = CloseReason ?? CloseReasons.ByClient;
            udp?.Dispose();
            tls.Dispose();
        }

        // A connection opens its socket only with its first hello. So one that is made after Dispose leaks nothing.
        private void Connect(IPAddress address, int port, DatagramCipher cipher)
        {
            if (address != null) udp = new UdpConnection(new IPEndPoint(address, port), cipher, pause.EndsAt);
        }

        /// <summary>Prefers the family that TLS has shown to work. Returns null if the host is unknown.</summary>
        private IPAddress Resolve(string host)
        {
            try
            {
                List<IPAddress> addresses = Resolver.Resolve(host);
                return addresses.Find(address => address.AddressFamily == tlsAddress().AddressFamily)
                    ?? addresses.FirstOrDefault();
            }
            catch (Exception error) when (error is SocketException || error is ArgumentException)
            {
                return null;
            }
        }
    }
}
