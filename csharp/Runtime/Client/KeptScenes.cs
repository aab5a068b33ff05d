using System.Collections.Generic;
using Troupe.Capnp;
using Which = Troupe.Wire.ServerMessage.Which;

namespace Troupe
{
    /// <summary>
    /// A cache of large scenes, which a node then sends only once. docs/reference/protocol.md has the rules.
    /// </summary>
    internal sealed class KeptScenes
    {
        private readonly List<ulong> ids = new List<ulong>();
        private readonly List<PointerReader> bodies = new List<PointerReader>();

        // The id for the scene that comes next, or 0.
        private ulong nextId;

        /// <summary>Returns the ids to send in a new connection's login, oldest first.</summary>
        public IReadOnlyList<ulong> StartConnection()
        {
            nextId = 0;
            return ids;
        }

        /// <summary>
        /// Call it with every message. It returns true for a scene, a snapshot, a frame, and a `keptScene` that is in
        /// the cache. For an unknown `keptScene` it empties the cache, so that a resume brings the whole scene.
        /// </summary>
        public bool TryRead(Wire.ServerMessage.Reader message, out RoomData data)
        {
            data = default(RoomData);
            switch (message.Which)
            {
                case Which.Frame: data = RoomData.Of(RoomPart.Frame, message.Frame); return true;
                case Which.Snapshot: data = RoomData.Of(RoomPart.Snapshot, message.Snapshot); return true;
                case Which.Scene: data = Keep(RoomData.Of(RoomPart.Scene, message.Scene)); return true;
                case Which.KeptScene: return TryRecall(message.KeptScene, ref data);
                case Which.KeepScene: nextId = message.KeepScene; return false;
                default: return false;
            }
        }

        private RoomData Keep(RoomData scene)
        {
            if (nextId == 0) return scene;
            bodies.Add(scene.Body.Clone());
            ids.Add(nextId);
            nextId = 0;
            if (ids.Count <= Wire.ProtocolConstants.KeptSceneCount) return scene;
            ids.RemoveAt(0);
            bodies.RemoveAt(0);
            return scene;
        }

        private bool TryRecall(Wire.KeptScene.Reader scene, ref RoomData data)
        {
            int index = ids.IndexOf(scene.Id);
            if (index < 0)
            {
                ids.Clear();
                bodies.Clear();
                return false;
            }
            bodies[index].LimitReading();
            data = new RoomData(RoomPart.Scene, scene.Room, scene.Epoch, scene.Tick, bodies[index]);
            return true;
        }
    }
}
