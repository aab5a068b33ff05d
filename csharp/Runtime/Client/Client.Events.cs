using System;
using Which = Troupe.Wire.ServerMessage.Which;

namespace Troupe
{
    // This part of the client turns a node's messages into results and events.
    public sealed partial class Client : IConnectionListener
    {
        // Used if the node does not send its limit.
        private const int DefaultMaxChatBytes = 512;

        // True from a first `welcome` that names a room, until that room is ready or the player has left it.
        private bool isRejoining;
        private ulong lastSettledRoom;

        /// <summary>The player has entered a room, and its mirror is ready. Follows a join, a portal or a login.</summary>
        public event Action<Room> OnRoom;

        /// <summary>The player has left a room. The reason is a name such as "asked", "portal" or "finished".</summary>
        public event Action<Room, string> OnLeft;

        /// <summary>The room now runs on another node. The mirror is the same object.</summary>
        public event Action<Room> OnMoved;

        /// <summary>A player in the room has sent a chat line.</summary>
        public event Action<Chat> OnChat;

        /// <summary>The player's profile has changed, and the change is stored.</summary>
        public event Action<Reward> OnReward;

        /// <summary>A room has ended with a result for the player, as a battle does.</summary>
        public event Action<Settlement> OnSettlement;

        /// <summary>An operator has sent a text to all players.</summary>
        public event Action<string> OnAnnouncement;

        /// <summary>
        /// A message from <c>room:tell</c>, <c>room:announce</c> or the backend. A table in it is valid only during the
        /// event.
        /// </summary>
        public event Action<string, Value> OnMessage;

        /// <summary>An input or a portal was refused.</summary>
        public event Action<Refusal> OnRefused;

        /// <summary>
        /// A portal was refused. This follows <see cref="OnRefused"/>, and exists because a portal has no receipt.
        /// </summary>
        public event Action<Refusal> OnPortalRefused;

        /// <summary>The connection is lost. <see cref="OnResume"/> or <see cref="OnEnd"/> follows.</summary>
        public event Action<Refusal> OnDisconnect;

        /// <summary>The connection is back.</summary>
        public event Action OnResume;

        /// <summary>The login is over, for example as "kicked", "replaced" or "closed". It is the last event.</summary>
        public event Action<Refusal> OnEnd;

        ulong IConnectionListener.RoomId => current.Id;

        void IConnectionListener.OnWelcome(Wire.Welcome.Reader welcome)
        {
            bool isResume = loggedIn.IsDone;
            Account = welcome.Account;
            DisplayName = welcome.DisplayNameUtf8.Count > 0 ? welcome.DisplayName : Account;
            Player = welcome.Player;
            Profile = new Profile(welcome.Profile);
            Gateway = welcome.Node;
            MaxChatBytes = welcome.MaxChatBytes > 0 ? (int)welcome.MaxChatBytes : DefaultMaxChatBytes;
            isRejoining = welcome.Room != 0 && (isRejoining || !isResume);
            loggedIn.Resolve();
            if (isResume) context.Raise(OnResume);
        }

        void IConnectionListener.OnRoomData(RoomData data) => current.OnRoomData(data);

        void IConnectionListener.OnMessage(Wire.ServerMessage.Reader message)
        {
            switch (message.Which)
            {
                case Which.Ack: current.OnAck(message.Ack); break;
                case Which.Message: Receive(message.Message); break;
                case Which.Answer: Receive(message.Request, message.Answer); break;
                case Which.Refusal: Refuse(message.Request, message.Refusal.Input, message.Refusal.ReasonUtf8); break;
                case Which.Joined: current.OnJoined(message.Request, message.Joined); break;
                case Which.Left: Receive(message.Request, message.Left); break;
                case Which.Reward: Receive(new Reward(message.Reward)); break;
                case Which.Settlement: Receive(new Settlement(message.Settlement)); break;
                case Which.Chat: context.Raise(OnChat, new Chat(message.Chat)); break;
                case Which.Announcement: context.Raise(OnAnnouncement, message.Announcement); break;
                case Which.Rooms: Receive(message.Request, new RoomList(message.Rooms)); break;
            }
        }

        void IConnectionListener.OnRead() => current.OnRead();

        void IConnectionListener.OnDisconnect(Refusal cause)
        {
            current.LoseConnection();
            var lost = new Refusal("connectionLost", cause.Detail);
            requests.Suspend(lost);
            calls.Suspend(lost);
            context.Raise(OnDisconnect, cause);
        }

        void IConnectionListener.OnEnd(Refusal cause)
        {
            requests.End(cause);
            calls.End(cause);
            current.Drop(cause);
            isRejoining = false;
            loggedIn.Reject(cause);
            context.Raise(OnEnd, cause);

            // A listener may have closed the client in the middle of a frame. The frame's other events are dropped.
            context.IsMuted = true;
        }

        internal void RaiseRoom(Room room)
        {
            isRejoining = false;
            context.Raise(OnRoom, room);
        }

        internal void RaiseLeft(Room room, string reason) => context.Raise(OnLeft, room, reason);

        internal void RaiseMoved(Room room) => context.Raise(OnMoved, room);

        internal void RaiseRefused(Refusal refusal) => context.Raise(OnRefused, refusal);

        internal void RaisePortalRefused(Refusal refusal) => context.Raise(OnPortalRefused, refusal);

        private void Receive(Wire.RoomMessage.Reader message)
        {
            if (message.Room != 0)
            {
                current.OnMessage(message);
                return;
            }
            Value value = context.Values.Read(message.Value);
            context.Raise(OnMessage, context.Texts.Of(message.NameUtf8), value);
            context.Tables.Release(ref value);
        }

        // The tables of an answer never go back to the pool, so the game can keep them.
        private void Receive(uint request, Wire.Answer.Reader answer)
        {
            if (answer.RefusalUtf8.Count > 0)
            {
                Refuse(answer.Input == 0 ? request : 0, answer.Input, answer.RefusalUtf8);
                return;
            }
            Value value = context.Values.Read(answer.Value);
            if (answer.Input == 0) calls.Take(request)?.Resolve(null, value);
            else current.OnAnswer(answer.Input, value);
        }

        private void Refuse(uint request, uint input, ArraySegment<byte> reason)
        {
            Refusal refusal = context.RefusalOf(context.Texts.Of(reason));
            if (request == 0) current.OnRefusal(input, refusal);
            else (requests.Take(request) ?? calls.Take(request))?.Reject(refusal);
        }

        private void Receive(uint request, RoomList rooms) => requests.Take(request)?.Resolve(rooms);

        private void Receive(uint request, Wire.Left.Reader left)
        {
            current.FlushLastEvents();
            current.Drop(new Refusal(left.Reason));
            isRejoining = false;
            requests.Take(request)?.Resolve();
        }

        private void Receive(Reward reward)
        {
            Profile = reward.Profile;
            context.Raise(OnReward, reward);
        }

        private void Receive(Settlement settlement)
        {
            // A resume between a settlement and its `left` brings the settlement again, so repeats are dropped.
            if (settlement.Room == lastSettledRoom) return;
            lastSettledRoom = settlement.Room;
            current.FlushLastEvents();
            context.Raise(OnSettlement, settlement);
        }
    }
}
