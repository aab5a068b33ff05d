using System;
using System.Collections.Generic;
using Troupe.Capnp;

namespace Troupe
{
    /// <summary>
    /// The base of every kind of room. It has the room's name, its node, its clock, chat, and the state of its script.
    /// Each room is a <see cref="World"/>, a <see cref="Battle"/>, a <see cref="ScriptRoom"/> or a
    /// <see cref="CustomRoom"/>.
    /// </summary>
    public abstract class Room
    {
        private readonly List<Interpolated> timelines = new List<Interpolated>();
        private readonly PathListeners stateListeners, viewListeners;

        internal Room(Context context, RoomInfo info, InputSender sender)
        {
            Context = context;
            Sender = sender;
            Id = info.Id;
            Name = info.Name;
            Blueprint = info.Blueprint;
            Kind = info.Kind;
            Capacity = info.Capacity;
            Script = new ScriptMirror(context);
            Events = new TickEvents(context, this);
            stateListeners = new PathListeners(context);
            viewListeners = new PathListeners(context);
        }

        /// <summary>The map and the content's tables were replaced, as after a reload. A snapshot follows.</summary>
        public event Action OnScene;

        /// <summary>Everything in view was replaced.</summary>
        public event Action OnSnapshot;

        /// <summary>A frame was applied. A tick can have two frames, or none.</summary>
        public event Action OnFrame;

        /// <summary><see cref="State"/> or <see cref="View"/> has changed. Both agree with <see cref="Pending"/>.</summary>
        public event Action OnChange;

        /// <summary>
        /// A message from the room's script. It follows the change of its tick. A table in it is valid only during the
        /// event.
        /// </summary>
        public event Action<string, Value> OnMessage;

        public ulong Id { get; }
        public string Name { get; }
        public string Blueprint { get; }

        /// <summary>"world", "battle", "script", or a kind that the game has added.</summary>
        public string Kind { get; }

        public int Capacity { get; }

        /// <summary>The node that runs the room.</summary>
        public string Node { get; internal set; } = "";

        /// <summary>Increases each time the room changes nodes.</summary>
        public uint Epoch { get; internal set; }

        /// <summary>The exact length of a tick. It has a fraction at a rate such as 30 Hz.</summary>
        public double TickMs { get; internal set; } = 50;

        /// <summary>The tick of the last scene, snapshot or frame.</summary>
        public long Tick { get; private set; }

        /// <summary>An estimate of the room's current tick, with a fraction. It also advances between frames.</summary>
        public double Now => Tick + (Context.NowMs - ReceivedAt) / TickMs;

        /// <summary>How long the oldest unanswered input has waited, or 0. It grows while the room is stalled.</summary>
        public double UnansweredMs => Sender.UnansweredMs;

        /// <summary>The script's <c>room.state</c>.</summary>
        public Value State => Script.State;

        /// <summary>The script's <c>player.view</c>, which only this player sees.</summary>
        public Value View => Script.View;

        internal Context Context { get; }
        internal InputSender Sender { get; }
        internal ScriptMirror Script { get; }
        internal TickEvents Events { get; }
        internal double ReceivedAt { get; private set; }
        internal virtual IInputTracker Tracker => null;

        /// <summary>Runs the script's handler <c>on.NAME</c>. The receipt has its answer.</summary>
        public Receipt Send(string name, Value message = default(Value)) => Sender.Send(name, message);

        /// <summary>Sends a chat line to the players in the room.</summary>
        public Receipt Say(string text)
        {
            Sender.Compose().SetChat(text ?? "");
            return Sender.Submit(isChat: true);
        }

        /// <summary>
        /// The sent messages of this name whose effects are not in the state yet. The list is valid until the next
        /// call.
        /// </summary>
        public ReadOnlyList<Value> Pending(string name) => Sender.Pending(name);

        /// <summary>Applies the pending messages to a value, with a function that does what the handler does.</summary>
        public T Predict<T>(string name, T confirmed, Func<T, Value, T> step)
        {
            foreach (Value message in Pending(name)) confirmed = step(confirmed, message);
            return confirmed;
        }

        /// <summary>Follows the part of the state that the function returns, to draw it smoothly between ticks.</summary>
        public Interpolated Interpolate(Func<Value> select, InterpolationOptions options = null)
        {
            var timeline = new Interpolated(this, select, options ?? new InterpolationOptions());
            timeline.Record();
            timelines.Add(timeline);
            return timeline;
        }

        /// <summary>
        /// Listens to a path in <see cref="State"/>. The listeners are told what is there now, and then each change,
        /// until the result is disposed. They also get the keys that the path's wildcards matched.
        /// </summary>
        public IDisposable Listen(
            StatePath path, PathListener added = null, PathChangeListener changed = null, PathListener removed = null) =>
            stateListeners.Add(State, path, added, changed, removed);

        /// <summary>Like <see cref="Listen"/>, but for a path in <see cref="View"/>.</summary>
        public IDisposable ListenToView(
            StatePath path, PathListener added = null, PathChangeListener changed = null, PathListener removed = null) =>
            viewListeners.Add(View, path, added, changed, removed);

        internal static Room Make(Context context, RoomInfo info, InputSender sender)
        {
            switch (info.Kind)
            {
                case "script": return new ScriptRoom(context, info, sender);
                case "world": return new World(context, info, sender);
                case "battle": return new Battle(context, info, sender);
                default: return new CustomRoom(context, info, sender);
            }
        }

        internal void Receive(RoomData data)
        {
            Tick = data.Tick;
            ReceivedAt = Context.NowMs;
            if (data.Part == RoomPart.Frame) ApplyFrame(data.Body);
            else if (data.Part == RoomPart.Snapshot) ApplySnapshot(data.Body);
            else ApplyScene(data.Body);
            Context.Raise(data.Part == RoomPart.Frame ? OnFrame : data.Part == RoomPart.Snapshot ? OnSnapshot : OnScene);
        }

        internal void RaiseChange()
        {
            if (!Script.HasChanged) return;
            Script.HasChanged = false;
            timelines.RemoveAll(timeline => timeline.IsStopped);
            for (int index = 0; index < timelines.Count; ++index) Context.Raise(one => one.Record(), timelines[index]);
            stateListeners.Update(State);
            viewListeners.Update(View);
            Context.Raise(OnChange);
        }

        internal void RaiseMessage(string name, Value message) => Context.Raise(OnMessage, name, message);

        internal virtual void RaiseExtension(RoomPart part, PointerReader body)
        {
        }

        internal abstract void ApplyScene(PointerReader body);

        internal abstract void ApplySnapshot(PointerReader body);

        internal abstract void ApplyFrame(PointerReader body);
    }
}
