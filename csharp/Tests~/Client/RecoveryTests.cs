using System;
using System.Linq;
using Restored = Troupe.Tests.MockGateway.Restored;

namespace Troupe.Tests
{
    /// <summary>What a client does after a crash, at moments that no real node can be made to choose.</summary>
    internal static class RecoveryTests
    {
        [Test]
        public static void WhatACrashUndidIsSentAgainExceptForChatAndHasOneResult()
        {
            var mock = new MockCluster();
            World world = mock.Enter<World>();
            Receipt[] receipts = { world.Cast(1), world.Cast(1), world.Say("once"), world.Cast(1), world.Cast(1) };
            mock["a"].Refuse(2, "onCooldown");
            mock["a"].Acknowledge(4);
            ExpectInputs(mock, 1, 2, 3, 4, 5);

            mock["a"].Crash(new Restored { Ack = 1 });
            ExpectInputs(mock, 2, 4, 5);
            mock["a"].Refuse(2, "onCooldown");
            mock["a"].Refuse(5, "noMana");
            mock.Play();
            Check.Equal(",onCooldown,,,noMana", string.Join(",", receipts.Select(receipt => receipt.Refusal?.Reason)));
            Check.SequenceEqual(new[] { "onCooldown", "noMana" }, mock.Refusals);
        }

        [Test]
        public static void AChatLineThatWasRefusedIsNotSentAgain()
        {
            var mock = new MockCluster();
            World world = mock.Enter<World>();
            world.Say("too fast");
            world.Cast(1);
            mock["a"].Refuse(1, "tooManyChats");
            ExpectInputs(mock, 1, 2);

            mock["a"].Crash(new Restored());
            ExpectInputs(mock, 2);
        }

        [Test]
        public static void AStallShowsAsTheAgeOfTheOldestInputWithoutAnAnswer()
        {
            var mock = new MockCluster();
            World world = mock.Enter<World>();
            for (int count = 0; count < 2; ++count)
            {
                world.Cast(1);
                mock.Play(500);
            }
            Check.Equal(1000.0, world.UnansweredMs);
            mock["a"].Refuse(1, "noMana");
            mock.Play(100);
            Check.Equal(600.0, world.UnansweredMs);
            mock["a"].Acknowledge(2);
            mock.Play();
            Check.Equal(0.0, world.UnansweredMs);
        }

        [Test]
        public static void ThePredictionStaysWhereItWasWhileUndoneMovesAreMadeAgain()
        {
            var mock = new MockCluster();
            World world = mock.Enter<World>();
            Action<uint> confirm = number =>
            {
                mock["a"].StepRight();
                mock["a"].Acknowledge(number);
                mock.Play();
                Check.Equal((int)number, world.Self.X);
            };
            for (uint number = 1; number <= 3; ++number)
            {
                Receipt move = world.Move(Direction.Right);
                confirm(number);
                Check.That(move.IsDone);
            }

            mock["a"].Crash(new Restored { Ack = 1, X = 1 });
            ExpectInputs(mock, 2, 3);
            Check.That(world.Self.X == 1 && world.Predicted.X == 3);
            for (uint number = 2; number <= 3; ++number)
            {
                confirm(number);
                Check.Equal(3, world.Predicted.X);
            }
        }

        [Test]
        public static void AHeldKeyStopsThreeStepsIntoAStall()
        {
            var mock = new MockCluster();
            World world = mock.Enter<World>();
            world.Walk(Direction.Right);
            mock.Play(1000);
            Check.That(world.Predicted.X >= 3 && world.Predicted.X <= 3 + mock.Client.LatencyMs / 10, $"{world.Predicted.X} is near");
        }

