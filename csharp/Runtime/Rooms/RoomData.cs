using System.Collections.Generic;
using Troupe.Capnp;

namespace Troupe
{
    /// <summary>The three messages by which a room shows itself. docs/reference/frames.md explains them.</summary>
    public enum RoomPart { Scene, Snapshot, Frame }

    /// <summary>One such message. Its body is a struct of the room's kind.</summary>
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

    /// <summary>Follows the inputs of a kind in which they outlive their acknowledgement.</summary>
    internal interface IInputTracker
    {
        void OnAck(uint number);

        void OnRefusal(uint number, Refusal refusal);

        /// <summary>A crash undid these acknowledged inputs, and they are under way again.</summary>
        void OnRepeat(List<uint> numbers);

        /// <summary>The player has entered the room anew, and what was under way is void.</summary>
        void OnNewStay(Refusal cause);

        /// <summary>No tick is half read.</summary>
        void OnRead();

        void OnLeft(Refusal cause);

        /// <summary>Sends what has become due.</summary>
        void Update();
    }
}
