using System;
using System.Collections.Generic;

namespace Troupe
{
    /// <summary>An operator or an enemy. It is the same object for as long as it is on the field.</summary>
    public abstract class Unit
    {
        internal Unit(uint id) => Id = id;

        public uint Id { get; }
        public int Hp { get; internal set; }

        /// <summary>The hp that the unit lost in the last frame.</summary>
        internal int HpLost { get; set; }
    }

    public sealed class Operator : Unit
    {
        internal Operator(uint id) : base(id)
        {
        }

        public OperatorKind Kind { get; private set; }
        public Cell Cell { get; private set; }
        public int X => Cell.X;
        public int Y => Cell.Y;
        public Direction Facing { get; private set; }

        internal void Read(Wire.Battle.Operator.Reader from, OperatorKind kind)
        {
            Kind = kind;
            Cell = new Cell(from.X, from.Y);
            Facing = Directions.Of(from.Facing);
        }
    }

    public sealed class Enemy : Unit
    {
        internal Enemy(uint id) : base(id)
        {
        }

        public EnemyKind Kind { get; private set; }
        public float X { get; private set; }
        public float Y { get; private set; }

        internal void Read(Wire.Battle.Enemy.Reader from, EnemyKind kind)
        {
            Kind = kind;
            X = from.X;
            Y = from.Y;
        }
    }

    /// <summary>The units of one side. Every frame lists them all again, and each unit keeps its object.</summary>
    internal sealed class Roster<T> where T : Unit
    {
        private readonly Func<uint, T> make;

        // The units of the previous frame and of this one, by id.
        private readonly Dictionary<uint, T> known = new Dictionary<uint, T>();

        public Roster(Func<uint, T> make) => this.make = make;

        public ReadOnlyList<T> Units { get; } = new ReadOnlyList<T>();

        public void Begin()
        {
            known.Clear();
            foreach (T unit in Units) known[unit.Id] = unit;
            Units.Items.Clear();
        }

        public T Keep(uint id, int hp)
        {
            if (!known.TryGetValue(id, out T unit)) known[id] = unit = make(id);
            unit.HpLost = Math.Max(0, unit.Hp - hp);
            unit.Hp = hp;
            Units.Items.Add(unit);
            return unit;
        }

        /// <summary>Returns the unit, also if it has gone in this frame, or null.</summary>
        public T Find(uint id) => known.TryGetValue(id, out T unit) ? unit : null;
    }
}
