using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Runtime.CompilerServices;
using System.Runtime.ExceptionServices;

namespace Troupe
{
    /// <summary>
    /// What the parts of one client share: the clock, the calls to the game's listeners, and pools of objects.
    /// </summary>
    internal sealed class Context
    {
        private const int MaxRefusals = 256, MaxListenerLists = 256;

        private readonly Dictionary<string, Refusal> refusals = new Dictionary<string, Refusal>();

        // Getting an event's list of listeners allocates, so the lists are cached until the listeners change.
        private readonly Dictionary<Delegate, Delegate[]> listenerLists = new Dictionary<Delegate, Delegate[]>(new SameObject());
        private readonly Func<double> clock;
        private ExceptionDispatchInfo firstError;

        public Context(Func<double> clock = null)
        {
            this.clock = clock ?? (() => Stopwatch.GetTimestamp() * 1000.0 / Stopwatch.Frequency);
            Values = new ValueReader(Tables, Texts);
            Receipts = new Receipts(Waiters);
        }

        public double NowMs => clock();
        public TablePool Tables { get; } = new TablePool();
        public TextCache Texts { get; } = new TextCache();
        public ValueReader Values { get; }
        public Waiters Waiters { get; } = new Waiters();
        public Receipts Receipts { get; }

        /// <summary>No listener is called while it is set.</summary>
        public bool IsMuted { get; set; }

        /// <summary>Refused inputs are normal, so one object is shared for each reason, to avoid garbage.</summary>
        public Refusal RefusalOf(string reason)
        {
            if (refusals.TryGetValue(reason, out Refusal known)) return known;
            if (refusals.Count == MaxRefusals) refusals.Clear();
            return refusals[reason] = new Refusal(reason);
        }

        // A listener's exception is kept until `ThrowListenerError`. So it cannot leave a frame half applied, or hide
        // the event from the other listeners.
        public void Raise(Action listeners)
        {
            foreach (Action listener in ListenersOf(listeners))
            {
                try
                {
                    listener();
                }
                catch (Exception error)
                {
                    RememberError(error);
                }
            }
        }

        public void Raise<T>(Action<T> listeners, T value)
        {
            foreach (Action<T> listener in ListenersOf(listeners))
            {
                try
                {
                    listener(value);
                }
                catch (Exception error)
                {
                    RememberError(error);
                }
            }
        }

        public void Raise<T1, T2>(Action<T1, T2> listeners, T1 first, T2 second)
        {
            foreach (Action<T1, T2> listener in ListenersOf(listeners))
            {
                try
                {
                    listener(first, second);
                }
                catch (Exception error)
                {
                    RememberError(error);
                }
            }
        }

        public void Raise<T1, T2, T3>(Action<T1, T2, T3> listeners, T1 first, T2 second, T3 third)
        {
            foreach (Action<T1, T2, T3> listener in ListenersOf(listeners))
            {
                try
                {
                    listener(first, second, third);
                }
                catch (Exception error)
                {
                    RememberError(error);
                }
            }
        }

        /// <summary>Drops the cached listeners, so that the game's objects behind them can be collected.</summary>
        public void ForgetListeners() => listenerLists.Clear();

        public void ThrowListenerError()
        {
            ExceptionDispatchInfo error = firstError;
            firstError = null;
            error?.Throw();
        }

        private void RememberError(Exception error) => firstError = firstError ?? ExceptionDispatchInfo.Capture(error);

        private Delegate[] ListenersOf(Delegate listeners)
        {
            if (listeners == null || IsMuted) return Array.Empty<Delegate>();
            if (listenerLists.TryGetValue(listeners, out Delegate[] known)) return known;
            if (listenerLists.Count == MaxListenerLists) listenerLists.Clear();
            return listenerLists[listeners] = listeners.GetInvocationList();
        }

        private sealed class SameObject : IEqualityComparer<Delegate>
        {
            public bool Equals(Delegate x, Delegate y) => ReferenceEquals(x, y);
            public int GetHashCode(Delegate obj) => RuntimeHelpers.GetHashCode(obj);
        }
    }
}
