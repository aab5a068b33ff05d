namespace Troupe.Transport
{
    /// <summary>A transport that can move to UDP. A login over it sets <c>udp</c>.</summary>
    public interface IUdpTransport : ITransport
    {
        /// <summary>Whether the stream has moved to UDP.</summary>
        bool IsOnUdp { get; }

        /// <summary>Takes the fields of <c>welcome.udp</c>, and starts to test whether UDP gets through.</summary>
        void AcceptOffer(string host, int port, ulong connection, byte[] clientKey, byte[] nodeKey);

        /// <summary>
        /// Moves both directions to UDP. When the node's <c>movedToUdp</c> comes, send the client's
        /// own and then call this.
        /// </summary>
        void MoveToUdp();
    }
}
