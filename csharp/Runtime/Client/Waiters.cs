using System;
using System.Collections.Generic;
using System.Threading;
using System.Threading.Tasks;

namespace Troupe
{
    /// <summary>
    /// The tasks that a game waits for. They end only in <see cref="CompleteDue"/>, so the code that
    /// awaits them runs on the thread that polls, and never in the middle of a message.
    /// </summary>
    internal sealed class Waiters
    {
        private readonly List<IWaiter> waiting = new List<IWaiter>();

        private interface IWaiter
        {
            bool IsDue { get; }

            void Complete();
        }

        /// <summary><paramref name="onCancel"/> runs before the code that awaits a cancelled task.</summary>
        public Task<T> For<T>(Outcome outcome, Func<Outcome, T> read, CancellationToken cancellation, Action onCancel = null)
        {
            ++outcome.Readers;
            Action<bool> onEnd = isCancelled =>
            {
                --outcome.Readers;
                if (isCancelled) onCancel?.Invoke();
            };
            return Until(() => outcome.IsDone, () => ResultOf(outcome, read), onEnd, cancellation);
        }

        /// <summary>
        /// Returns a task that ends when the condition is true. An exception from either function fails it.
        /// </summary>
        public Task<T> Until<T>(Func<bool> isDone, Func<T> read, CancellationToken cancellation) =>
            Until(isDone, read, null, cancellation);

        private Task<T> Until<T>(Func<bool> isDone, Func<T> read, Action<bool> onEnd, CancellationToken cancellation)
        {
            var waiter = new Waiter<T>(isDone, read, onEnd, cancellation);
            if (waiter.IsDue) waiter.Complete();
            else waiting.Add(waiter);
            return waiter.Task;
        }

        public void CompleteDue()
        {
            // The code that runs after one task can end another, for example by closing the client.
            for (bool hasCompleted = true; hasCompleted;)
            {
                hasCompleted = false;
                for (int index = 0; index < waiting.Count; ++index)
                {
                    IWaiter waiter = waiting[index];
                    if (!waiter.IsDue) continue;
                    waiting.RemoveAt(index--);
                    waiter.Complete();
                    hasCompleted = true;
                }
            }
        }

        private static T ResultOf<T>(Outcome outcome, Func<Outcome, T> read) =>
            outcome.Refusal == null ? read(outcome) : throw outcome.Refusal.Copy();

        private sealed class Waiter<T> : IWaiter
        {
            private readonly TaskCompletionSource<T> source = new TaskCompletionSource<T>();
            private readonly Func<bool> isDone;
            private readonly Func<T> read;
            private readonly CancellationToken cancellation;
            private readonly Action<bool> onEnd;
            private Exception failure;

            public Waiter(Func<bool> isDone, Func<T> read, Action<bool> onEnd, CancellationToken cancellation)
            {
                this.isDone = isDone;
                this.read = read;
                this.cancellation = cancellation;
                this.onEnd = onEnd;
            }

            public Task<T> Task => source.Task;

            public bool IsDue
            {
                get
                {
                    try
                    {
                        return cancellation.IsCancellationRequested || isDone();
                    }
                    catch (Exception error)
                    {
                        failure = error;
                        return true;
                    }
                }
            }

            public void Complete()
            {
                bool isCancelled = cancellation.IsCancellationRequested;
                T result = default(T);
                try
                {
                    if (!isCancelled && failure == null) result = read();
                }
                catch (Refusal refusal)
                {
                    failure = refusal;
                }
                onEnd?.Invoke(isCancelled);
                if (isCancelled) source.TrySetCanceled(cancellation);
                else if (failure != null) source.SetException(failure);
                else source.SetResult(result);
            }
        }
    }
}
