using System.Collections.Generic;

namespace Troupe
{
    public enum CreatureState { Idle, Moving, Skill, Dead }

    /// <summary>A player or a monster. It is the same object for as long as it stays in view.</summary>
    public sealed class Creature
    {
        internal const int NoHandle = -1;

        private Value values;

        internal Creature(uint id) => Id = id;

        public uint Id { get; }

        /// <summary>A player's account, or a monster's name.</summary>
        public string Name { get; private set; }

        /// <summary>
        /// The name to show. It is <see cref="Name"/> unless the login token gave another, which need not be unique.
        /// </summary>
        public string DisplayName { get; private set; }

        /// <summary>Null for a player.</summary>
        public MonsterKind Monster { get; private set; }

        public Cell Cell { get; internal set; }
        public int X => Cell.X;
        public int Y => Cell.Y;
        public Direction Facing { get; internal set; }
        public CreatureState State { get; internal set; }
        public int Level { get; private set; }
        public int Hp { get; internal set; }
        public int MaxHp { get; private set; }

        /// <summary>Oldest first.</summary>
        public ReadOnlyList<Buff> Buffs { get; } = new ReadOnlyList<Buff>();

        /// <summary>Players of one team are allies. 0 means no team.</summary>
        public int Team { get; private set; }

        /// <summary>True while nobody can harm this player.</summary>
        public bool IsProtected { get; internal set; }

        /// <summary>The creature's casts that will land on a cell. Casts that have landed may still be listed.</summary>
        public ReadOnlyList<WindUp> WindUps { get; } = new ReadOnlyList<WindUp>();

        /// <summary>The values that the room's script has set on this creature: a map, or nil.</summary>
        public Value Values => values;

        /// <summary>Whether it is among the world's creatures now.</summary>
        public bool IsInView => Handle != NoHandle;

        /// <summary>The number by which frames name it while it is in view.</summary>
        internal int Handle { get; set; } = NoHandle;

        internal static CreatureState StateOf(Wire.World.State state) =>
            state <= Wire.World.State.Dead ? (CreatureState)state : CreatureState.Idle;

        /// <summary>Reads everything except the values.</summary>
        internal void Read(Wire.World.Creature.Reader from, World world)
        {
            Monster = world.Figures.FindMonster(from.Monster);
            Name = Monster?.Name ?? world.Context.Texts.Of(from.NameUtf8);
            DisplayName = from.DisplayNameUtf8.Count > 0 ? world.Context.Texts.Of(from.DisplayNameUtf8) : Name;
            Cell = new Cell(from.X, from.Y);
            Facing = Directions.Of(from.Facing);
            State = StateOf(from.State);
            Level = from.Level;
            Hp = from.Hp;
            MaxHp = from.MaxHp;
            Team = from.Team;
            IsProtected = from.IsProtected;
            Buffs.Items.Clear();
            foreach (Wire.World.Creature.Buff.Reader buff in from.Buffs)
            {
                BuffKind kind = world.Figures.FindBuff(buff.Buff);
                if (kind != null) Buffs.Items.Add(new Buff(kind, buff.Stacks, world.Tick + buff.TicksLeft));
            }
            WindUps.Items.Clear();
            foreach (Wire.World.Creature.WindUp.Reader cast in from.WindUps)
            {
                Skill skill = world.Figures.FindSkill(cast.Skill);
                if (skill != null) WindUps.Items.Add(new WindUp(skill, new Cell(cast.X, cast.Y), world.Tick + cast.TicksLeft));
            }
        }

        /// <summary>Reads the values, and returns whether they have changed.</summary>
        internal bool ReadValues(System.ArraySegment<byte> from, Context context)
        {
            Value fresh = context.Values.Read(from);
            bool hasChanged = fresh != values;
            context.Tables.Replace(ref values, fresh);
            return hasChanged;
        }

        /// <summary>The buff's index in <see cref="Buffs"/>, or -1.</summary>
        internal int FindBuff(BuffKind kind)
        {
            int index = Buffs.Count - 1;
            while (index >= 0 && Buffs[index].Kind.Id != kind.Id) --index;
            return index;
        }
    }

    /// <summary>A buff on a creature.</summary>
    public readonly struct Buff
    {
        internal Buff(BuffKind kind, int stacks, long expiry)
        {
            Kind = kind;
            Stacks = stacks;
            Expiry = expiry;
        }

        public BuffKind Kind { get; }
        public int Stacks { get; }

        /// <summary>The tick at which it ends.</summary>
        public long Expiry { get; }
    }

    /// <summary>A cast that is going to land on a cell.</summary>
    public readonly struct WindUp
    {
        internal WindUp(Skill skill, Cell cell, long landsAt)
        {
            Skill = skill;
            Cell = cell;
            LandsAt = landsAt;
        }

        public Skill Skill { get; }
        public Cell Cell { get; }

        /// <summary>The tick at which it lands.</summary>
        public long LandsAt { get; }
    }

    /// <summary>A projectile in flight. After it has vanished, the object may be reused for another.</summary>
    public sealed class Projectile
    {
        internal Projectile()
        {
        }

        /// <summary>Null if the scene does not have it.</summary>
        public Skill Skill { get; internal set; }

        public Cell Cell { get; internal set; }
        public int X => Cell.X;
        public int Y => Cell.Y;
        public Direction Facing { get; internal set; }

        /// <summary>Whether it is among the world's projectiles now.</summary>
        public bool IsInView { get; internal set; }
    }

    /// <summary>What only the player itself is told. Times are ticks.</summary>
    public sealed class Own
    {
        internal Own()
        {
        }

        /// <summary>The player's attack, before buffs.</summary>
        public int Attack { get; private set; }

        /// <summary>Cells per second, before buffs.</summary>
        public double Speed { get; private set; }

        /// <summary>
        /// The tick from which each skill can be cast, by skill id. It lists every skill that the player knows.
        /// </summary>
        public IReadOnlyDictionary<uint, long> ReadyAt => Cooldowns;

        /// <summary>Skills that have a global cooldown are refused before this tick.</summary>
        public long GcdUntil { get; private set; }

        /// <summary>The mana at <see cref="ManaTick"/>.</summary>
        public double Mana { get; private set; }

        public long ManaTick { get; private set; }
        public double ManaPerTick { get; private set; }
        public int MaxMana { get; private set; }

        internal ushort Handle { get; private set; }
        internal Dictionary<uint, long> Cooldowns { get; } = new Dictionary<uint, long>();

        internal void Read(Wire.World.Own.Reader from)
        {
            Handle = from.Handle;
            Attack = from.Attack;
            Speed = from.Speed;
            GcdUntil = (long)from.GcdUntil;
            Mana = from.Mana;
            ManaTick = (long)from.ManaTick;
            ManaPerTick = from.ManaPerTick;
            MaxMana = from.MaxMana;
            Cooldowns.Clear();
            foreach (Wire.World.Own.KnownSkill.Reader known in from.Skills) Cooldowns[known.Skill] = (long)known.ReadyAt;
        }

        internal void StartCooldowns(Skill skill, long tick)
        {
            if (skill.CooldownTicks > 0) Cooldowns[skill.Id] = tick + skill.CooldownTicks;
            if (skill.GcdTicks > 0) GcdUntil = tick + skill.GcdTicks;
        }
    }
}
