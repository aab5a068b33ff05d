using System;
using System.Collections.Concurrent;
using System.Threading;
using System.Threading.Tasks;

namespace Troupe
{
    /// <summary>A game loop for programs that have none, such as bots, tools and tests.</summary>
    public static class PollLoop
    {
        private const int PauseMs = 2;

        /// <summary>
        /// Calls <paramref name="poll"/> on this thread until <paramref name="play"/> has finished, and throws what
        /// either throws. After each await, <paramref name="play"/> continues on this thread.
        /// </summary>
        public static void Run(Action poll, Func<Task> play)
        {
            if (poll == null) throw new ArgumentNullException(nameof(poll));
            if (play == null) throw new ArgumentNullException(nameof(play));
            SynchronizationContext outer = SynchronizationContext.Current;
            var loop = new LoopContext();
            SynchronizationContext.SetSynchronizationContext(loop);
            try
            {
                Task task = play();
                for (; !task.IsCompleted; Thread.Sleep(PauseMs))
                {
                    poll();
                    loop.RunAll();
                }
                task.GetAwaiter().GetResult();
            }
            finally
            {
                SynchronizationContext.SetSynchronizationContext(outer);
            }
        }

        private sealed class LoopContext : SynchronizationContext
        {
            private readonly ConcurrentQueue<Action> queue = new ConcurrentQueue<Action>();

            public override void Post(SendOrPostCallback d, object state) => queue.Enqueue(() => d(state));

            public override SynchronizationContext CreateCopy() => this;

            // Actions that are posted meanwhile wait for the next turn, so `Task.Yield` lets the client poll.
            public void RunAll()
            {
                for (int left = queue.Count; left > 0 && queue.TryDequeue(out Action action); --left) action();
            }
        }
    }
}
