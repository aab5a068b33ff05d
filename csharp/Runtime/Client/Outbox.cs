using System;
using System.Collections.Generic;

namespace Troupe
{
    /// <summary>An input that may have to be sent again. These objects and their buffers are pooled.</summary>
    internal sealed class KeptInput
    {
        private byte[] bytes = new byte[256];

        public uint Number { get; private set; }
        public Receipt Receipt { get; private set; }
        public ArraySegment<byte> Framed { get; private set; }
        public bool IsChat { get; set; }
        public double AddedAt { get; set; }

        /// <summary>The message's name, or null unless the input is a message for the script.</summary>
        public string MessageName { get; set; }

        /// <summary>The room's epoch when the input was first sent, or null until then.</summary>
        public uint? FirstEpoch { get; set; }

        public bool IsRefused { get; set; }

        public void Reset(uint number, Receipt receipt, ArraySegment<byte> framed)
        {
            if (framed.Count > bytes.Length) bytes = new byte[2 * framed.Count];
            Buffer.BlockCopy(framed.Array, framed.Offset, bytes, 0, framed.Count);
            Framed = new ArraySegment<byte>(bytes, 0, framed.Count);
            Number = number;
            Receipt = receipt;
            FirstEpoch = null;
            IsRefused = false;
        }
    }

    /// <summary>What happens to the inputs that a room does not have after a `joined`.</summary>
    internal sealed class Recovery
    {
        /// <summary>These were acknowledged, but a crash undid them. They are sent again.</summary>
        public List<uint> Repeated { get; } = new List<uint>();

        /// <summary>These must not be sent again, because the room fell back to an older checkpoint.</summary>
        public List<uint> Cancelled { get; } = new List<uint>();

        /// <summary>How many of the cancelled inputs had no result before.</summary>
        public int FirstResults { get; set; }
    }

    /// <summary>
    /// The inputs of one visit to a room. It keeps each input until the room acknowledges it, and then keeps a history,
    /// because a crash can undo acknowledged inputs. It sends no faster than a gateway allows.
    /// </summary>
    internal sealed class Outbox
    {
        // A gateway disconnects a client that has 1,024 unacknowledged inputs.
        private const int MaxInFlight = 200, Capacity = 512;

        // How many acknowledged inputs are kept. That is over 3 s of inputs at the highest rate.
        private const int MaxHistory = 256;

        private readonly Context context;
        private readonly Connection connection;
        private readonly RateLimiter rateLimiter;
        private readonly List<KeptInput> history = new List<KeptInput>(MaxHistory + 1);
        private readonly List<KeptInput> unacknowledged = new List<KeptInput>(Capacity);
        private readonly Stack<KeptInput> spare = new Stack<KeptInput>(MaxHistory + Capacity);
        private int inFlight;
        private uint highestAcknowledged;

        // Inputs up to this sequence number have had their result, so another one is a repeat.
        private uint reportedThrough;

        // The room's epoch while inputs may be sent, and otherwise null.
        private uint? openEpoch;

        public Outbox(Context context, Connection connection, RateLimiter rateLimiter)
        {
            this.context = context;
            this.connection = connection;
            this.rateLimiter = rateLimiter;
            while (spare.Count < MaxHistory + 64) spare.Push(new KeptInput());
        }

        public uint NextNumber { get; private set; } = 1;

        /// <summary>The unacknowledged inputs, oldest first.</summary>
        public IReadOnlyList<KeptInput> Waiting => unacknowledged;

        public double UnansweredMs => unacknowledged.Find(input => !input.IsRefused) is KeptInput oldest ? context.NowMs - oldest.AddedAt : 0;

        /// <summary>
        /// Queues an input that has the <see cref="NextNumber"/>. Returns null, or why it will not be sent.
        /// </summary>
        public Refusal Add(ArraySegment<byte> framed, Receipt receipt, bool isChat, string messageName)
        {
            if (unacknowledged.Count >= Capacity) return context.RefusalOf("tooManyInputs");
            if (!connection.Fits(framed)) return Refusal.TooLarge(connection.MaxMessageBytes);
            KeptInput input = spare.Count > 0 ? spare.Pop() : new KeptInput();
            input.Reset(NextNumber++, receipt, framed);
            input.IsChat = isChat;
            input.AddedAt = context.NowMs;
            input.MessageName = messageName;
            unacknowledged.Add(input);
            SendDue();
            return null;
        }

        /// <summary>Starts to send inputs, to a room in this epoch.</summary>
        public void Open(uint epoch)
        {
            openEpoch = epoch;
            SendDue();
        }

