using System.Collections.Generic;

namespace Troupe
{
    /// <summary>Follows inputs whose effect can come after their acknowledgement, as a move's can.</summary>
    internal interface IInputTracker
    {
        void OnAck(uint number);

        void OnRefusal(uint number, Refusal refusal);

        /// <summary>A crash undid these acknowledged inputs, and they are being sent again.</summary>
        void OnRepeat(List<uint> numbers);

        /// <summary>The player has entered the room again, so its earlier inputs are void.</summary>
        void OnNewVisit(Refusal cause);

        /// <summary>All the bytes that have arrived are read, so no tick is incomplete.</summary>
        void OnRead();

        void OnLeft(Refusal cause);

        /// <summary>Sends what has become due.</summary>
        void Update();
    }
}
