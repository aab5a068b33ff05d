using System;
using System.Collections.Generic;
using System.Linq;
using Troupe.Capnp;
using Troupe.Transport;

namespace Troupe.Tests
{
    /// <summary>Two streams on a simulated network, with a simulated clock.</summary>
    internal static class UdpStreamTests
    {
        private const int StepMs = 10;

        [Test]
        public static void EveryByteArrivesOnceAndInOrderOnAnyNetwork()
        {
            for (int seed = 0; seed < 24; ++seed)
            {
                var random = new Random(seed);
                var link = new Link(seed, random.Next(150));
                foreach (Side side in link.Sides)
                {
                    side.Path.Loss = seed % 4 * 0.1;
                    side.Path.Duplication = 0.1;
                    side.Path.JitterMs = seed % 3 * 40;
                }
                for (int step = 0; step < 400; ++step)
                {
                    link.Sides[random.Next(2)].Write(random.Next(100) == 0 ? random.Next(40000) : random.Next(200));
                    link.Step();
                }
                link.Settle();

                // Once all is acknowledged, nothing more is sent.
                link.Run(20000);
                int sent = link.Sides.Sum(side => side.Path.Sent);
                link.Run(5000);
                Check.Equal(sent, link.Sides.Sum(side => side.Path.Sent));
            }
        }

        [Test]
        public static void ABusyConnectionSendsNoDatagramsOfItsOwn()
        {
            var link = new Link(1, 20);
            link.Play(100);
            Check.That(link.Sides.All(side => side.Path.Sent <= 102), "acknowledgements ride along");
        }

        [Test]
        public static void AfterALossTheNextDatagramRepairsAnotherWithNoRoundTrip()
        {
            var link = new Link(1, 100);
            link.Play(20);
            Check.That(link.MsToRepairALoss() >= 300, "the first loss takes a round trip more");
            link.Play(20);
            Check.That(link.MsToRepairALoss() <= 50 + 100 + StepMs, "the second takes one tick more");
        }

        [Test]
        public static void ADeadPathGetsOneWindowAndThenAboutADatagramASecond()
        {
            var link = new Link(1, 20);
            link.Client.Path.Loss = 1;
            link.Client.Write(200000);
            link.Step();
            Check.Equal((12000 / Datagram.MaxSegmentBytes) + 1, link.Client.Path.Sent);
            link.Run(10000);
            Check.That(link.Client.Path.Sent <= 11 + 12, "it backs off");
            link.Client.Path.Loss = 0;
            link.Settle();
        }

        [Test]
        public static void TheWindowOpensForALargeTransfer()
        {
            var link = new Link(1, 50);
            link.Node.Write(600000);
            Check.That(link.Settle() <= 1500, "it takes few more than ten round trips");
        }

        [Test]
        public static void DatagramsThatLayUnreadDoNotSpoilTheRoundTrip()
        {
            var link = new Link(1, 20);
            link.Play(20);
            link.Client.IsLoading = true;
            link.Run(5000);
            link.Client.IsLoading = false;
            link.Run(1000);

            // Only a timeout repairs the loss of a last segment.
            foreach (Side side in link.Sides)
            {
                side.Path.Loss = 1;
                side.Write(10);
                link.Step();
                side.Path.Loss = 0;
                Check.That(link.Settle() <= 200, "the timeout is still short");
            }
        }

        [Test]
        public static void ImpossibleDatagramsAreDropped()
        {
            var stream = new UdpStream();
            Action<string> read = body =>
            {
                byte[] datagram = new byte[Datagram.BodyAt].Concat(Hex.Parse(body)).ToArray();
                stream.Read(datagram, datagram.Length - Datagram.BodyAt, true, false, 0);
            };
            read("04 00 0000");
            read("04 00 0000 0000 01000000 0000 00000000 aa");
            read("04 00 0000 0000 00000000 ffff 60ea0000 bb");
            read("04 00 0000 0000 00000000 0000 00000080 cc");
            Check.Equal(0, stream.Ready.Count);
            var answer = new byte[Datagram.MaxBytes];
            Check.Equal(Datagram.DataHeaderBytes, stream.WriteNext(answer, 1000));
            Check.Equal(0, LittleEndian.UInt16(answer, Datagram.MissingAt));
            read("04 00 0000 0000 00000000 0000 00000000 dd");
            Check.Equal(1, stream.Ready.Count);
        }