        /// <summary>Stops sending until <see cref="Open"/> is called.</summary>
        public void Hold() => openEpoch = null;

        /// <summary>The inputs in flight were lost with the connection, so they count as unsent again.</summary>
        public void LoseConnection()
        {
            Hold();
            inFlight = 0;
        }

        /// <summary>Rejects and forgets all inputs, because the visit is over.</summary>
        public void Clear(Refusal cause)
        {
            LoseConnection();
            highestAcknowledged = 0;
            foreach (KeptInput input in unacknowledged) input.Receipt.Reject(cause);
            while (unacknowledged.Count > 0) spare.Push(TakeAt(unacknowledged, unacknowledged.Count - 1));
            while (history.Count > 0) spare.Push(TakeAt(history, history.Count - 1));
        }

        /// <summary>Rejects an input's receipt. Returns false if the input has had a result already.</summary>
        public bool Refuse(uint number, Refusal refusal)
        {
            if (number <= reportedThrough) return false;
            KeptInput input = Find(unacknowledged, number) ?? Find(history, number);
            if (input == null) return true;
            if (input.IsRefused) return false;
            input.IsRefused = true;
            input.Receipt.Reject(refusal);
            return true;
        }

        public void Answer(uint number, Value answer) => Find(unacknowledged, number)?.Receipt.Resolve(answer);

        public void Acknowledge(uint number)
        {
            while (unacknowledged.Count > 0 && unacknowledged[0].Number <= number)
            {
                KeptInput input = TakeAt(unacknowledged, 0);
                inFlight = Math.Max(0, inFlight - 1);
                highestAcknowledged = Math.Max(highestAcknowledged, input.Number);
                input.Receipt.Resolve();
                if (input.IsChat) spare.Push(input);
                else history.Add(input);
                if (history.Count > MaxHistory) spare.Push(TakeAt(history, 0));
            }
        }

        /// <summary>
        /// Handles the `ack` that follows `joined`. After a crash, it can be lower than an earlier `ack`. Call this
        /// between <see cref="Hold"/> and <see cref="Open"/>.
        /// </summary>
        public Recovery Recover(uint acknowledged, uint rewoundEpoch)
        {
            // The room took these while the client could not hear it, so a refusal may have been lost.
            foreach (KeptInput input in unacknowledged)
            {
                if (input.Number <= acknowledged) input.Receipt.Reject(context.RefusalOf("answerLost"));
            }
            Acknowledge(acknowledged);
            if (acknowledged < highestAcknowledged)
            {
                reportedThrough = Math.Max(reportedThrough, highestAcknowledged);
                unacknowledged.InsertRange(0, history.FindAll(input => input.Number > acknowledged));
                history.RemoveAll(input => input.Number > acknowledged);
                inFlight = 0;
            }

            var recovery = new Recovery();
            foreach (KeptInput input in unacknowledged.FindAll(input => input.FirstEpoch < rewoundEpoch))
            {
                if (!input.IsRefused && input.Number > reportedThrough) ++recovery.FirstResults;
                reportedThrough = Math.Max(reportedThrough, input.Number);
                input.Receipt.Reject(context.RefusalOf("rewound"));
                recovery.Cancelled.Add(input.Number);
                Drop(input);
            }
            // Another gateway might pass on a chat line that the player has seen refused.
            unacknowledged.FindAll(input => input.IsChat && input.IsRefused).ForEach(Drop);
            foreach (KeptInput input in unacknowledged)
            {
                if (input.Number <= highestAcknowledged) recovery.Repeated.Add(input.Number);
            }
            return recovery;
        }

        /// <summary>Sends the waiting inputs, as far as the limits allow.</summary>
        public void SendDue()
        {
            while (openEpoch != null && inFlight < Math.Min(unacknowledged.Count, MaxInFlight))
            {
                KeptInput input = unacknowledged[inFlight];
                if (!rateLimiter.TryTake(context.NowMs, input.Framed.Count, input.MessageName != null)) return;
                ++inFlight;
                input.FirstEpoch = input.FirstEpoch ?? openEpoch;
                connection.Send(input.Framed);
            }
        }

        private void Drop(KeptInput input)
        {
            unacknowledged.Remove(input);
            spare.Push(input);
            inFlight = 0;
        }

        private static KeptInput TakeAt(List<KeptInput> inputs, int index)
        {
            KeptInput input = inputs[index];
            inputs.RemoveAt(index);
            return input;
        }

        private static KeptInput Find(List<KeptInput> inputs, uint number)
        {
            foreach (KeptInput input in inputs)
            {
                if (input.Number == number) return input;
            }
            return null;
        }
    }
}
