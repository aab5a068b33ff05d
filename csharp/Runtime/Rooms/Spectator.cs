using System;
using Troupe.Capnp;

namespace Troupe
{
    /// <summary>Mirrors a room without playing in it, from the admin API's view or from a recorded stream.</summary>
    public sealed class Spectator
    {
        private readonly Context context = new Context();
        private readonly Decoder decoder = new Decoder();
        private readonly KeptScenes scenes = new KeptScenes();

        public Spectator(RoomInfo info) => Room = Room.Make(context, info, new InputSender(context, info.Id));

        /// <summary>The mirrored room. It refuses inputs.</summary>
        public Room Room { get; }

        /// <summary>
        /// Applies the scenes, snapshots and frames among these framed messages. The bytes may be cut anywhere.
        /// </summary>
        /// <exception cref="System.IO.InvalidDataException">The bytes are not such messages.</exception>
        public void Feed(byte[] bytes, int offset, int count)
        {
            for (int end = offset + count; offset < end;)
            {
                ArraySegment<byte> space = decoder.Space();
                int size = Math.Min(space.Count, end - offset);
                Buffer.BlockCopy(bytes, offset, space.Array, space.Offset, size);
                decoder.Filled(size);
                offset += size;
                while (decoder.TryRead(out Wire.ServerMessage.Reader message)) Receive(message);
            }
            Room.Events.Flush();
            context.ThrowListenerError();
        }

        public void Feed(byte[] bytes) => Feed(bytes, 0, bytes.Length);

        private void Receive(Wire.ServerMessage.Reader message)
        {
            if (scenes.TryRead(message, out RoomData data))
            {
                if (data.Tick != Room.Tick) Room.Events.Flush();
                Room.Receive(data);
            }
            else if (message.Which == Wire.ServerMessage.Which.KeptScene)
            {
                throw Message.Malformed("names a scene that the stream has not brought");
            }
        }
    }
}
