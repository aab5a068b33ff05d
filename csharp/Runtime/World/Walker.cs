using System;
using System.Collections.Generic;

namespace Troupe
{
    /// <summary>Where a creature stands, and which way it faces.</summary>
    public readonly struct Stance
    {
        internal Stance(Cell cell, Direction facing)
        {
            Cell = cell;
            Facing = facing;
        }

        public Cell Cell { get; }
        public int X => Cell.X;
        public int Y => Cell.Y;
        public Direction Facing { get; }
    }

    /// <summary>
    /// Sends the player's moves at the pace that the room allows, and predicts where they lead. The
    /// prediction is the mirrored cell plus the moves that have not ended, so it cannot drift.
    /// </summary>
    internal sealed class Walker : IInputTracker
    {
        // A room carries out one move at a time, lets this many wait, and refuses more.
        private const int MaxWaitingMoves = 2;
        private const int MaxQueued = 256;

        // Enough for the moves that the outbox can send again, and those in flight.
        private const int MaxHistory = 512;

        private readonly World world;
        private readonly Queue<Step> queued = new Queue<Step>();
        private readonly List<Step> sent = new List<Step>(16);
        private readonly Queue<Step> history = new Queue<Step>(MaxHistory + 1);
        private Direction? held;
        private uint acknowledged;
        private double dueAt = double.NegativeInfinity;

        // A tick's refusals and its `ack` come after its frames. So the steps in the frames are matched to moves only
        // after those have arrived.
        private int unmatchedSteps;
        private Interruption interruption;

        public Walker(World world) => this.world = world;

        private enum Interruption { None, Death, Snapshot }

        /// <summary>Cells per second, after buffs.</summary>
        public double Speed
        {
            get
            {
                if (world.Self == null) return 0;
                long slow = 0;
                foreach (Buff buff in world.Self.Buffs) slow += (long)buff.Kind.Slow * buff.Stacks;
                return world.Own.Speed * Math.Max(0, 100 - slow) / 100;
            }
        }

        public Stance Predict()
        {
            Creature self = world.Self;
            Stance stance = self == null ? new Stance(default(Cell), Direction.Down) : new Stance(self.Cell, self.Facing);
            if (!CanMove()) return stance;
            for (int index = unmatchedSteps; index < sent.Count; ++index)
            {
                Cell next = stance.Cell.Neighbour(sent[index].Direction);
                stance = new Stance(IsFree(next) ? next : stance.Cell, sent[index].Direction);
            }
            return stance;
        }

        public Receipt Move(Direction direction)
        {
            Receipt receipt = world.Context.Receipts.Take();
            if (!world.Sender.IsInRoom) return receipt.Reject(world.Context.RefusalOf("notInRoom"));
            if (queued.Count >= MaxQueued) return receipt.Reject(world.Context.RefusalOf("tooFast"));
            queued.Enqueue(new Step { Direction = direction, Receipt = receipt });
            Update();
            return receipt;
        }

        public void Hold(Direction? direction)
        {
            held = direction;
            Update();
        }

        public void OnStep() => ++unmatchedSteps;

        public void OnDeath() => interruption = Interruption.Death;

        public void OnSnapshot() => interruption = Interruption.Snapshot;

        public void OnAck(uint number)
        {
            acknowledged = number;
            OnRead();
        }

        public void OnRefusal(uint number, Refusal refusal)
        {
            for (int index = sent.Count - 1; index >= 0; --index)
            {
                if (sent[index].Number != number) continue;
                sent[index].Receipt.Reject(refusal);
                sent.RemoveAt(index);
            }
        }

        /// <summary>
        /// The prediction counts these moves until the room repeats them. A gateway may withhold the refusal of a
        /// repeat, so one that was still waiting for its step has no known result.
        /// </summary>
        public void OnRepeat(List<uint> numbers)
        {
            var repeated = new HashSet<uint>(numbers);
            foreach (Step step in sent)
            {
                if (repeated.Remove(step.Number)) step.Receipt.Reject(world.Context.RefusalOf("answerLost"));
            }
            foreach (Step step in history)
            {
                if (repeated.Contains(step.Number)) sent.Add(step);
            }
            sent.Sort((one, other) => one.Number.CompareTo(other.Number));
        }

