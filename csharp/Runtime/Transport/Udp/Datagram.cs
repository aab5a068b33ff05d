using System;

namespace Troupe.Transport
{
    internal enum DatagramType : byte
    {
        Hello = 1,
        Challenge = 2,
        Response = 3,
        Data = 4,
        Close = 5,
    }

    [Flags]
    internal enum DataFlags : byte
    {
        None = 0,
        AckNow = 1,
        Repeat = 2,
        HasEcho = 4,
    }

    /// <summary>The layout of a datagram in docs/reference/udp.md. Each position counts from the datagram's start.</summary>
    internal static class Datagram
    {
        public const int MaxBytes = 1200;

        public const int ConnectionAt = 0;
        public const int NumberAt = 8;
        public const int BodyAt = 12;
        public const int MaxBodyBytes = MaxBytes - BodyAt - ChaCha20Poly1305.TagBytes;

        public const int TokenBytes = 8;

        public const int FlagsAt = BodyAt + 1;
        public const int TimeAt = BodyAt + 2;
        public const int EchoAt = BodyAt + 4;
        public const int ReceivedAt = BodyAt + 6;
        public const int MissingAt = BodyAt + 10;
        public const int OffsetAt = BodyAt + 12;
        public const int SegmentAt = BodyAt + 16;
        public const int DataHeaderBytes = SegmentAt - BodyAt;
        public const int MaxSegmentBytes = MaxBodyBytes - DataHeaderBytes;

        /// <summary>A sender stays within so many bytes of what the other side has received.</summary>
        public const int MaxWindow = 60000;
    }
}
