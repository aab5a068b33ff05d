using System;
using System.Collections.Generic;

namespace Troupe
{
    /// <summary>
    /// <paramref name="keys"/> are the keys that the wildcards matched. The list is valid only during the call.
    /// </summary>
    public delegate void PathListener(Value value, ReadOnlyList<Key> keys);

    /// <summary>
    /// A table counts as changed when anything inside it has. <paramref name="previous"/> is valid only during the
    /// call.
    /// </summary>
    public delegate void PathChangeListener(Value value, Value previous, ReadOnlyList<Key> keys);

    /// <summary>
    /// A path in the state: keys separated by dots, or <c>new StatePath("ships", name)</c> if a key may contain a dot.
    /// <c>*</c> matches any key.
    /// </summary>
    public sealed class StatePath
    {
        public StatePath(params Key[] keys) => Keys = (Key[])keys.Clone();

        internal Key[] Keys { get; }

        public static implicit operator StatePath(string dotted) =>
            dotted.Length == 0 ? new StatePath() : new StatePath(Array.ConvertAll(dotted.Split('.'), key => new Key(key)));
    }

    /// <summary>Compares a table with a copy of it from the last change, along each listener's path.</summary>
    internal sealed class PathListeners
    {
        private static readonly Key Wildcard = "*";

        private readonly Context context;
        private readonly List<Watcher> watchers = new List<Watcher>();

        // A copy of the table as the listeners last saw it. It is kept only while there are listeners.
        private Value reported;
        private bool isUpdating;

        public PathListeners(Context context) => this.context = context;

        public IDisposable Add(Value table, StatePath path, PathListener added, PathChangeListener changed, PathListener removed)
        {
            if (watchers.Count == 0) context.Tables.Assign(ref reported, table);
            var watcher = new Watcher(context, path.Keys, added, changed, removed);
            watchers.Add(watcher);

            // In the middle of a tick, the other listeners have not seen the table's changes yet. The new one starts
            // from the same version, and gets those changes with them.
            watcher.Compare(Value.Nil, isUpdating || reported == table ? table : reported, 0);
            return watcher;
        }

        public void Update(Value table)
        {
            watchers.RemoveAll(watcher => watcher.IsStopped);
            if (watchers.Count == 0) return;
            isUpdating = true;
            for (int index = 0, count = watchers.Count; index < count; ++index) watchers[index].Compare(reported, table, 0);
            isUpdating = false;
            context.Tables.Assign(ref reported, table);
        }

        private sealed class Watcher : IDisposable
        {
            private readonly Context context;
            private readonly Key[] path;
            private readonly PathListener added, removed;
            private readonly PathChangeListener changed;
            private readonly ReadOnlyList<Key> keys = new ReadOnlyList<Key>();

            public Watcher(Context context, Key[] path, PathListener added, PathChangeListener changed, PathListener removed)
            {
                this.context = context;
                this.path = path;
                this.added = added;
                this.changed = changed;
                this.removed = removed;
            }

            public bool IsStopped { get; private set; }

            public void Dispose() => IsStopped = true;

            public void Compare(Value previous, Value value, int depth)
            {
                if (IsStopped) return;
                if (depth == path.Length)
                {
                    if (previous != value) context.Raise((watcher, from, to) => watcher.Report(from, to), this, previous, value);
                    return;
                }
                if (previous.IsTable && value.IsTable && previous.Table.HasStampOf(value.Table)) return;
                if (path[depth] != Wildcard)
                {
                    Compare(previous[path[depth]], value[path[depth]], depth + 1);
                    return;
                }
                foreach (KeyValuePair<Key, Value> old in previous) CompareEntry(old.Key, old.Value, value[old.Key], depth);
                foreach (KeyValuePair<Key, Value> entry in value)
                {
                    if (previous[entry.Key].IsNil) CompareEntry(entry.Key, Value.Nil, entry.Value, depth);
                }
            }

            private void CompareEntry(Key key, Value previous, Value value, int depth)
            {
                keys.Items.Add(key);
                Compare(previous, value, depth + 1);
                keys.Items.RemoveAt(keys.Count - 1);
            }

            private void Report(Value previous, Value value)
            {
                if (previous.IsNil) added?.Invoke(value, keys);
                else if (value.IsNil) removed?.Invoke(previous, keys);
                else changed?.Invoke(value, previous, keys);
            }
        }
    }
}