        public void OnNewVisit(Refusal cause)
        {
            foreach (Step step in sent) step.Receipt.Reject(cause);
            sent.Clear();
        }

        public void OnRead()
        {
            for (; unmatchedSteps > 0; --unmatchedSteps) TakeOldestAccepted()?.Resolve();

            // A snapshot does not show whether a move was made, was refused or is still waiting.
            while (interruption != Interruption.None && TakeOldestAccepted() is Receipt taken)
            {
                taken.Reject(world.Context.RefusalOf(interruption == Interruption.Death ? "dead" : "answerLost"));
            }
            interruption = Interruption.None;
        }

        public void OnLeft(Refusal cause)
        {
            OnNewVisit(cause);
            while (queued.Count > 0) queued.Dequeue().Receipt.Reject(cause);
        }

        public void Update()
        {
            if (!world.Sender.IsInRoom || (held == null && queued.Count == 0)) return;
            double now = world.Context.NowMs, speed = Speed, stepMs = speed > 0 ? 1000 / speed : world.TickMs;
            if (now < dueAt || !MaySendMore(stepMs) || (queued.Count == 0 && !IsWorthSending(held.Value))) return;

            // A poll that is a little late must not slow the walk. But time spent standing still earns no faster steps.
            dueAt = (now - dueAt < stepMs / 2 ? dueAt : now) + stepMs;
            Step step = queued.Count > 0 ? queued.Dequeue() : new Step { Direction = held.Value };
            step.Number = world.Sender.NextNumber;
            world.Compose().SetMove((Wire.Direction)step.Direction);
            Refusal refusal = world.Sender.Submit().Refusal;
            if (refusal != null)
            {
                step.Receipt.Reject(refusal);
                return;
            }
            sent.Add(step);
            history.Enqueue(step);
            if (history.Count > MaxHistory) history.Dequeue();
        }

        /// <summary>Removes and returns the oldest move, if the room has acknowledged it.</summary>
        private Receipt? TakeOldestAccepted()
        {
            if (sent.Count == 0 || sent[0].Number > acknowledged) return null;
            Receipt oldest = sent[0].Receipt;
            sent.RemoveAt(0);
            return oldest;
        }

        /// <summary>
        /// Limits the moves in flight. More moves during a stall or a takeover would be refused, and the player would
        /// then jump a long way back.
        /// </summary>
        private bool MaySendMore(double stepMs)
        {
            int waiting = 0;
            foreach (Step step in sent) waiting += step.Number <= acknowledged ? 1 : 0;
            return waiting < MaxWaitingMoves && sent.Count <= MaxWaitingMoves + (int)(world.Sender.LatencyMs / stepMs);
        }

        private bool IsWorthSending(Direction direction)
        {
            Stance stance = Predict();
            return CanMove() && (stance.Facing != direction || IsFree(stance.Cell.Neighbour(direction)));
        }

        private bool CanMove()
        {
            Creature self = world.Self;
            if (self == null || self.State == CreatureState.Dead) return false;
            foreach (Buff buff in self.Buffs)
            {
                if (buff.Kind.Stun) return false;
            }
            return true;
        }

        private bool IsFree(Cell cell)
        {
            if (!world.Terrain.IsFloor(cell) || Speed <= 0) return false;
            Creature self = world.Self;
            foreach (Creature other in world.Creatures)
            {
                if (other.Cell != cell || other == self || other.State == CreatureState.Dead) continue;

                // The player swaps places with a player whom it may not attack.
                return other.IsProtected || !world.AreEnemies(self, other);
            }
            return true;
        }

        /// <summary>A move. One that comes from a held key has no receipt.</summary>
        private struct Step
        {
            public uint Number;
            public Direction Direction;
            public Receipt Receipt;
        }
    }
}
