using System;
using System.Collections.Generic;
using Troupe.Capnp;
using EventKind = Troupe.Wire.Battle.Event.Kind;

namespace Troupe
{
    /// <summary>A battle as its player sees it, and what the player can do there.</summary>
    public sealed class Battle : ExtensibleRoom
    {
        private readonly Roster<Operator> operators = new Roster<Operator>(id => new Operator(id));
        private readonly Roster<Enemy> enemies = new Roster<Enemy>(id => new Enemy(id));

        internal Battle(Context context, RoomInfo info, InputSender sender) : base(context, info, sender)
        {
        }

        public event Action<Operator> OnDeploy;
        public event Action<Operator> OnRetreat;

        /// <summary>Enemies killed an operator.</summary>
        public event Action<Operator> OnFall;

        /// <summary>A unit that is still on the field lost this much hp.</summary>
        public event Action<Unit, int> OnDamage;

        /// <summary>An enemy was killed. It is null if it appeared and died within one tick.</summary>
        public event Action<Enemy> OnKill;

        /// <summary>An enemy reached the base.</summary>
        public event Action<Enemy> OnLeak;

        public BattleScene Scene { get; private set; } = new BattleScene(default(Wire.Battle.Scene.Reader));
        public Terrain Terrain { get; private set; } = new Terrain(default(Wire.Terrain.Reader));

        /// <summary>The points that the player can spend on operators.</summary>
        public int Cost { get; private set; }

        public int BaseHp { get; private set; }
        public int EnemiesToCome { get; private set; }
        public ReadOnlyList<Operator> Operators => operators.Units;
        public ReadOnlyList<Enemy> Enemies => enemies.Units;

        /// <summary>Whether operators can stand on this cell, occupied or not.</summary>
        public bool IsDeployable(Cell cell)
        {
            for (int index = 0; index < Scene.DeployRows.Count; ++index)
            {
                if (Scene.DeployRows[index] == cell.Y) return Terrain.IsFloor(cell);
            }
            return false;
        }

        /// <summary>Deploys an operator. The receipt is done when the operator is on the field.</summary>
        public Receipt Deploy(Cell cell, Direction facing, OperatorKind kind) => Deploy(cell, facing, kind.Id);

        /// <summary>Deploys an operator by its kind's id. The default is the scene's first kind.</summary>
        public Receipt Deploy(Cell cell, Direction facing, uint kind = 0)
        {
            var direction = (Wire.Direction)Directions.Checked(facing);
            Compose().InitDeploy().SetX(cell.X).SetY(cell.Y).SetFacing(direction).SetKind(kind);
            return Sender.Submit();
        }

        /// <summary>Takes an operator off the field, which refunds a part of its cost.</summary>
        public Receipt Retreat(Operator unit)
        {
            Compose().SetRetreat(unit.Id);
            return Sender.Submit();
        }

        internal override PointerBuilder ComposeExtension() => Compose().InitExtension();

        internal override void ApplyScene(PointerReader body)
        {
            Wire.Battle.Scene.Reader scene = Wire.Battle.Scene.Read(body);
            Events.AddExtension(RoomPart.Scene, scene.Extension);
            Scene = new BattleScene(scene);
            Terrain = new Terrain(scene.Terrain);
        }

        internal override void ApplySnapshot(PointerReader body)
        {
            Wire.Battle.Snapshot.Reader snapshot = Wire.Battle.Snapshot.Read(body);
            Script.ApplySnapshot(snapshot.Script);
            Events.AddExtension(RoomPart.Snapshot, snapshot.Extension);
            ReplaceState(snapshot);
        }

        internal override void ApplyFrame(PointerReader body)
        {
            Wire.Battle.Frame.Reader frame = Wire.Battle.Frame.Read(body);
            if (frame.HasScript) Script.ApplyFrame(frame.Script);
            Events.AddExtension(RoomPart.Frame, frame.Extension);
            ReplaceState(frame.State);
            foreach (Operator unit in Operators) ReportDamage(unit);
            foreach (Enemy unit in Enemies) ReportDamage(unit);
            foreach (Wire.Battle.Event.Reader next in frame.Events) Report(next.Kind, next.Id);
        }

        private static T FindKind<T>(IReadOnlyList<T> kinds, uint id) where T : UnitKind
        {
            for (int index = 0; index < kinds.Count; ++index)
            {
                if (kinds[index].Id == id) return kinds[index];
            }
            return null;
        }

        private Wire.Battle.Input.Builder Compose() => Wire.Battle.Input.Init(Sender.Compose().InitPlay());

        /// <summary>Replaces the state. A unit whose kind is not in the scene is left out.</summary>
        private void ReplaceState(Wire.Battle.Snapshot.Reader state)
        {
            Cost = state.Cost;
            BaseHp = state.BaseHp;
            EnemiesToCome = (int)state.EnemiesToCome;
            operators.Begin();
            foreach (Wire.Battle.Operator.Reader from in state.Operators)
            {
                OperatorKind kind = FindKind(Scene.Operators, from.Kind);
                if (kind != null) operators.Keep(from.Id, from.Hp).Read(from, kind);
            }
            enemies.Begin();
            foreach (Wire.Battle.Enemy.Reader from in state.Enemies)
            {
                EnemyKind kind = FindKind(Scene.Enemies, from.Kind);
                if (kind != null) enemies.Keep(from.Id, from.Hp).Read(from, kind);
            }
        }

        private void ReportDamage(Unit unit)
        {
            if (unit.HpLost > 0) Context.Raise(OnDamage, unit, unit.HpLost);
        }

        private void Report(EventKind kind, uint id)
        {
            if (kind == EventKind.Kill || kind == EventKind.Leak)
            {
                Context.Raise(kind == EventKind.Kill ? OnKill : OnLeak, enemies.Find(id));
                return;
            }
            Operator unit = operators.Find(id);
            if (unit == null) return;
            if (kind == EventKind.Deploy) Context.Raise(OnDeploy, unit);
            else if (kind == EventKind.Retreat) Context.Raise(OnRetreat, unit);
            else if (kind == EventKind.Fall) Context.Raise(OnFall, unit);
        }
    }
}
