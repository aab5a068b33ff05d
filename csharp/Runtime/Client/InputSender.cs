using System;
using Troupe.Capnp;

namespace Troupe
{
    /// <summary>
    /// How a room sends its player's inputs. One that has no outbox, because the player has left or only
    /// watches, refuses them.
    /// </summary>
    internal sealed class Seat
    {
        private readonly Context context;
        private readonly ulong room;
        private readonly Connection connection;
        private readonly Action<Refusal> report;
        private readonly MessageBuilder builder = new MessageBuilder();
        private readonly ValueWriter values = new ValueWriter();
        private readonly Message scratch = new Message();
        private readonly ReadOnlyList<Value> pending = new ReadOnlyList<Value>();
        private Outbox outbox;

        public Seat(Context context, ulong room, Connection connection = null, Outbox outbox = null, Action<Refusal> report = null)
        {
            this.context = context;
            this.room = room;
            this.connection = connection;
            this.outbox = outbox;
            this.report = report;
        }

        public bool IsTaken => outbox != null;

        public double LatencyMs => connection?.LatencyMs ?? 0;

        public double UnansweredMs => outbox?.UnansweredMs ?? 0;

        /// <summary>The number that the next input gets. 0 if there is no seat.</summary>
        public uint NextNumber => outbox?.NextNumber ?? 0;

        public void Leave() => outbox = null;

        /// <summary>Begins an input, which <see cref="Submit"/> ends.</summary>
        public Wire.Input.Builder Compose() =>
            Wire.ClientMessage.Init(builder.Begin()).InitInput().SetNumber(NextNumber).SetRoom(room);

        /// <summary>The receipt is done at once only if the input will not be sent.</summary>
        public Receipt Submit(bool isChat = false, string messageName = null)
        {
            Receipt receipt = context.Receipts.Take();
            Refusal refusal = outbox == null
                ? context.RefusalOf("notInRoom")
                : outbox.Add(builder.Framed, receipt, isChat, messageName);
            return refusal == null ? receipt : receipt.Reject(refusal);
        }

        public Receipt Send(string name, Value message)
        {
            if (outbox == null) return Submit();
            Refusal refusal = values.Write(Compose().InitMessage(), name, message, connection.MaxMessageBytes);
            Receipt receipt = refusal == null ? Submit(messageName: name) : context.Receipts.Take().Reject(refusal);

            // A game need not await its sends, and must still be able to learn of its mistake.
            if (receipt.IsDone) report(receipt.Refusal);
            return receipt;
        }

        /// <summary>Reads the messages back from their inputs, so it does not matter what the game did with its own.</summary>
        public ReadOnlyList<Value> Pending(string name)
        {
            foreach (Value old in pending)
            {
                Value message = old;
                context.Tables.Release(ref message);
            }
            pending.Items.Clear();
            for (int index = 0; outbox != null && index < outbox.Waiting.Count; ++index)
            {
                KeptInput input = outbox.Waiting[index];
                if (input.MessageName == null || input.MessageName != name || input.IsRefused) continue;
                scratch.Load(input.Framed.Slice(Decoder.HeaderBytes));
                pending.Items.Add(context.Values.Read(Wire.ClientMessage.Read(scratch.Root).Input.Message.Value));
            }
            return pending;
        }
    }
}
