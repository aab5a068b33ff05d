using System;
using System.Diagnostics.CodeAnalysis;
using System.Linq;
using System.Security.Cryptography;
using System.Text;

namespace Troupe.Transport
{
    /// <summary>The HTTP request that opens a WebSocket, and the check of its answer (RFC 6455).</summary>
    internal sealed class WebSocketHandshake
    {
        public const int MaxAnswerBytes = 8192;

        private const string AcceptField = "Sec-WebSocket-Accept:";

        private readonly string key;

        public WebSocketHandshake(Uri url, RandomNumberGenerator random)
        {
            var nonce = new byte[16];
            random.GetBytes(nonce);
            key = Convert.ToBase64String(nonce);
            string host = url.HostNameType == UriHostNameType.IPv6 ? url.Host : url.IdnHost;
            Request = Encoding.ASCII.GetBytes(
                $"GET {url.PathAndQuery} HTTP/1.1\r\nHost: {host}{(url.IsDefaultPort ? "" : ":" + url.Port)}\r\n" +
                "Upgrade: websocket\r\nConnection: Upgrade\r\n" +
                $"Sec-WebSocket-Key: {key}\r\nSec-WebSocket-Version: 13\r\n\r\n");
        }

        public byte[] Request { get; }

        [SuppressMessage("Security", "CA5350", Justification = "The protocol fixes SHA-1, and keeps no secret by it.")]
        public static string ProofOf(string key)
        {
            using (var sha1 = SHA1.Create())
            {
                byte[] salted = Encoding.ASCII.GetBytes(key + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11");
                return Convert.ToBase64String(sha1.ComputeHash(salted));
            }
        }

        /// <summary>Takes the answer's head out of the queue. Returns null if it is not whole yet.</summary>
        public static string TakeAnswer(ByteQueue received)
        {
            string text = Encoding.ASCII.GetString(received.Bytes, received.Start, received.Count);
            int end = text.IndexOf("\r\n\r\n", StringComparison.Ordinal);
            if (end < 0) return null;
            received.Drop(end + 4);
            return text.Substring(0, end);
        }

        /// <summary>Returns null if the answer opens the WebSocket.</summary>
        public string FindFailure(string answer)
        {
            string[] lines = answer.Split('\n');
            if (!lines[0].StartsWith("HTTP/1.1 101", StringComparison.Ordinal))
            {
                return $"the WebSocket was refused: {lines[0].Trim()}";
            }
            bool isProven = lines.Any(line => line.StartsWith(AcceptField, StringComparison.OrdinalIgnoreCase)
                && line.Substring(AcceptField.Length).Trim() == ProofOf(key));
            return isProven ? null : "the WebSocket's answer has the wrong key";
        }
    }
}
