using Troupe.Capnp;

namespace Troupe
{
    /// <summary>The three messages that describe a room to a client. docs/reference/frames.md explains them.</summary>
    public enum RoomPart { Scene, Snapshot, Frame }

    /// <summary>A scene, a snapshot or a frame. Its body is a struct of the room's kind.</summary>
    internal readonly struct RoomData
    {
        public RoomData(RoomPart part, ulong room, uint epoch, ulong tick, PointerReader body)
        {
            Part = part;
            Room = room;
            Epoch = epoch;
            Tick = (long)tick;
            Body = body;
        }

        public RoomPart Part { get; }
        public ulong Room { get; }
        public uint Epoch { get; }
        public long Tick { get; }
        public PointerReader Body { get; }

        public static RoomData Of(RoomPart part, Wire.RoomData.Reader from) =>
            new RoomData(part, from.Room, from.Epoch, from.Tick, from.Body);
    }
}
