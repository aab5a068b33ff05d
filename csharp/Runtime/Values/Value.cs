using System;
using System.Collections;
using System.Collections.Generic;

namespace Troupe
{
    /// <summary>
    /// A script's value: nil, a boolean, a number, a string or a table. Reading what is not there gives
    /// nil, so <c>state["ships"][name]["hp"].AsInt()</c> needs no checks.
    /// </summary>
    /// <remarks>
    /// A table from a room is live. The SDK changes it in place, and reuses it once the script has removed it. Reading
    /// a removed table throws. <see cref="Clone"/> gives a copy that you can keep.
    /// </remarks>
    public readonly struct Value : IEquatable<Value>, IEnumerable<KeyValuePair<Key, Value>>
    {
        private static readonly object BoolTag = new object(), IntegerTag = new object(), FloatTag = new object();

        // Null, a tag, a string or a Table. With a table, the bits are its generation.
        private readonly object content;
        private readonly long bits;

        private Value(object content, long bits)
        {
            this.content = content;
            this.bits = bits;
        }

        public static Value Nil => default(Value);

        public bool IsNil => content == null;
        public bool IsBool => content == BoolTag;
        public bool IsNumber => content == IntegerTag || content == FloatTag;
        public bool IsString => content is string;
        public bool IsTable => content is Table;

        /// <summary>Whether it is a table with the keys 1 to <see cref="Count"/>, in that order.</summary>
        public bool IsList => Table?.IsList ?? false;

        /// <summary>The number of entries in a table, or 0 for any other value.</summary>
        public int Count => Table?.Count ?? 0;

        internal bool IsInteger => content == IntegerTag;

        /// <summary>The table, or null for any other value.</summary>
        internal Table Table
        {
            get
            {
                var table = content as Table;
                if (table == null || table.Generation == bits) return table;
                throw new InvalidOperationException("the room is done with this table; Clone() a value to keep it");
            }
        }

        /// <summary>A table's entry, or nil.</summary>
        public Value this[Key key] => Table?[key] ?? Nil;

        public static implicit operator Value(bool value) => new Value(BoolTag, value ? 1 : 0);
        public static implicit operator Value(long value) => new Value(IntegerTag, value);
        public static implicit operator Value(double value) => new Value(FloatTag, BitConverter.DoubleToInt64Bits(value));
        public static implicit operator Value(string value) => new Value(value, 0);
        public static implicit operator Value(Table value) => new Value(value, value?.Generation ?? 0);
        public static bool operator ==(Value one, Value other) => one.Equals(other);
        public static bool operator !=(Value one, Value other) => !one.Equals(other);

        /// <summary>This and the other conversions give <paramref name="otherwise"/> for another type.</summary>
        public bool AsBool(bool otherwise = false) => IsBool ? bits != 0 : otherwise;

        public double AsDouble(double otherwise = 0) =>
            content == FloatTag ? BitConverter.Int64BitsToDouble(bits) : IsInteger ? bits : otherwise;

        public float AsFloat(float otherwise = 0) => (float)AsDouble(otherwise);

        /// <summary>Drops any fraction. A number outside the range of <c>long</c> gives the nearest limit.</summary>
        public long AsLong(long otherwise = 0)
        {
            if (content != FloatTag) return IsInteger ? bits : otherwise;
            double number = AsDouble();
            return number >= long.MaxValue ? long.MaxValue : (long)Math.Max(number, long.MinValue);
        }

        /// <summary>Like <see cref="AsLong"/>, but for the range of <c>int</c>.</summary>
        public int AsInt(int otherwise = 0) => (int)Math.Max(int.MinValue, Math.Min(AsLong(otherwise), int.MaxValue));

        public string AsString(string otherwise = null) => content as string ?? otherwise;

        /// <summary>A deep copy, which never changes.</summary>
        public Value Clone()
        {
            Value copy = Nil;
            new TablePool().Assign(ref copy, this);
            return copy;
        }

        /// <summary>Compares tables by what is in them, and numbers by their values.</summary>
        public bool Equals(Value other)
        {
            if (IsNumber && other.IsNumber)
            {
                return IsInteger && other.IsInteger ? bits == other.bits : AsDouble().Equals(other.AsDouble());
            }
            if (IsTable) return other.IsTable && Table.HasSameEntries(other.Table);
            return bits == other.bits && Equals(content, other.content);
        }

        public override bool Equals(object obj) => obj is Value other && Equals(other);

        public override int GetHashCode() =>
            IsNumber ? AsDouble().GetHashCode() : IsTable ? Count : content?.GetHashCode() ?? 0;

        /// <summary>The value as JSON, with the keys of each map in order.</summary>
        public override string ToString() => Json.Of(this);

        /// <summary>Enumerates a table's entries. A map has them in no particular order.</summary>
        public Enumerator GetEnumerator() => new Enumerator(this);

        IEnumerator<KeyValuePair<Key, Value>> IEnumerable<KeyValuePair<Key, Value>>.GetEnumerator() => GetEnumerator();
        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

        /// <summary>For <c>foreach</c>, without garbage.</summary>
        public struct Enumerator : IEnumerator<KeyValuePair<Key, Value>>
        {
            private readonly Value table;
            private int next;

            internal Enumerator(Value table) : this() => this.table = table;

            public KeyValuePair<Key, Value> Current { get; private set; }

            object IEnumerator.Current => Current;

            public bool MoveNext()
            {
                Table entries = table.Table;
                if (entries == null || next >= entries.Count) return false;
                Current = new KeyValuePair<Key, Value>(entries.KeyAt(next), entries.ValueAt(next));
                ++next;
                return true;
            }

            void IEnumerator.Reset() => next = 0;

            public void Dispose() { }
        }
    }
}
