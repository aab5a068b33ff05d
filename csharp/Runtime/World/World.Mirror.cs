using System;
using System.Collections.Generic;
using Troupe.Capnp;

namespace Troupe
{
    // This part of the class keeps the copy of what the player sees. docs/reference/frames.md has the rules.
    public sealed partial class World
    {
        // These are indexed by handle. An object stays here when it leaves the view, so nothing is allocated when it
        // returns.
        private Creature[] creatures = Array.Empty<Creature>();
        private Projectile[] projectiles = Array.Empty<Projectile>();

        internal override void ApplyScene(PointerReader body)
        {
            Wire.World.Scene.Reader scene = Wire.World.Scene.Read(body);
            Events.AddExtension(RoomPart.Scene, scene.Extension);
            Terrain = new Terrain(scene.Terrain);
            Figures = new Figures(scene);
            Portals = scene.Portals.ToArray(portal => new Portal(portal));
            Pvp = scene.Pvp;
        }

        internal override void ApplySnapshot(PointerReader body)
        {
            Wire.World.Snapshot.Reader snapshot = Wire.World.Snapshot.Read(body);
            Script.ApplySnapshot(snapshot.Script);
            Events.AddExtension(RoomPart.Snapshot, snapshot.Extension);
            walker.OnSnapshot();

            foreach (Projectile projectile in Projectiles) projectile.IsInView = false;
            Projectiles.Items.Clear();
            AddProjectiles(snapshot.Projectiles);
            if (snapshot.HasOwn) ReadOwn(snapshot.Own);
            ReplaceCreatures(snapshot.Creatures);
        }

        internal override void ApplyFrame(PointerReader body)
        {
            Wire.World.Frame.Reader frame = Wire.World.Frame.Read(body);
            if (frame.HasScript) Script.ApplyFrame(frame.Script);
            Events.AddExtension(RoomPart.Frame, frame.Extension);
            foreach (Wire.World.Drain.Reader drain in frame.Drains) ApplyDrain(drain);
            ApplyEvents(frame.Events);
            foreach (Wire.World.Creature.Reader creature in frame.Creatures) AddCreature(creature);
            foreach (Wire.World.Values.Reader values in frame.Values) ApplyValues(values);
            AddProjectiles(frame.Projectiles);
            if (frame.HasOwn) ReadOwn(frame.Own);
        }

        private static void GrowToFit<T>(int handle, ref T[] byHandle)
        {
            if (handle >= byHandle.Length) Array.Resize(ref byHandle, Math.Max(64, 2 * handle));
        }

        /// <summary>Returns the creature with this handle, or null if it is not in view.</summary>
        private Creature CreatureOf(int handle)
        {
            Creature creature = handle < creatures.Length ? creatures[handle] : null;
            return creature != null && creature.Handle == handle ? creature : null;
        }

        /// <summary>The object that the creature had when it was last seen under this handle, or a new one.</summary>
        private Creature ObjectFor(uint id, int handle)
        {
            Creature last = handle < creatures.Length ? creatures[handle] : null;
            return last != null && last.Id == id ? last : new Creature(id);
        }

        private Projectile ProjectileOf(int handle)
        {
            Projectile projectile = handle < projectiles.Length ? projectiles[handle] : null;
            return projectile != null && projectile.IsInView ? projectile : null;
        }

        /// <summary>A snapshot may renumber the handles, so creatures are matched by their ids.</summary>
        private void ReplaceCreatures(ListReader<Wire.World.Creature.Reader> all)
        {
            var gone = new Dictionary<uint, Creature>();
            var entered = new List<Creature>();
            foreach (Creature creature in Creatures) gone[creature.Id] = creature;
            Creatures.Items.Clear();
            foreach (Wire.World.Creature.Reader from in all)
            {
                if (!gone.Remove(from.Id, out Creature creature)) entered.Add(creature = ObjectFor(from.Id, from.Handle));
                creature.Read(from, this);
                creature.ReadValues(from.Values, Context);
                Show(creature, from.Handle);
            }
            foreach (Creature creature in gone.Values) creature.Handle = Creature.NoHandle;
            foreach (Creature creature in gone.Values) Context.Raise(OnLeave, creature);
            foreach (Creature creature in entered) Context.Raise(OnEnter, creature);
        }

        private void AddCreature(Wire.World.Creature.Reader from)
        {
            int handle = from.Handle;
            Creature replaced = CreatureOf(handle), creature = ObjectFor(from.Id, handle);
            int level = creature.Level;
            creature.Read(from, this);
            bool hasNewValues = creature.ReadValues(from.Values, Context);
            if (creature.IsInView)
            {
                if (creature.Level > level) Context.Raise(OnLevel, creature);
                if (hasNewValues) Context.Raise(OnValues, creature);
                return;
            }
            Show(creature, handle);
            if (replaced != null) Hide(replaced);
            Context.Raise(OnEnter, creature);
        }

        private void Show(Creature creature, int handle)
        {
            GrowToFit(handle, ref creatures);
            creatures[handle] = creature;
            creature.Handle = handle;
            Creatures.Items.Add(creature);
        }

        private void Hide(Creature creature)
        {
            creature.Handle = Creature.NoHandle;
            Creatures.Items.Remove(creature);
            Context.Raise(OnLeave, creature);
        }

        private void ApplyValues(Wire.World.Values.Reader from)
        {
            Creature creature = CreatureOf(from.Who);
            if (creature == null) return;
            creature.ReadValues(from.Values, Context);
            Context.Raise(OnValues, creature);
        }

        private void ApplyDrain(Wire.World.Drain.Reader drain)
        {
            int amount = AmountOf(drain.Amount);
            foreach (ushort handle in drain.Who)
            {
                Creature creature = CreatureOf(handle);
                if (creature == null) continue;
                creature.Hp = Math.Max(0, creature.Hp - amount);
                Context.Raise(OnDrain, creature, amount);
            }
        }

        private void AddProjectiles(ListReader<Wire.World.Projectile.Reader> all)
        {
            foreach (Wire.World.Projectile.Reader from in all)
            {
                AddProjectile(from.Handle, new Cell(from.X, from.Y), Directions.Of(from.Facing), Figures.FindSkill(from.Skill));
            }
        }

        private Projectile AddProjectile(int handle, Cell cell, Direction facing, Skill skill)
        {
            GrowToFit(handle, ref projectiles);
            Projectile projectile = projectiles[handle] = projectiles[handle] ?? new Projectile();
            if (!projectile.IsInView) Projectiles.Items.Add(projectile);
            projectile.IsInView = true;
            projectile.Cell = cell;
            projectile.Facing = facing;
            projectile.Skill = skill;
            return projectile;
        }

        private void ReadOwn(Wire.World.Own.Reader from)
        {
            Own = Own ?? new Own();
            Own.Read(from);
            Skills.Items.Clear();
            foreach (Wire.World.Own.KnownSkill.Reader known in from.Skills)
            {
                Skill skill = Figures.FindSkill(known.Skill);
                if (skill != null) Skills.Items.Add(skill);
            }
        }
    }
}
