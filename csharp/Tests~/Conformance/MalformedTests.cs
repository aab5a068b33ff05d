using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Troupe.Capnp;

namespace Troupe.Tests
{
    internal static class MalformedTests
    {
        private const int MaxGarbage = 4 << 20;

        [Test]
        public static void DamagedStreamsEndALoginAsUnreadableOrDoNoHarm()
        {
            var random = new Random(17);
            foreach (string kind in Recording.Kinds)
            {
                byte[] sound = new Recording(kind).Bytes;
                int unreadable = 0;
                for (int round = 0; round < 150; ++round)
                {
                    var bytes = (byte[])sound.Clone();
                    for (int left = random.Next(1, 6); left > 0; --left) bytes[random.Next(bytes.Length)] = (byte)random.Next(256);
                    var mock = new MockCluster();
                    mock["a"].Answers = false;
                    Client client = mock.Connect("a");
                    client.OnEnd += cause => unreadable += cause.Reason == "unreadable" ? 1 : 0;
                    mock["a"].SendBytes(bytes);
                    Check.That(Check.GarbageOf(client.Poll) < MaxGarbage, $"round {round} of {kind} takes little memory");
                }
                Check.That(unreadable > 15 && unreadable < 150, $"{unreadable} streams of {kind} are unreadable");
            }
        }

        [Test]
        public static void ALengthBeyondTheLimitIsRefusedBeforeItsBytesCome() => Check.Contains("too long", ErrorOf(Hex.Parse("01000004")));

        [Test]
        public static void PackedZerosAreRefusedBeforeTheyFillMemory()
        {
            byte[] zeros = Hex.Parse(string.Concat(Enumerable.Repeat("00ff", 30000)));
            Check.Contains("after its last segment", ErrorOf(MockGateway.Framed(Hex.Parse("10 01").Concat(zeros))));
            Check.Contains("too long", ErrorOf(MockGateway.Framed(Hex.Parse("80 01").Concat(zeros))));
        }

        [Test]
        public static void ManyPointersToOneListAreRefused()
        {
            const int Paths = 2000;
            var message = new MessageBuilder();
            PointerBuilder body = Wire.ServerMessage.Init(message.Begin()).InitScene().InitBody();
            ListBuilder<Wire.Battle.Scene.Path.Builder> paths = Wire.Battle.Scene.Init(body).InitPaths(Paths);
            int pointsAt = message.Bytes.Count;
            paths[Paths - 1].InitPoints(Paths);

            // Each path is one pointer. All get the last one's, with an offset that leads to the same points.
            byte[] bytes = message.Bytes.ToArray();
            ulong last = LittleEndian.UInt64(bytes, pointsAt - 8);
            for (int back = 1; back < Paths; ++back) LittleEndian.Write(bytes, pointsAt - 8 - 8 * back, 8, last + 4UL * (ulong)back);
            Check.Contains("much more than it holds", ErrorOf(MockGateway.Packed(bytes)));
        }

        [Test]
        public static void BadValuesAndPatchesNameTheirFault()
        {
            var faults = new Dictionary<string, string>
            {
                ["91 dd ffffffff 01"] = "cut short",
                ["df ffffffff"] = "cut short",
                ["db 7fffffff 41"] = "cut short",
                [string.Concat(Enumerable.Repeat("91", 100000))] = "too deep",
                [string.Concat(Enumerable.Repeat("92", 100000))] = "too deep",
                ["81 ff 01"] = "no short name",
                ["81 c3 01"] = "no string or integer",
                ["81 05 01"] = "gap in a list",
                ["81 01 80"] = "not there",
                ["c4 00"] = "type 0xc4",
            };
            foreach (KeyValuePair<string, string> fault in faults)
            {
                var message = new MessageBuilder();
                PointerBuilder body = Wire.ServerMessage.Init(message.Begin()).InitFrame().InitBody();
                Wire.Battle.Frame.Init(body).InitScript().SetState(new ArraySegment<byte>(Hex.Parse(fault.Key)));
                Check.Contains(fault.Value, ErrorOf(MockGateway.Packed(message.Bytes.ToArray())));
            }
        }

        private static string ErrorOf(byte[] stream)
        {
            var spectator = new Spectator(new RoomInfo { Kind = "battle" });
            string error = null;
            long garbage = Check.GarbageOf(() => error = Check.Throws<InvalidDataException>(() => spectator.Feed(stream)).Message);
            Check.That(garbage < MaxGarbage, $"{garbage} bytes is little memory");
            return error;
        }
    }
}
