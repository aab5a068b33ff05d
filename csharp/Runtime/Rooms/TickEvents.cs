using System.Collections.Generic;
using Troupe.Capnp;

namespace Troupe
{
    /// <summary>Delays a room's events until their whole tick has been read.</summary>
    internal sealed class TickEvents
    {
        private readonly Context context;
        private readonly Room room;
        private readonly Queue<Event> queue = new Queue<Event>();
        private readonly Stack<Message> spare = new Stack<Message>();

        public TickEvents(Context context, Room room)
        {
            this.context = context;
            this.room = room;
        }

        /// <summary>
        /// A new room's events are held, so that the code that awaits the join can add its listeners first.
        /// </summary>
        public bool IsHeld { get; set; }

        public void AddMessage(string name, Value message) => queue.Enqueue(new Event { Name = name, Value = message });

        /// <summary>Queues a copy of the body, because the next message overwrites the one that it is in.</summary>
        public void AddExtension(RoomPart part, PointerReader body)
        {
            if (body.IsNull) return;
            Message copy = spare.Count > 0 ? spare.Pop() : new Message();
            queue.Enqueue(new Event { Part = part, Body = body.CopyTo(copy), Copy = copy });
        }

        public void Flush()
        {
            room.RaiseChange();
            while (queue.Count > 0)
            {
                Event next = queue.Dequeue();
                if (next.Copy == null)
                {
                    room.RaiseMessage(next.Name, next.Value);
                    context.Tables.Release(ref next.Value);
                }
                else
                {
                    room.RaiseExtension(next.Part, next.Body);
                    spare.Push(next.Copy);
                }
            }
        }

        /// <summary>A script's message, or an extension's body.</summary>
        private struct Event
        {
            public string Name;
            public Value Value;
            public RoomPart Part;
            public PointerReader Body;
            public Message Copy;
        }
    }
}
