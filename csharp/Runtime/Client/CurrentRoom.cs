using System;

namespace Troupe
{
    /// <summary>
    /// The room that a client is in. It passes the room's messages to the mirror, and keeps the player's inputs
    /// consistent with them.
    /// </summary>
    internal sealed class CurrentRoom
    {
        private readonly Context context;
        private readonly Client client;
        private readonly Connection connection;
        private readonly Requests requests;
        private readonly Outbox outbox;
        private Room room;
        private bool hasSnapshot;
        private ulong visit;
        private uint rewoundEpoch;

        // True from a `joined` until its `ack`, which tells which inputs the room still needs.
        private bool awaitsAck;

        public CurrentRoom(Context context, Client client, Connection connection, Requests requests, RateLimiter rateLimiter)
        {
            this.context = context;
            this.client = client;
            this.connection = connection;
            this.requests = requests;
            outbox = new Outbox(context, connection, rateLimiter);
        }

        /// <summary>The room's id, or 0 if the player is in none.</summary>
        public ulong Id => room?.Id ?? 0;

        /// <summary>The room, or null until its mirror is ready.</summary>
        public Room Ready => hasSnapshot ? room : null;

        public void OnJoined(uint request, Wire.Joined.Reader joined)
        {
            var info = new RoomInfo(joined.Room);
            if (Id != info.Id) Drop(context.RefusalOf("seatLost"));
            EndTick();
            if (connection.State == ClientState.Ended) return;
            room = room ?? Room.Make(context, info, new InputSender(context, info.Id, connection, outbox, client.RaiseRefused));
            if (joined.Epoch < room.Epoch) return;
            bool hasMoved = hasSnapshot && joined.Epoch > room.Epoch;
            room.Epoch = joined.Epoch;
            room.Node = joined.Node;
            room.TickMs = joined.TickHz > 0 ? 1000.0 / joined.TickHz : Math.Max(1, joined.TickMs);
            if (request != 0) requests.AwaitingSnapshot = request;
            if (joined.Stay != visit)
            {
                // The avatar left this room and entered it again, for example after a portal failed.
                outbox.Clear(context.RefusalOf("seatLost"));
                room.Tracker?.OnNewVisit(context.RefusalOf("seatLost"));
            }
            visit = joined.Stay;
            rewoundEpoch = joined.RewoundEpoch;
            awaitsAck = true;
            outbox.Hold();
            if (hasMoved) client.RaiseMoved(room);
        }

        public void OnRoomData(RoomData data)
        {
            Room target = room;
            if (target == null || target.Id != data.Room || data.Epoch < target.Epoch) return;
            if (data.Tick != target.Tick) EndTick();
            target.Receive(data);
            if (data.Part != RoomPart.Snapshot || target != room) return;
            requests.Take(requests.AwaitingSnapshot)?.Resolve(room);
            if (hasSnapshot) return;
            hasSnapshot = room.Events.IsHeld = true;
            client.RaiseRoom(room);
        }

        public void OnMessage(Wire.RoomMessage.Reader message)
        {
            if (room == null || room.Id != message.Room) return;
            room.Events.AddMessage(context.Texts.Of(message.NameUtf8), context.Values.Read(message.Value));
        }

        public void OnAnswer(uint input, Value answer) => outbox.Answer(input, answer);

        /// <summary>The input sequence number 0 stands for a portal.</summary>
        public void OnRefusal(uint input, Refusal refusal)
        {
            bool isFirstResult = input == 0 || outbox.Refuse(input, refusal);
            room?.Tracker?.OnRefusal(input, refusal);
            if (isFirstResult) client.RaiseRefused(refusal);
            if (input == 0) client.RaisePortalRefused(refusal);
        }

        public void OnAck(uint number)
        {
            if (awaitsAck) Recover(number);
            else outbox.Acknowledge(number);
            room?.Tracker?.OnAck(number);
            EndTick();
        }

        /// <summary>Called when all the bytes that have arrived are read.</summary>
        public void OnRead()
        {
            if (!awaitsAck) room?.Tracker?.OnRead();
            EndTick();
        }

        /// <summary>
        /// Sends what is due. Call it after the code that awaits a join has been able to add its listeners.
        /// </summary>
        public void Update()
        {
            if (room != null && room.Events.IsHeld)
            {
                room.Events.IsHeld = false;
                EndTick();
            }
            room?.Tracker?.Update();
            outbox.SendDue();
        }

        /// <summary>Raises the room's waiting events now, because the player is about to leave it.</summary>
        public void FlushLastEvents() => Ready?.Events.Flush();

        public void LoseConnection()
        {
            awaitsAck = false;
            outbox.LoseConnection();
        }

        public void Drop(Refusal cause)
        {
            Room left = room;
            bool wasReady = hasSnapshot;
            room = null;
            hasSnapshot = awaitsAck = false;
            outbox.Clear(cause);
            requests.Take(requests.AwaitingSnapshot)?.Reject(cause);
            left?.Sender.Leave();
            left?.Tracker?.OnLeft(cause);
            if (wasReady) client.RaiseLeft(left, cause.Reason);
            context.ForgetListeners();
        }

        private void Recover(uint acknowledged)
        {
            awaitsAck = false;
            Recovery recovery = outbox.Recover(acknowledged, rewoundEpoch);
            outbox.Open(room.Epoch);
            room.Tracker?.OnRepeat(recovery.Repeated);
            Refusal rewound = context.RefusalOf("rewound");
            foreach (uint input in recovery.Cancelled) room.Tracker?.OnRefusal(input, rewound);
            for (int count = 0; count < recovery.FirstResults; ++count) client.RaiseRefused(rewound);
        }

        /// <summary>
        /// Raises the tick's events. After a `joined` they wait for the `ack`, because the state and the pending inputs
        /// do not agree until then.
        /// </summary>
        private void EndTick()
        {
            if (hasSnapshot && !awaitsAck && !room.Events.IsHeld) room.Events.Flush();
        }
    }
}
