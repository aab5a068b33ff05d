using System.Collections.Generic;
using Scene = Troupe.Wire.Battle.Scene;

namespace Troupe
{
    /// <summary>A level's paths, deploy rows, kinds of units and limits.</summary>
    public sealed class BattleScene
    {
        internal BattleScene(Scene.Reader from)
        {
            DeployRows = from.DeployRows.ToArray(row => row);
            Paths = from.Paths.ToArray(path => path.Points.ToArray(point => new Point(point.X, point.Y)));
            Operators = from.Operators.ToArray(row => new OperatorKind(row));
            Enemies = from.Enemies.ToArray(row => new EnemyKind(row));
            BaseHp = from.BaseHp;
            MaxOperators = from.MaxOperators;
            CostPerSecond = from.CostPerSecond;
            MaxCost = from.MaxCost;
        }

        /// <summary>Operators stand on the floor cells of these rows.</summary>
        public IReadOnlyList<int> DeployRows { get; }

        public IReadOnlyList<IReadOnlyList<Point>> Paths { get; }
        public IReadOnlyList<OperatorKind> Operators { get; }
        public IReadOnlyList<EnemyKind> Enemies { get; }
        public int BaseHp { get; }
        public int MaxOperators { get; }
        public double CostPerSecond { get; }
        public int MaxCost { get; }
    }

    /// <summary>A corner of a path, in cells.</summary>
    public readonly struct Point
    {
        public Point(double x, double y)
        {
            X = x;
            Y = y;
        }

        public double X { get; }
        public double Y { get; }
    }

    public enum RangeShape { Circle, Front, Line }

    /// <summary>A row of the content's operators or enemies.</summary>
    public abstract class UnitKind
    {
        internal UnitKind(uint id, string name, int hp, int damage, double range, uint intervalTicks, double intervalMs)
        {
            Id = id;
            Name = name;
            Hp = hp;
            Damage = damage;
            Range = range;
            IntervalTicks = (int)intervalTicks;
            IntervalMs = intervalMs;
        }

        public uint Id { get; }
        public string Name { get; }
        public int Hp { get; }
        public int Damage { get; }
        public double Range { get; }

        /// <summary>The time between two attacks, rounded up to whole ticks.</summary>
        public int IntervalTicks { get; }

        /// <summary>The exact time between two attacks.</summary>
        public double IntervalMs { get; }
    }

    /// <summary>A kind of operator that the player can deploy.</summary>
    public sealed class OperatorKind : UnitKind
    {
        internal OperatorKind(Scene.OperatorKind.Reader from)
            : base(from.Id, from.Name, from.Hp, from.Damage, from.Range, from.IntervalTicks, from.IntervalMs)
        {
            Cost = from.Cost;
            Shape = (RangeShape)from.Shape;
            Refund = from.Refund;
        }

        public int Cost { get; }
        public RangeShape Shape { get; }

        /// <summary>The percent of its cost that a retreat returns.</summary>
        public int Refund { get; }
    }

    /// <summary>A kind of enemy that the waves can bring.</summary>
    public sealed class EnemyKind : UnitKind
    {
        internal EnemyKind(Scene.EnemyKind.Reader from)
            : base(from.Id, from.Name, from.Hp, from.Damage, from.Range, from.IntervalTicks, from.IntervalMs)
        {
            Speed = from.Speed;
        }

        public double Speed { get; }
    }
}
