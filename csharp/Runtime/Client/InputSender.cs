using System;
using Troupe.Capnp;

namespace Troupe
{
    /// <summary>
    /// Sends the player's inputs for one room. If the player has left the room or only watches it, there is no outbox,
    /// and inputs are refused.
    /// </summary>
    internal sealed class InputSender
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

        public InputSender(Context context, ulong room, Connection connection = null, Outbox outbox = null, Action<Refusal> report = null)
        {
            this.context = context;
            this.room = room;
            this.connection = connection;
            this.outbox = outbox;
            this.report = report;
        }

        public bool IsInRoom => outbox != null;

        public double LatencyMs => connection?.LatencyMs ?? 0;

        public double UnansweredMs => outbox?.UnansweredMs ?? 0;

        /// <summary>The sequence number of the next input, or 0 if the player is not in the room.</summary>
        public uint NextNumber => outbox?.NextNumber ?? 0;

        public void Leave() => outbox = null;

        /// <summary>Begins to write an input. Call <see cref="Submit"/> to send it.</summary>
        public Wire.Input.Builder Compose() =>
            Wire.ClientMessage.Init(builder.Begin()).InitInput().SetNumber(NextNumber).SetRoom(room);

        /// <summary>Queues the input. The receipt is done at once only if the input will not be sent.</summary>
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

            // A game need not await a send, so a local refusal is also reported as an event.
            if (receipt.IsDone) report(receipt.Refusal);
            return receipt;
        }

        /// <summary>
        /// Decodes the pending messages from their inputs, because the game may have changed the tables that it sent.
        /// </summary>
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
