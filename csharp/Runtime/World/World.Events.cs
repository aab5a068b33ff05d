using System;
using System.Collections.Generic;
using Troupe.Capnp;
using Event = Troupe.Wire.World.Event;
using Which = Troupe.Wire.World.Event.Which;

namespace Troupe
{
    // This part of the class applies a frame's events. Each event is raised after the mirror has changed. An attacker,
    // target or killer is null if it is out of view.
    public sealed partial class World
    {
        /// <summary>A creature came into view.</summary>
        public event Action<Creature> OnEnter;

        /// <summary>A creature left the view or the room.</summary>
        public event Action<Creature> OnLeave;

        public event Action<Creature> OnStep;

        /// <summary>A creature took damage. The arguments are the victim, the amount and the attacker.</summary>
        public event Action<Creature, int, Creature> OnDamage;

        /// <summary>A creature lost this much hp to its buffs.</summary>
        public event Action<Creature, int> OnDrain;

        public event Action<Creature, int> OnHeal;

        /// <summary>A creature's shields absorbed this much damage.</summary>
        public event Action<Creature, int> OnAbsorb;

        /// <summary>A monster evaded an attack. The arguments are the monster and the attacker.</summary>
        public event Action<Creature, Creature> OnEvade;

        /// <summary>
        /// A cast has begun, and lands <see cref="Skill.CastTicks"/> later. The arguments are the caster, the skill and
        /// the target.
        /// </summary>
        public event Action<Creature, Skill, Creature> OnCast;

        /// <summary>Follows <see cref="OnCast"/> if the cast aims at a cell.</summary>
        public event Action<Creature, WindUp> OnWindUp;

        public event Action<Creature, Skill> OnMiss;
        public event Action<Creature, BuffKind> OnBuff;
        public event Action<Creature, BuffKind> OnBuffEnd;

        /// <summary>A creature died. The second argument is its killer.</summary>
        public event Action<Creature, Creature> OnDie;

        public event Action<Creature> OnRespawn;
        public event Action<Creature> OnLevel;

        /// <summary>The script has changed the creature's values.</summary>
        public event Action<Creature> OnValues;

        /// <summary>A projectile was launched. The second argument is who shot it.</summary>
        public event Action<Projectile, Creature> OnLaunch;

        /// <summary>A projectile ended or left the view.</summary>
        public event Action<Projectile> OnVanish;

        private static int AmountOf(uint amount) => (int)Math.Min(amount, int.MaxValue);

        /// <summary>Advances <paramref name="index"/> to the next event, if that is of this kind.</summary>
        private static bool TakeNext(ListReader<Event.Reader> events, ref int index, Which which)
        {
            bool isNext = index + 1 < events.Count && events[index + 1].Which == which;
            if (isNext) ++index;
            return isNext;
        }

        private void ApplyEvents(ListReader<Event.Reader> events)
        {
            for (int index = 0, count = events.Count; index < count; ++index)
            {
                Event.Reader next = events[index];
                Which which = next.Which;
                if (which == Which.Fly || which == Which.Vanish || which == Which.Carry)
                {
                    ApplyToProjectile(next);
                    continue;
                }
                Creature creature = CreatureOf(next.Who);
                if (creature == null) continue;
                if (which >= Which.StepUp && which <= Which.StepRight) Step(creature, (Direction)(which - Which.StepUp));
                else if (which == Which.Cast) BeginCast(creature, events, ref index);
                else if (which == Which.Launch) Launch(creature, events, ref index);
                else ApplyToCreature(ref next, creature);
            }
        }

        private void ApplyToProjectile(Event.Reader next)
        {
            Projectile projectile = ProjectileOf(next.Who);
            if (projectile == null) return;
            if (next.Which == Which.Fly) projectile.Cell = projectile.Cell.Neighbour(projectile.Facing);
            if (next.Which == Which.Carry) projectile.Skill = Figures.FindSkill(next.Carry);
            if (next.Which != Which.Vanish) return;
            projectile.IsInView = false;
            Projectiles.Items.Remove(projectile);
            Context.Raise(OnVanish, projectile);
        }

