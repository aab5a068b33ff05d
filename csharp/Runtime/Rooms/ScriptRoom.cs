using Troupe.Capnp;

namespace Troupe
{
    /// <summary>A room whose rules are all in Lua.</summary>
    public sealed class ScriptRoom : Room
    {
        internal ScriptRoom(Context context, RoomInfo info, InputSender sender) : base(context, info, sender)
        {
        }

        /// <summary>Null if the room has no map.</summary>
        public Terrain Terrain { get; private set; }

        internal override void ApplyScene(PointerReader body)
        {
            Wire.Script.Scene.Reader scene = Wire.Script.Scene.Read(body);
            Terrain = scene.HasTerrain ? new Terrain(scene.Terrain) : null;
        }

        internal override void ApplySnapshot(PointerReader body) => Script.ApplySnapshot(Wire.Script.Update.Read(body));

        internal override void ApplyFrame(PointerReader body) => Script.ApplyFrame(Wire.Script.Update.Read(body));
    }
}
