using System;
using Troupe.Capnp;

namespace Troupe
{
    /// <summary>Splits a node's byte stream into messages. The bytes may arrive in chunks that are cut anywhere.</summary>
    internal sealed class Decoder
    {
        public const int HeaderBytes = 4;

        private readonly Message message = new Message();
        private byte[] bytes = new byte[16 << 10];
        private int start, end;

        /// <summary>After <see cref="TryRead"/> has returned false: whether an incomplete message is buffered.</summary>
        public bool IsInMessage => end > start;

        /// <summary>Returns the buffer for the next bytes. Then call <see cref="Filled"/> with their count.</summary>
        public ArraySegment<byte> Space()
        {
            if (start > 0) Buffer.BlockCopy(bytes, start, bytes, 0, end - start);
            end -= start;
            start = 0;
            if (end == bytes.Length) Array.Resize(ref bytes, 2 * end);
            return new ArraySegment<byte>(bytes, end, bytes.Length - end);
        }

        public void Filled(int count) => end += count;

        public void Clear() => start = end = 0;

        /// <summary>Reads the next message, if it is complete. It is valid until the one after it is read.</summary>
        public bool TryRead(out Wire.ServerMessage.Reader next)
        {
            next = default(Wire.ServerMessage.Reader);
            if (end - start < HeaderBytes) return false;
            uint size = LittleEndian.UInt32(bytes, start);
            if (size > Message.MaxBytes) throw Message.Malformed("is too long");
            if (end - start - HeaderBytes < size) return false;
            message.LoadPacked(new ArraySegment<byte>(bytes, start + HeaderBytes, (int)size));
            message.LimitReading();
            start += HeaderBytes + (int)size;
            next = Wire.ServerMessage.Read(message.Root);
            return true;
        }
    }
}