        [Test]
        public static void OffsetsWrap()
        {
            Check.Equal(0x100000005, UdpStream.Nearest(0xfffffff0, 5));
            Check.Equal(0xfffffff0L, UdpStream.Nearest(0x100000005, 0xfffffff0));
        }

        /// <summary>One end, which writes a pattern and checks that it reads the same.</summary>
        private sealed class Side
        {
            private readonly UdpStream stream = new UdpStream();
            private readonly byte[] datagram = new byte[Datagram.MaxBytes];
            private readonly long clockShift;
            private uint lastSent;
            private uint highest;
            private bool hasWaited;

            public Side(int seed, int delayMs)
            {
                Path = new BadPath(seed) { DelayMs = delayMs };

                // The 16 bits of time wrap during most tests.
                clockShift = 60000 + (seed * 97);
            }

            public BadPath Path { get; }

            public bool IsLoading { get; set; }

            public int Written { get; private set; }

            public int Read { get; private set; }

            public void Write(int count)
            {
                var bytes = new byte[count];
                for (int i = 0; i < count; ++i) bytes[i] = PatternAt(Written++);
                Check.That(stream.TryWrite(bytes, 0, count));
            }

            public void Step(BadPath incoming, long now)
            {
                hasWaited |= IsLoading;
                if (IsLoading) return;
                foreach (byte[] arrived in incoming.TakeArrived(now))
                {
                    uint number = LittleEndian.UInt32(arrived, Datagram.NumberAt);
                    if (number > highest + 1) stream.OnNumberSkipped(now + clockShift);
                    stream.Read(arrived, arrived.Length - Datagram.BodyAt, number > highest, hasWaited, now + clockShift);
                    highest = Math.Max(highest, number);
                }
                hasWaited = false;
                for (int size; (size = stream.Ready.Read(datagram, 0, datagram.Length)) > 0;)
                {
                    for (int i = 0; i < size; ++i) Check.That(datagram[i] == PatternAt(Read++), "the byte is right");
                }
                for (int size; (size = stream.WriteNext(datagram, now + clockShift)) > 0;)
                {
                    LittleEndian.Write(datagram, Datagram.NumberAt, 4, ++lastSent);
                    Path.Put(datagram, Datagram.BodyAt + size, now);
                }
            }

            private static byte PatternAt(int offset) => (byte)(((uint)offset * 2654435761u) >> 24);
        }

        private sealed class Link
        {
            private long now;

            public Link(int seed, int delayMs)
            {
                Sides = new List<Side> { new Side(2 * seed, delayMs), new Side((2 * seed) + 1, delayMs) };
            }

            public List<Side> Sides { get; }

            public Side Client => Sides[0];

            public Side Node => Sides[1];

            public void Step()
            {
                Client.Step(Node.Path, now);
                Node.Step(Client.Path, now);
                now += StepMs;
            }

            public void Run(int ms)
            {
                for (long end = now + ms; now < end;) Step();
            }

            /// <summary>Both sides send a little in each tick of 50 ms.</summary>
            public void Play(int ticks)
            {
                for (; ticks > 0; --ticks)
                {
                    Sides.ForEach(side => side.Write(100));
                    Run(50);
                }
            }

            /// <summary>Loses one of the node's ticks in mid-play.</summary>
            public long MsToRepairALoss()
            {
                long start = now;
                Node.Path.Loss = 1;
                Play(1);
                Node.Path.Loss = 0;
                for (int end = Node.Written; Client.Read < end; Step())
                {
                    if ((now - start) % 50 == 0) Sides.ForEach(side => side.Write(100));
                }
                return now - start;
            }

            /// <summary>Runs until all has arrived, and returns how long that took.</summary>
            public long Settle()
            {
                long start = now;
                for (; Client.Read < Node.Written || Node.Read < Client.Written; Step())
                {
                    Check.That(now - start < 300000, "all arrives");
                }
                return now - start;
            }
        }
    }
}
