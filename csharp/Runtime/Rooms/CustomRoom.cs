using System;
using Troupe.Capnp;

namespace Troupe
{
    /// <summary>A room of a kind that the SDK does not know. Read its bodies with the classes of your schema.</summary>
    public sealed class CustomRoom : Room
    {
        private readonly Message scene = new Message(), snapshot = new Message(), frame = new Message();

        internal CustomRoom(Context context, RoomInfo info, InputSender sender) : base(context, info, sender)
        {
        }

        /// <summary>
        /// The body of the latest scene. It is valid until the next one comes, unless it is cloned. The same holds for
        /// <see cref="Snapshot"/> and <see cref="Frame"/>.
        /// </summary>
        public PointerReader Scene { get; private set; }

        public PointerReader Snapshot { get; private set; }
        public PointerReader Frame { get; private set; }

        /// <summary>
        /// Sends an input. <paramref name="fill"/> writes the Input struct of the room's kind, with its <c>Init</c>.
        /// </summary>
        public Receipt Play(Action<PointerBuilder> fill) => Play(fill, (body, write) => write(body));

        /// <summary>Sends an input, and passes an argument to the function, so that it needs no closure.</summary>
        public Receipt Play<T>(T argument, Action<PointerBuilder, T> fill)
        {
            fill(Sender.Compose().InitPlay(), argument);
            return Sender.Submit();
        }

        internal override void ApplyScene(PointerReader body) => Scene = body.CopyTo(scene);

        internal override void ApplySnapshot(PointerReader body) => Snapshot = body.CopyTo(snapshot);

        internal override void ApplyFrame(PointerReader body) => Frame = body.CopyTo(frame);
    }
}
