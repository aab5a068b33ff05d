using System;
using System.Collections.Generic;
using Troupe.Capnp;

namespace Troupe
{
    /// <summary>A world as its player sees it, and what the player can do there.</summary>
    public sealed partial class World : ExtensibleRoom
    {
        private readonly Walker walker;
        private readonly ReadOnlyList<WindUp> windUps = new ReadOnlyList<WindUp>();

        internal World(Context context, RoomInfo info, InputSender sender) : base(context, info, sender) => walker = new Walker(this);

        public Terrain Terrain { get; private set; } = new Terrain(default(Wire.Terrain.Reader));
        public Figures Figures { get; private set; } = new Figures(default(Wire.World.Scene.Reader));
        public IReadOnlyList<Portal> Portals { get; private set; } = Array.Empty<Portal>();

        /// <summary>Whether players can hurt each other.</summary>
        public bool Pvp { get; private set; }

        /// <summary>What only this player is told. It is null for a spectator.</summary>
        public Own Own { get; private set; }

        /// <summary>The player's own creature, as the server last reported it.</summary>
        public Creature Self => Own == null ? null : CreatureOf(Own.Handle);

        /// <summary>All creatures in view, including dead ones.</summary>
        public ReadOnlyList<Creature> Creatures { get; } = new ReadOnlyList<Creature>();

        public ReadOnlyList<Projectile> Projectiles { get; } = new ReadOnlyList<Projectile>();

        /// <summary>
        /// The casts of creatures in view that will land on a cell. The list is valid until it is read again.
        /// </summary>
        public ReadOnlyList<WindUp> WindUps
        {
            get
            {
                double now = Now;
                windUps.Items.Clear();
                foreach (Creature creature in Creatures)
                {
                    foreach (WindUp windUp in creature.WindUps)
                    {
                        if (windUp.LandsAt > now) windUps.Items.Add(windUp);
                    }
                }
                return windUps;
            }
        }

        /// <summary>
        /// Where to draw the player: <see cref="Self"/>, plus the moves that the server has not answered yet.
        /// </summary>
        public Stance Predicted => walker.Predict();

        /// <summary>The player's cells per second, after buffs.</summary>
        public double Speed => walker.Speed;

        /// <summary>The skills that the player knows.</summary>
        public ReadOnlyList<Skill> Skills { get; } = new ReadOnlyList<Skill>();

        /// <summary>The player's mana now, including what has regenerated since the last update.</summary>
        public double Mana => Own == null ? 0 : Math.Min(Own.MaxMana, Own.Mana + Own.ManaPerTick * (Now - Own.ManaTick));

        internal override IInputTracker Tracker => walker;

        /// <summary>Whether the two creatures are on different sides.</summary>
        public bool AreEnemies(Creature one, Creature other)
        {
            if (one.Monster != null || other.Monster != null) return one.Monster == null || other.Monster == null;
            return one != other && Pvp && (one.Team == 0 || one.Team != other.Team);
        }

        /// <summary>How long until both the skill's cooldown and the global cooldown are over.</summary>
        public double CooldownMs(Skill skill)
        {
            if (Own == null) return 0;
            Own.ReadyAt.TryGetValue(skill.Id, out long readyAt);
            return Math.Max(0, Math.Max(readyAt, skill.GcdTicks > 0 ? Own.GcdUntil : 0) - Now) * TickMs;
        }

        /// <summary>
        /// Takes one step, as soon as the player's speed allows. The receipt is done when the server has made it.
        /// </summary>
        public Receipt Move(Direction direction) => walker.Move(Directions.Checked(direction));

        /// <summary>Keeps walking in this direction, as while a key is held. Call it without a direction to stop.</summary>
        public void Walk(Direction? direction = null) =>
            walker.Hold(direction == null ? direction : Directions.Checked(direction.Value));

        /// <summary>Casts a skill. The receipt is done when the room has accepted the cast.</summary>
        public Receipt Cast(Skill skill, Creature target = null) => Cast(skill.Id, target?.Id ?? 0);

        /// <summary>Casts a skill by the ids of the skill and the target.</summary>
        public Receipt Cast(uint skill, uint target = 0)
        {
            Compose().InitCast().SetSkill(skill).SetTarget(target);
            return Sender.Submit();
        }

        /// <summary>Casts a skill at a cell. The skill must have <see cref="Skill.AimsAtCell"/>.</summary>
        public Receipt CastAt(Skill skill, Cell cell) => CastAt(skill.Id, cell);

        public Receipt CastAt(uint skill, Cell cell)
        {
            if (cell.X != (short)cell.X || cell.Y != (short)cell.Y)
            {
                throw new ArgumentOutOfRangeException(nameof(cell), $"no map has the cell {cell}");
            }
            Compose().InitCastAt().SetSkill(skill).SetX((short)cell.X).SetY((short)cell.Y);
            return Sender.Submit();
        }

        internal override PointerBuilder ComposeExtension() => Compose().InitExtension();

        internal Wire.World.Input.Builder Compose() => Wire.World.Input.Init(Sender.Compose().InitPlay());
    }
}