        [Test]
        public static void MessagesThatACrashUndidArePendingAgainAndALostAnswerSaysSo()
        {
            var mock = new MockCluster();
            World world = mock.Enter<World>();
            var message = new Table();
            for (int size = 1; size <= 4; ++size)
            {
                message["size"] = size;
                world.Send("step", message);
            }
            mock["a"].Refuse(3, "tired");
            mock["a"].Acknowledge(4);
            mock.Play();
            Check.Equal(0, world.Pending("step").Count);

            mock["a"].Crash(new Restored { Ack = 1 });
            ExpectInputs(mock, 2, 3, 4);
            Check.Equal("24", world.Predict("step", "", (sizes, step) => sizes + step["size"]));
            Receipt unanswered = world.Send("step", message);
            mock["a"].Crash(new Restored { Ack = 5 });
            ExpectInputs(mock);
            Check.Equal("answerLost", unanswered.Refusal.Reason);
            Check.SequenceEqual(new[] { "tired" }, mock.Refusals);
        }

        [Test]
        public static void AnInputWhoseRefusalMayBeLostIsNotReportedAsAccepted()
        {
            var mock = new MockCluster();
            World world = mock.Enter<World>();
            Receipt[] receipts = { world.Cast(1), world.Cast(1), world.Say("hi"), world.Move(Direction.Right), world.Cast(1) };
            mock["a"].Refuse(1, "noMana");
            ExpectInputs(mock, 1, 2, 3, 4, 5);

            mock["a"].Crash(new Restored { Ack = 4 });
            ExpectInputs(mock, 5);
            mock["a"].Acknowledge(5);
            mock.Play();
            Check.That(receipts[4].IsDone);
            Check.Equal("noMana,answerLost,answerLost,answerLost,", string.Join(",", receipts.Select(receipt => receipt.Refusal?.Reason)));
            Check.SequenceEqual(new[] { "noMana" }, mock.Refusals);
        }

        [Test]
        public static void AMoveThatWaitedWhenACrashUndidItHasNoKnownResult()
        {
            var mock = new MockCluster();
            Receipt move = mock.Enter<World>().Move(Direction.Right);
            mock["a"].Acknowledge(1);
            ExpectInputs(mock, 1);

            mock["a"].Crash(new Restored());
            ExpectInputs(mock, 1);
            Check.Equal("answerLost", move.Refusal?.Reason);
        }

        [Test]
        public static void ARoomThatFellBackOrWasEnteredAnewGetsNoOldInput()
        {
            foreach (string reason in new[] { "rewound", "seatLost" })
            {
                var mock = new MockCluster();
                World world = mock.Enter<World>();
                world.Cast(1);
                Receipt move = world.Move(Direction.Right);
                mock["a"].Acknowledge(1);
                ExpectInputs(mock, 1, 2);

                mock["a"].Crash(reason == "rewound" ? new Restored { RewoundEpoch = 2 } : new Restored { Stay = 2 });
                mock.Play();
                world.Cast(1);
                ExpectInputs(mock, 3);
                Check.That(move.Refusal.Reason == reason && world.Predicted.X == 0);
            }
        }

        [Test]
        public static void InputsArePacedAndTheirQueuesAreBounded()
        {
            var mock = new MockCluster();
            World world = mock.Enter<World>();
            for (int count = 0; count < 512; ++count) world.Cast(1);
            Check.Equal("tooManyInputs", world.Cast(1).Refusal.Reason);
            Check.Equal(100, mock["a"].Inputs.Count);
            mock.Play(3000);
            Check.Equal(200, mock["a"].Inputs.Count);

            double tookMs = mock.PlayUntil(() =>
            {
                mock["a"].Acknowledge((uint)mock["a"].Inputs.Count);
                return mock["a"].Inputs.Count == 512;
            });
            Check.That(tookMs >= (312 - 100) * 1000 / 80, "no more than 80 go in a second");
            mock.Play();
            mock["a"].Crash(new Restored());
            mock.Play();
            Check.Equal(257U, mock["a"].Inputs[0]);
        }

        private static void ExpectInputs(MockCluster mock, params uint[] numbers)
        {
            mock.Play();
            Check.SequenceEqual(numbers, mock["a"].Inputs);
        }
    }
}
