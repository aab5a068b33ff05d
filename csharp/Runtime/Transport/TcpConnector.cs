using System;
using System.Collections.Generic;
using System.Net;
using System.Net.Sockets;
using System.Threading;

namespace Troupe.Transport
{
    /// <summary>
    /// Resolves a host and connects to it in the background. If an address does not answer at once, the next is tried
    /// in parallel, so a network with broken IPv6 adds only a short delay (RFC 8305).
    /// </summary>
    internal sealed class TcpConnector : IDisposable
    {
        private const int HeadStartMs = 250;

        private readonly object gate = new object();
        private readonly List<Socket> attempts = new List<Socket>();
        private Socket winner;
        private string lastError = "the host has no address";
        private bool isFinished;

        public TcpConnector(string host, int port) : this(() => Resolver.Resolve(host), port)
        {
        }

        public TcpConnector(Func<IEnumerable<IPAddress>> resolve, int port)
        {
            Background.Run(() => Connect(resolve, port));
        }

        /// <summary>Why no address could be reached, or null.</summary>
        public string Error
        {
            get { lock (gate) return isFinished && winner == null ? lastError : null; }
        }

        /// <summary>The connected socket, or null so far. The connector still owns it.</summary>
        public Socket Socket
        {
            get { lock (gate) return winner; }
        }

        /// <summary>Blocks until there is a <see cref="Socket"/> or an <see cref="Error"/>.</summary>
        public void Wait()
        {
            lock (gate)
            {
                while (!isFinished) Monitor.Wait(gate);
            }
        }

        public void Dispose()
        {
            lock (gate)
            {
                isFinished = true;
                Monitor.PulseAll(gate);
            }
            Socket?.Dispose();
        }

        private void Connect(Func<IEnumerable<IPAddress>> resolve, int port)
        {
            try
            {
                foreach (IPAddress address in resolve())
                {
                    lock (gate)
                    {
                        if (attempts.Count > 0 && !isFinished) Monitor.Wait(gate, HeadStartMs);
                        if (!isFinished) StartAttempt(new IPEndPoint(address, port));
                    }
                }
                lock (gate)
                {
                    while (attempts.Count > 0 && !isFinished) Monitor.Wait(gate);
                }
            }
            catch (Exception error) when (error is SocketException || error is ArgumentException)
            {
                lock (gate) lastError = error.Message;
            }
            finally
            {
                Finish();
            }
        }

        private void StartAttempt(IPEndPoint target)
        {
            try
            {
                var socket = new Socket(target.AddressFamily, SocketType.Stream, ProtocolType.Tcp) { NoDelay = true };
                attempts.Add(socket);
                Background.Run(() => Attempt(socket, target));
            }
            catch (SocketException error)
            {
                lastError = error.Message;
            }
        }

        private void Attempt(Socket socket, IPEndPoint target)
        {
            string failure = null;
            try
            {
                socket.Connect(target);
            }
            catch (Exception error) when (error is SocketException || error is ObjectDisposedException)
            {
                failure = error.Message;
            }
            lock (gate)
            {
                attempts.Remove(socket);
                Monitor.PulseAll(gate);
                if (failure == null && !isFinished)
                {
                    winner = socket;
                    isFinished = true;
                    return;
                }
                lastError = failure ?? lastError;
            }
            socket.Dispose();
        }

        // Closing a socket that still connects can block, so this runs in the background.
        private void Finish()
        {
            Socket[] losers;
            lock (gate)
            {
                isFinished = true;
                losers = attempts.ToArray();
                attempts.Clear();
                Monitor.PulseAll(gate);
            }
            foreach (Socket socket in losers) socket.Dispose();
        }
    }
}
