using System;
using System.Collections.Generic;
using System.Linq;

namespace Troupe
{
    /// <summary>The options of <see cref="Room.Interpolate"/>.</summary>
    public sealed class InterpolationOptions
    {
        /// <summary>How far behind the server to draw. 100 ms by default, and at least two ticks.</summary>
        public double? DelayMs { get; set; }

        /// <summary>The keys, at any depth, whose numbers are interpolated.</summary>
        public IReadOnlyList<string> Fields { get; set; } = new[] { "x", "y", "z" };

        /// <summary>The keys whose numbers are angles in radians. They turn by the shorter way.</summary>
        public IReadOnlyList<string> Angles { get; set; } = Array.Empty<string>();

        /// <summary>If a field changes by more than this in one tick, its table jumps, as at a respawn.</summary>
        public double MaxStep { get; set; } = double.PositiveInfinity;
    }

    /// <summary>
    /// A part of the state, as it was a short time ago. The times of its recent values come from their ticks, not their
    /// arrival. Dispose it to stop recording.
    /// </summary>
    public sealed class Interpolated : IDisposable
    {
        // An update that is later than this means that the room's clock has stopped for a while.
        private const double MaxJitterMs = 500;

        // When updates come late, the local clock moves back by this fraction of each delay.
        private const double SlowdownRate = 0.05;

        private readonly Room room;
        private readonly Func<Value> select;
        private readonly double? delayMs;
        private readonly double maxStep;
        private readonly Key[] fields, angles;
        private readonly List<Sample> samples = new List<Sample>();
        private readonly Stack<Sample> spare = new Stack<Sample>();
        private Value blended;
        private double tickMs;

        // The local time at which the room's time 0 would have arrived.
        private double offsetMs;

        internal Interpolated(Room room, Func<Value> select, InterpolationOptions options)
        {
            this.room = room;
            this.select = select ?? throw new ArgumentNullException(nameof(select));
            delayMs = options.DelayMs;
            maxStep = options.MaxStep;
            fields = options.Fields.Select(name => new Key(name)).ToArray();
            angles = options.Angles.Select(name => new Key(name)).ToArray();
        }

        /// <summary>The interpolated value. Read it once each time that you draw. It is never extrapolated.</summary>
        public Value Value
        {
            get
            {
                double ms = room.Context.NowMs - offsetMs - DelayMs;
                int next = 0;
                while (next < samples.Count && samples[next].Ms <= ms) ++next;
                Sample from = samples[Math.Max(0, next - 1)];
                room.Context.Tables.Assign(ref blended, from.Value);
                if (next == 0 || next == samples.Count) return blended;

                Sample to = samples[next];
                double share = (ms - from.Ms) / (to.Ms - from.Ms);
                if (blended.IsNumber && to.Value.IsNumber) return Interpolate(blended, to.Value, share, isAngle: false);
                Blend(blended.Table, to.Value.Table, share);
                return blended;
            }
        }

        internal bool IsStopped { get; private set; }

        private double DelayMs => delayMs ?? Math.Max(100, 2 * tickMs);

        public void Dispose() => IsStopped = true;

        internal void Record()
        {
            Value value = select();
            double ms = room.Tick * room.TickMs;

            // A crash sets the room back, and a reload may change the length of its ticks.
            bool hasRestarted = room.TickMs != tickMs || ms < samples[samples.Count - 1].Ms;
            while (hasRestarted && samples.Count > 0) DropOldest();
            tickMs = room.TickMs;

            double lateMs = room.ReceivedAt - ms - offsetMs;
            bool isJitter = !hasRestarted && lateMs > 0 && lateMs < MaxJitterMs;
            offsetMs += isJitter ? lateMs * SlowdownRate : lateMs;

            // A tick without an update had the same value as the tick before it.
            Sample last = hasRestarted ? null : samples[samples.Count - 1];
            if (last != null && ms - last.Ms > 1.5 * tickMs) Add(ms - tickMs, last.Value);
            Add(ms, value);
            while (samples.Count > 1 && samples[1].Ms < ms - DelayMs - MaxJitterMs) DropOldest();
        }

        private static bool Has(Key[] keys, Key key)
        {
            foreach (Key one in keys)
            {
                if (one.Equals(key)) return true;
            }
            return false;
        }

        private static Value Interpolate(Value from, Value to, double share, bool isAngle)
        {
            double change = to.AsDouble() - from.AsDouble();
            return from.AsDouble() + share * (isAngle ? Math.Atan2(Math.Sin(change), Math.Cos(change)) : change);
        }

        private void Add(double ms, Value value)
        {
            Sample sample = spare.Count > 0 ? spare.Pop() : new Sample();
            sample.Ms = ms;
            room.Context.Tables.Assign(ref sample.Value, value);
            samples.Add(sample);
        }

        private void DropOldest()
        {
            spare.Push(samples[0]);
            samples.RemoveAt(0);
        }

        /// <summary>Moves the numbers of a table toward those of a later one.</summary>
        private void Blend(Table table, Table later, double share)
        {
            if (table == null || later == null || table.HasStampOf(later) || Jumps(table, later)) return;
            table.MarkChanged();
            for (int place = 0; place < table.Count; ++place)
            {
                Key key = table.KeyAt(place);
                int found = later.Find(key, place);
                if (found < 0) continue;
                Value from = table.ValueAt(place), to = later.ValueAt(found);
                if (!from.IsNumber || !to.IsNumber) Blend(from.Table, to.Table, share);
                else if (Has(angles, key) || Has(fields, key)) table.ValueAt(place) = Interpolate(from, to, share, Has(angles, key));
            }
        }

        private bool Jumps(Table table, Table later)
        {
            if (double.IsPositiveInfinity(maxStep)) return false;
            foreach (Key field in fields)
            {
                if (Math.Abs(later[field].AsDouble(double.NaN) - table[field].AsDouble(double.NaN)) > maxStep) return true;
            }
            return false;
        }

        private sealed class Sample
        {
            // The room's time.
            public double Ms;
            public Value Value;
        }
    }
}
