using System;
using System.Collections.Generic;
using Scene = Troupe.Wire.World.Scene;

namespace Troupe
{
    /// <summary>The skills, buffs and monsters of a scene, by id.</summary>
    public sealed class Figures
    {
        internal Figures(Scene.Reader scene)
        {
            Skills = ById(scene.Skills.ToArray(row => new Skill(row)), row => row.Id);
            Buffs = ById(scene.Buffs.ToArray(row => new BuffKind(row)), row => row.Id);
            Monsters = ById(scene.Monsters.ToArray(row => new MonsterKind(row)), row => row.Id);
        }

        public IReadOnlyDictionary<uint, Skill> Skills { get; }
        public IReadOnlyDictionary<uint, BuffKind> Buffs { get; }
        public IReadOnlyDictionary<uint, MonsterKind> Monsters { get; }

        internal Skill FindSkill(uint id) => Skills.TryGetValue(id, out Skill row) ? row : null;

        internal BuffKind FindBuff(uint id) => Buffs.TryGetValue(id, out BuffKind row) ? row : null;

        internal MonsterKind FindMonster(uint id) => Monsters.TryGetValue(id, out MonsterKind row) ? row : null;

        private static Dictionary<uint, T> ById<T>(T[] rows, Func<T, uint> idOf)
        {
            var table = new Dictionary<uint, T>();
            foreach (T row in rows) table[idOf(row)] = row;
            return table;
        }
    }

    public enum SkillKind { Target, Melee, Projectile, Area }

    /// <summary>A row of the content's skills.</summary>
    public sealed class Skill
    {
        internal Skill(Scene.Skill.Reader from)
        {
            Id = from.Id;
            Name = from.Name;
            Kind = (SkillKind)from.Kind;
            Range = from.Range;
            Radius = from.Radius;
            Speed = from.Speed;
            CastTicks = (int)from.CastTicks;
            CooldownTicks = (int)from.CooldownTicks;
            GcdTicks = (int)from.GcdTicks;
            Damage = from.Damage;
            Heal = from.Heal;
            Buff = from.Buff;
            Mana = from.Mana;
            HitsEnemies = from.HitsEnemies;
            HitsAllies = from.HitsAllies;
            HitsSelf = from.HitsSelf;
            LineOfSight = from.LineOfSight;
            AimsAtCell = from.AimsAtCell;
            TauntTicks = (int)from.TauntTicks;
        }

        public uint Id { get; }
        public string Name { get; }
        public SkillKind Kind { get; }
        public double Range { get; }
        public double Radius { get; }
        public double Speed { get; }
        public int CastTicks { get; }
        public int CooldownTicks { get; }
        public int GcdTicks { get; }
        public int Damage { get; }
        public int Heal { get; }
        public uint Buff { get; }
        public int Mana { get; }
        public bool HitsEnemies { get; }
        public bool HitsAllies { get; }
        public bool HitsSelf { get; }
        public bool LineOfSight { get; }
        public bool AimsAtCell { get; }
        public int TauntTicks { get; }
    }

    /// <summary>A row of the content's buffs. Its effects count once for each stack.</summary>
    public sealed class BuffKind
    {
        internal BuffKind(Scene.Buff.Reader from)
        {
            Id = from.Id;
            Name = from.Name;
            DurationTicks = (int)from.DurationTicks;
            PeriodTicks = (int)from.PeriodTicks;
            PeriodMs = from.PeriodMs;
            MaxStacks = from.MaxStacks;
            Stun = from.Stun;
            Dot = from.Dot;
            Hot = from.Hot;
            Slow = from.Slow;
            Shield = from.Shield;
            Attack = from.Attack;
        }

        public uint Id { get; }
        public string Name { get; }
        public int DurationTicks { get; }
        public int PeriodTicks { get; }
        public double PeriodMs { get; }
        public int MaxStacks { get; }
        public bool Stun { get; }
        public int Dot { get; }
        public int Hot { get; }
        public int Slow { get; }
        public int Shield { get; }
        public int Attack { get; }
    }

    /// <summary>A row of the content's monsters.</summary>
    public sealed class MonsterKind
    {
        internal MonsterKind(Scene.Monster.Reader from)
        {
            Id = from.Id;
            Name = from.Name;
            Attack = from.Attack;
            Speed = from.Speed;
            Skill = from.Skill;
        }

        public uint Id { get; }
        public string Name { get; }
        public int Attack { get; }
        public double Speed { get; }
        public uint Skill { get; }
    }

    /// <summary>The cells that take a player to another room.</summary>
    public sealed class Portal
    {
        internal Portal(Scene.Portal.Reader from)
        {
            MinX = from.MinX;
            MinY = from.MinY;
            MaxX = from.MaxX;
            MaxY = from.MaxY;
            Destination = from.Destination;
        }

        public int MinX { get; }
        public int MinY { get; }
        public int MaxX { get; }
        public int MaxY { get; }
        public string Destination { get; }
    }
}
