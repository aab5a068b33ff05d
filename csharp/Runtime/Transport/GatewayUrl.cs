using System;

namespace Troupe.Transport
{
    /// <summary>The address of a gateway, whose scheme names the transport.</summary>
    public static class GatewayUrl
    {
        private const int DefaultPort = 7700;

        /// <summary>Checks an address such as <c>udp://play.example.com:7700</c>.</summary>
        /// <exception cref="ArgumentException">It is no address of a gateway.</exception>
        public static Uri Parse(string text)
        {
            bool isUrl = Uri.TryCreate(text, UriKind.Absolute, out Uri url) && url.Host.Length > 0;
            if (isUrl && IsWebSocket(url)) return url;
            if (isUrl && (url.Scheme == "tcp" || url.Scheme == "tls" || url.Scheme == "udp"))
            {
                return url.Port < 0 ? Of(url, url.DnsSafeHost, DefaultPort) : url;
            }
            throw new ArgumentException(
                $"a gateway's address is tcp://, tls://, udp://, ws:// or wss:// and a host, unlike '{text}'");
        }

        /// <summary>
        /// Returns the URL of a gateway that a node has named, with the same transport as <paramref name="like"/>. A
        /// node names its TCP port, and serves WebSocket on the next one.
        /// </summary>
        public static Uri Of(Uri like, string host, int port) =>
            new UriBuilder(like.Scheme, host, IsWebSocket(like) ? port + 1 : port, "/").Uri;

        internal static bool IsWebSocket(Uri url) => url.Scheme == "ws" || url.Scheme == "wss";
    }
}
