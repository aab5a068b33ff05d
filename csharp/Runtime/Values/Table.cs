using System;
using System.Collections.Generic;
using System.Threading;

namespace Troupe
{
    /// <summary>
    /// A table for a message: <c>new Table { ["x"] = 1 }</c> or <c>Table.List(1, 2)</c>. A send copies
    /// it, so a game can fill and send the same one in every frame without garbage.
    /// </summary>
    public sealed class Table
    {
        private const int MaxLinearSearch = 8;

        private static long lastStamp;

        private Key[] keys = Array.Empty<Key>();
        private Value[] values = Array.Empty<Value>();

        // The index of each key. It is filled when a large map is first searched.
        private Dictionary<Key, int> indexes;
        private bool hasIndexes;

        public int Count { get; private set; }

        /// <summary>A list has the keys 1 to <see cref="Count"/>. Any other table is a map.</summary>
        public bool IsList { get; internal set; }

        /// <summary>Increases each time that the pool takes the table back, which makes old references invalid.</summary>
        internal int Generation { get; set; }

        /// <summary>
        /// Tables with the same stamp are equal, so comparing and copying can skip what has not changed. A game's own
        /// table has the stamp 0, which matches nothing.
        /// </summary>
        internal long Stamp { get; set; }

        /// <summary>An entry. Setting nil removes it from a map. To grow a list, set the key after its last.</summary>
        public Value this[Key key]
        {
            get
            {
                int index = Find(key);
                return index < 0 ? Value.Nil : values[index];
            }
            set
            {
                int index = Find(key);
                if (index < 0 && !CanAdd(key)) throw new ArgumentException($"a list of {Count} cannot have the key {key}");
                if (value.IsNil && !IsList) RemoveAt(index);
                else ValueAt(index < 0 ? Append(key) : index) = value;
            }
        }

        public static Table List(params Value[] items)
        {
            var list = new Table { IsList = true };
            foreach (Value item in items) list[list.Count + 1] = item;
            return list;
        }

        public void Clear() => Truncate(0);

        public override string ToString() => Json.Of(this);

        internal Key KeyAt(int index) => keys[index];

        internal ref Value ValueAt(int index) => ref values[index];

        internal bool CanAdd(Key key) => !IsList || key.Integer == Count + 1;

        internal bool HasStampOf(Table other) => Stamp != 0 && Stamp == other.Stamp;

        internal void MarkChanged() => Stamp = Interlocked.Increment(ref lastStamp);

        /// <summary>Returns the entry's index, or -1. It is quickest if that is <paramref name="guess"/>.</summary>
        internal int Find(Key key, int guess) => guess < Count && keys[guess].Equals(key) ? guess : Find(key);

        internal int Find(Key key)
        {
            if (IsList) return key.Integer >= 1 && key.Integer <= Count ? (int)key.Integer - 1 : -1;
            if (Count > MaxLinearSearch) return Indexes().TryGetValue(key, out int found) ? found : -1;
            for (int index = 0; index < Count; ++index)
            {
                if (keys[index].Equals(key)) return index;
            }
            return -1;
        }

        /// <summary>Adds an entry that holds nil, and returns its index.</summary>
        internal int Append(Key key)
        {
            if (Count == keys.Length)
            {
                Array.Resize(ref keys, Math.Max(4, 2 * Count));
                Array.Resize(ref values, keys.Length);
            }
            keys[Count] = key;
            if (hasIndexes) indexes[key] = Count;
            return Count++;
        }

        internal void Swap(int one, int other)
        {
            Key key = keys[one];
            Value value = values[one];
            Put(one, keys[other], values[other]);
            Put(other, key, value);
        }

        /// <summary>Removes an entry, and moves the last one to its index. It does nothing for -1.</summary>
        internal void RemoveAt(int index)
        {
            if (index < 0) return;
            Swap(index, Count - 1);
            Truncate(Count - 1);
        }

        internal void Truncate(int count)
        {
            while (Count > count)
            {
                values[--Count] = Value.Nil;
                if (hasIndexes) indexes.Remove(keys[Count]);
            }
            if (Count == 0) hasIndexes = false;
        }

        internal bool HasSameEntries(Table other)
        {
            if (HasStampOf(other)) return true;
            if (Count != other.Count || IsList != other.IsList) return false;
            for (int index = 0; index < Count; ++index)
            {
                int found = other.Find(keys[index], index);
                if (found < 0 || !values[index].Equals(other.values[found])) return false;
            }
            return true;
        }

        private void Put(int index, Key key, Value value)
        {
            keys[index] = key;
            values[index] = value;
            if (hasIndexes) indexes[key] = index;
        }

        private Dictionary<Key, int> Indexes()
        {
            if (hasIndexes) return indexes;
            indexes = indexes ?? new Dictionary<Key, int>(Key.Comparer);
            for (int index = 0; index < Count; ++index) indexes[keys[index]] = index;
            hasIndexes = true;
            return indexes;
        }
    }
}
