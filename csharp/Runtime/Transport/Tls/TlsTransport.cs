using System;
using System.Net;
using System.Net.Security;
using System.Net.Sockets;
using System.Threading;

namespace Troupe.Transport
{
    /// <summary>
    /// TLS by the platform's <see cref="SslStream"/>. That class either blocks or allocates tasks. So one thread reads
    /// and one writes, and each shares a queue with the polling thread.
    /// </summary>
    internal sealed class TlsTransport : ITransport
    {
        private const int RecordBytes = 16384;
        private const int LingerMs = 2000;

        private readonly object gate = new object();
        private readonly ByteQueue incoming = new ByteQueue();
        private readonly ByteQueue outgoing = new ByteQueue();
        private readonly TcpConnector connector;
        private readonly CertificateCheck check;
        private IPAddress nodeAddress;
        private string endOfReading;
        private bool isClosing;

        public TlsTransport(string host, int port, CertificateCheck check)
        {
            this.check = check;
            connector = new TcpConnector(host, port);
            Background.Run(Run);
        }

        public bool IsOpen => CloseReason == null && NodeAddress != null;

        public string CloseReason { get; private set; }

        /// <summary>Null until the handshake is done.</summary>
        public IPAddress NodeAddress
        {
            get { lock (gate) return nodeAddress; }
        }

        public int Receive(byte[] buffer, int offset, int count)
        {
            if (CloseReason != null) return 0;
            lock (gate)
            {
                if (incoming.Count == 0) CloseReason = endOfReading;
                if (IsIncomingFull) Monitor.PulseAll(gate);
                return incoming.Read(buffer, offset, count);
            }
        }

        public void Send(byte[] buffer, int offset, int count)
        {
            if (CloseReason != null) return;
            lock (gate)
            {
                if (!outgoing.TryWrite(buffer, offset, count)) CloseReason = CloseReasons.Overflow;
            }
        }

        public void Flush()
        {
            lock (gate)
            {
                if (outgoing.Count > 0) Monitor.PulseAll(gate);
            }
        }

        /// <summary>What is queued is still sent, and the socket is closed without a reset.</summary>
        public void Dispose()
        {
            CloseReason = CloseReason ?? CloseReasons.ByClient;
            lock (gate)
            {
                if (isClosing) return;
                isClosing = true;
                Monitor.PulseAll(gate);
            }
            Background.Run(Linger);
        }

        private bool IsIncomingFull => incoming.Count > ByteQueue.Limit - RecordBytes;

        // A node refuses a server name that has a colon. Mono cuts an IPv6 address at its first colon, unless the
        // address begins with one.
        private string ServerName => check.Name.StartsWith("::", StringComparison.Ordinal) ? "0" + check.Name : check.Name;

        private void Run()
        {
            string reason = CloseReasons.ByNode;
            try
            {
                connector.Wait();
                if (connector.Socket == null) reason = connector.Error;
                else HandshakeAndRead(connector.Socket);
            }
            catch (Exception error)
            {
                // Each platform's TLS throws its own types, and any of them ends the connection.
                reason = error.GetBaseException().Message;
                if (NodeAddress == null) reason = check.Failure ?? $"the TLS handshake failed, so this port may not have TLS: {reason}";
            }
            lock (gate)
            {
                endOfReading = reason;
                Monitor.PulseAll(gate);
            }
        }

        private void HandshakeAndRead(Socket socket)
        {
            using (var stream = new SslStream(new NetworkStream(socket), false, check.Accepts))
            {
                IPAddress address = ((IPEndPoint)socket.RemoteEndPoint).Address;
                stream.AuthenticateAsClient(ServerName);
                lock (gate) nodeAddress = address;
                Background.Run(() => Write(stream, socket));
                Read(stream);
            }
        }

        private void Read(SslStream stream)
        {
            var record = new byte[RecordBytes];
            for (int size; (size = stream.Read(record, 0, record.Length)) > 0;)
            {
                lock (gate)
                {
                    while (IsIncomingFull && !isClosing) Monitor.Wait(gate);
                    if (!isClosing) incoming.TryWrite(record, 0, size);
                }
            }
        }

        private void Write(SslStream stream, Socket socket)
        {
            var record = new byte[RecordBytes];
            try
            {
                for (int size; (size = TakeOutgoing(record)) > 0;) stream.Write(record, 0, size);
                socket.Shutdown(SocketShutdown.Send);
            }
            catch (Exception)
            {
                // The reading thread finds the same failure, after any goodbye that came before it.
            }
        }

        /// <summary>Blocks, and returns 0 when nothing more will be sent.</summary>
        private int TakeOutgoing(byte[] record)
        {
            lock (gate)
            {
                while (outgoing.Count == 0 && !isClosing && endOfReading == null) Monitor.Wait(gate);
                return outgoing.Read(record, 0, record.Length);
            }
        }

        private void Linger()
        {
            long deadline = Clock.NowMs + LingerMs;
            lock (gate)
            {
                for (long left = LingerMs; nodeAddress != null && endOfReading == null && left > 0; left = deadline - Clock.NowMs)
                {
                    Monitor.Wait(gate, (int)left);
                }
            }
            connector.Dispose();
        }
    }
}
