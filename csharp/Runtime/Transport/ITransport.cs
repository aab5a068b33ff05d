using System;

namespace Troupe.Transport
{
    /// <summary>
    /// A reliable stream of bytes to one gateway. One thread uses it, and calls
    /// <see cref="Receive"/> and then <see cref="Flush"/> in every frame. No call blocks, and a
    /// failure of the network sets <see cref="CloseReason"/> instead of throwing.
    /// </summary>
    public interface ITransport : IDisposable
    {
        /// <summary>Whether its handshakes are done, and it has not closed.</summary>
        bool IsOpen { get; }

        /// <summary>
        /// Why the transport closed, or null while it is connecting or open. If the other side closes it, this is set
        /// only after <see cref="Receive"/> has returned all earlier bytes.
        /// </summary>
        string CloseReason { get; }

        /// <summary>Copies out bytes that have arrived, and returns how many. 0 means none for now.</summary>
        int Receive(byte[] buffer, int offset, int count);

        /// <summary>Queues a copy of the bytes, also while the transport still connects.</summary>
        void Send(byte[] buffer, int offset, int count);

        /// <summary>Sends what is queued, as far as the network takes it, and runs the timers.</summary>
        void Flush();
    }
}
