using System;
using System.Runtime.CompilerServices;
using System.Threading;
using System.Threading.Tasks;

namespace Troupe
{
    /// <summary>
    /// The future result of an input. Await it, look at it in a later frame, or ignore it. Only awaiting it allocates.
    /// The result is kept until the player has made about 500 more inputs. The default value is done and not refused,
    /// so a field of this type needs no initializer.
    /// </summary>
    public readonly struct Receipt
    {
        private readonly Waiters waiters;
        private readonly Outcome outcome;
        private readonly int generation;

        internal Receipt(Waiters waiters, Outcome outcome)
        {
            this.waiters = waiters;
            this.outcome = outcome;
            generation = outcome.Generation;
        }

        /// <summary>Whether the input was carried out or refused.</summary>
        public bool IsDone => !IsKept || outcome.IsDone;

        /// <summary>Null unless the input was refused.</summary>
        public Refusal Refusal => Kept?.Refusal;

        /// <summary>A script's answer to a message. Nil for other inputs, and until it is done.</summary>
        public Value Answer => Kept?.Answer ?? Value.Nil;

        private bool IsKept => outcome != null && outcome.Generation == generation;

        private Outcome Kept => IsKept || outcome == null ? outcome : throw new InvalidOperationException(
            "this input's result is no longer kept; call AsTask() at once to keep it");

        /// <summary>
        /// A task with the <see cref="Answer"/>, which fails with the <see cref="Refusal"/>. Cancelling
        /// ends the wait, and not the input.
        /// </summary>
        public Task<Value> AsTask(CancellationToken cancellation = default(CancellationToken))
        {
            Outcome kept = Kept;
            return kept == null ? Task.FromResult(Value.Nil) : waiters.For(kept, done => done.Answer, cancellation);
        }

        public TaskAwaiter<Value> GetAwaiter() => AsTask().GetAwaiter();

        internal void Resolve(Value answer = default(Value))
        {
            if (IsKept) outcome.Resolve(null, answer);
        }

        internal Receipt Reject(Refusal refusal)
        {
            if (IsKept) outcome.Reject(refusal);
            return this;
        }
    }

    /// <summary>Creates receipts, and reuses their outcome objects in turn.</summary>
    internal sealed class Receipts
    {
        // A move uses two outcomes: one for its step, and one for its input.
        private readonly Outcome[] outcomes = new Outcome[1024];
        private readonly Waiters waiters;
        private int next;

        public Receipts(Waiters waiters)
        {
            this.waiters = waiters;
            for (int index = 0; index < outcomes.Length; ++index)
            {
                outcomes[index] = new Outcome();
                outcomes[index].Resolve();
            }
        }

        public Receipt Take()
        {
            next = (next + 1) % outcomes.Length;
            if (outcomes[next].IsDone && outcomes[next].Readers == 0) outcomes[next].Reset();
            else outcomes[next] = new Outcome();
            return new Receipt(waiters, outcomes[next]);
        }
    }
}
