using System;
using System.Net.Sockets;

namespace Troupe.Transport
{
    internal static class SocketExtensions
    {
        // A socket that reports being writable has at least this much free space on Linux, Windows and Apple's systems.
        private const int MinFreeBytes = 2048;

        /// <summary>
        /// Sends up to 2,048 bytes if the socket has room, and returns how many. Mono's own Send spins
        /// until all is sent, even on a socket that does not block.
        /// </summary>
        public static int SendWithoutWaiting(this Socket socket, byte[] bytes, int offset, int count, out SocketError error)
        {
            error = SocketError.WouldBlock;
            if (!socket.Poll(0, SelectMode.SelectWrite)) return 0;
            int size = socket.Send(bytes, offset, Math.Min(count, MinFreeBytes), SocketFlags.None, out error);
            return error == SocketError.Success ? size : 0;
        }
    }
}