        private void ApplyToCreature(ref Event.Reader next, Creature creature)
        {
            switch (next.Which)
            {
                case Which.Turn: creature.Facing = Directions.Of(next.Turn); break;
                case Which.State: creature.State = Creature.StateOf(next.State); break;
                case Which.Hit: Hurt(creature, next.Hit.Amount, CreatureOf(next.Hit.By)); break;
                case Which.Damage: Hurt(creature, AmountOf(next.Damage), null); break;
                case Which.Heal: Heal(creature, AmountOf(next.Heal)); break;
                case Which.Absorb: Context.Raise(OnAbsorb, creature, AmountOf(next.Absorb)); break;
                case Which.Evade: Context.Raise(OnEvade, creature, CreatureOf(next.Evade)); break;
                case Which.Protect: creature.IsProtected = true; break;
                case Which.Unprotect: creature.IsProtected = false; break;
                case Which.Miss: Miss(creature, Figures.FindSkill(next.Miss)); break;
                case Which.Buff: AddStack(creature, Figures.FindBuff(next.Buff)); break;
                case Which.BuffEnd: EndBuff(creature, Figures.FindBuff(next.BuffEnd)); break;
                case Which.Die: Die(creature, CreatureOf(next.Die)); break;
                case Which.Respawn: Respawn(creature, CellAt(next.Respawn.Column, next.Respawn.Row)); break;
                case Which.Leave:
                    if (creature != Self) Hide(creature);
                    break;
            }
        }

        private Cell CellAt(int column, int row) => new Cell(Terrain.MinX + column, Terrain.MinY + row);

        private void Step(Creature creature, Direction direction)
        {
            creature.Facing = direction;
            creature.Cell = creature.Cell.Neighbour(direction);
            if (creature == Self) walker.OnStep();
            Context.Raise(OnStep, creature);
        }

        private void Hurt(Creature creature, int amount, Creature by)
        {
            creature.Hp = Math.Max(0, creature.Hp - amount);
            Context.Raise(OnDamage, creature, amount, by);
        }

        private void Heal(Creature creature, int amount)
        {
            creature.Hp += amount;
            Context.Raise(OnHeal, creature, amount);
        }

        private void BeginCast(Creature caster, ListReader<Event.Reader> events, ref int index)
        {
            Skill skill = Figures.FindSkill(events[index].Cast);
            if (skill == null) return;
            if (caster == Self) Own.StartCooldowns(skill, Tick);
            Creature target = TakeNext(events, ref index, Which.Aim) ? CreatureOf(events[index].Aim) : null;
            Context.Raise(OnCast, caster, skill, target);
            if (!TakeNext(events, ref index, Which.AimCell)) return;

            Event.AimCell.Reader aim = events[index].AimCell;
            var windUp = new WindUp(skill, CellAt(aim.Column, aim.Row), Tick + skill.CastTicks);
            List<WindUp> all = caster.WindUps.Items;
            all.Add(windUp);
            for (int slot = all.Count - 1; slot >= 0; --slot)
            {
                if (all[slot].LandsAt <= Tick) all.RemoveAt(slot);
            }
            Context.Raise(OnWindUp, caster, windUp);
        }

        private void Miss(Creature caster, Skill skill)
        {
            if (skill != null) Context.Raise(OnMiss, caster, skill);
        }

        private void AddStack(Creature creature, BuffKind kind)
        {
            if (kind == null) return;
            int slot = creature.FindBuff(kind);
            int stacks = Math.Min(slot < 0 ? 1 : creature.Buffs[slot].Stacks + 1, kind.MaxStacks);
            var buff = new Buff(kind, stacks, Tick + kind.DurationTicks);
            if (slot < 0) creature.Buffs.Items.Add(buff);
            else creature.Buffs.Items[slot] = buff;
            Context.Raise(OnBuff, creature, kind);
        }

        private void EndBuff(Creature creature, BuffKind kind)
        {
            if (kind == null) return;
            int slot = creature.FindBuff(kind);
            if (slot >= 0) creature.Buffs.Items.RemoveAt(slot);
            Context.Raise(OnBuffEnd, creature, kind);
        }

        private void Die(Creature creature, Creature killer)
        {
            creature.State = CreatureState.Dead;
            creature.IsProtected = false;
            creature.Buffs.Items.Clear();
            creature.WindUps.Items.Clear();
            if (creature == Self) walker.OnDeath();
            Context.Raise(OnDie, creature, killer);
        }

        private void Respawn(Creature creature, Cell cell)
        {
            creature.Cell = cell;
            creature.Hp = creature.MaxHp;
            creature.State = CreatureState.Idle;
            creature.Facing = Direction.Down;
            Context.Raise(OnRespawn, creature);
        }

        private void Launch(Creature owner, ListReader<Event.Reader> events, ref int index)
        {
            int handle = events[index].Launch;
            Skill skill = TakeNext(events, ref index, Which.Carry) ? Figures.FindSkill(events[index].Carry) : null;
            Context.Raise(OnLaunch, AddProjectile(handle, owner.Cell, owner.Facing, skill), owner);
        }
    }
}
