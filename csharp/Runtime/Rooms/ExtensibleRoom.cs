using System;
using Troupe.Capnp;

namespace Troupe
{
    /// <summary>A world or a battle, to which a game can add a script and a C++ extension.</summary>
    public abstract class ExtensibleRoom : Room
    {
        internal ExtensibleRoom(Context context, RoomInfo info, InputSender sender) : base(context, info, sender)
        {
        }

        /// <summary>A struct from the game's extension. It is valid only during the event, unless it is cloned.</summary>
        public event Action<RoomPart, PointerReader> OnExtension;

        /// <summary>
        /// Sends an input to the extension. <paramref name="fill"/> writes its Input struct, with its <c>Init</c>.
        /// </summary>
        public Receipt SendExtension(Action<PointerBuilder> fill) => SendExtension(fill, (body, write) => write(body));

        /// <summary>Sends an input, and passes an argument to the function, so that it needs no closure.</summary>
        public Receipt SendExtension<T>(T argument, Action<PointerBuilder, T> fill)
        {
            fill(ComposeExtension(), argument);
            return Sender.Submit();
        }

        internal override void RaiseExtension(RoomPart part, PointerReader body) => Context.Raise(OnExtension, part, body);

        internal abstract PointerBuilder ComposeExtension();
    }
}
