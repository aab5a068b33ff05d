using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Net;
using System.Net.Sockets;
using System.Text;
using System.Text.RegularExpressions;
using Troupe.Capnp;
using Troupe.Transport;

namespace Troupe.Tests
{
    /// <summary>The test vectors, as docs/reference/udp.md has them.</summary>
    internal static class UdpVectorTests
    {
        [Test]
        public static void AConnectionSpeaksThem()
        {
            using (var node = new Socket(AddressFamily.InterNetwork, SocketType.Dgram, ProtocolType.Udp) { ReceiveTimeout = 30000 })
            {
                node.Bind(new IPEndPoint(IPAddress.Loopback, 0));
                using (var connection = new UdpConnection((IPEndPoint)node.LocalEndPoint, MakeCipher(0), 0))
                {
                    EndPoint client = new IPEndPoint(IPAddress.Any, 0);
                    var datagram = new byte[2000];
                    connection.Flush(0);
                    Check.Equal(1200, node.ReceiveFrom(datagram, ref client));
                    Check.SequenceEqual(Vector("first 16 bytes"), datagram.Take(16));
                    Check.SequenceEqual(Vector("its tag"), datagram.Skip(1200 - 16).Take(16));

                    node.SendTo(Vector("`challenge`"), client);
                    Check.Eventually("it answers", () => node.Available > 0, () => connection.Read(0));
                    Check.SequenceEqual(Vector("`response`"), datagram.Take(node.Receive(datagram)));

                    node.SendTo(Vector("`close`"), client);
                    Check.Eventually("it ends", () => connection.EndReason != null, () => connection.Read(0));
                }
            }
        }

        [Test]
        public static void AStreamWritesTheData()
        {
            var stream = new UdpStream();
            var datagram = new byte[Datagram.MaxBytes];
            stream.TryWrite(new byte[5], 0, 5);
            stream.WriteNext(datagram, 0);
            for (uint offset = 0; offset < 70000; offset += 1000) Feed(stream, offset, 1000, 0);
            Feed(stream, 70010, 0, 1000);

            stream.TryWrite(Encoding.ASCII.GetBytes("hello"), 0, 5);
            int bodySize = stream.WriteNext(datagram, 1000);
            Check.SequenceEqual(Vector("its body"), datagram.Skip(Datagram.BodyAt).Take(bodySize));
            Check.SequenceEqual(Vector("sealed"), datagram.Take(MakeCipher(2).Seal(datagram, bodySize)));
        }

        /// <summary>A segment from a node whose clock says 500, and which has received 5 bytes.</summary>
        private static void Feed(UdpStream stream, uint offset, int size, long now)
        {
            var datagram = new byte[Datagram.MaxBytes];
            LittleEndian.Write(datagram, Datagram.TimeAt, 2, 500);
            LittleEndian.Write(datagram, Datagram.ReceivedAt, 4, 5);
            LittleEndian.Write(datagram, Datagram.OffsetAt, 4, offset);
            stream.Read(datagram, Datagram.DataHeaderBytes + size, true, false, now);
        }

        private static DatagramCipher MakeCipher(uint lastSent) =>
            new DatagramCipher(0x0807060504030201, CipherTests.KeyFrom(0), CipherTests.KeyFrom(32), lastSent);

        private static byte[] Vector(string label)
        {
            IEnumerable<Match> rows = File.ReadLines(Path.Combine(Child.Source, "docs/reference/udp.md"))
                .Select(line => Regex.Match(line, @"^\| (.*) \| `([0-9a-f]{32,})` \|$"));
            return Hex.Parse(rows.Single(row => row.Groups[1].Value.Contains(label)).Groups[2].Value);
        }
    }
}
