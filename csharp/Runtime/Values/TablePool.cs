using System.Collections.Generic;

namespace Troupe
{
    /// <summary>A pool of tables, so that entries of a room's state can come and go without garbage.</summary>
    internal sealed class TablePool
    {
        private const int MaxSpare = 1 << 16;

        private readonly Stack<Table> spare = new Stack<Table>();

        public Table Take(bool isList)
        {
            Table table = spare.Count > 0 ? spare.Pop() : new Table();
            table.IsList = isList;
            table.MarkChanged();
            return table;
        }

        /// <summary>Sets the value to nil, and returns its tables to the pool. Reading them afterwards throws.</summary>
        public void Release(ref Value value)
        {
            Table table = value.Table;
            value = Value.Nil;
            if (table == null) return;
            Truncate(table, 0);
            ++table.Generation;
            if (spare.Count < MaxSpare) spare.Push(table);
        }

        public void Truncate(Table table, int count)
        {
            for (int index = count; index < table.Count; ++index) Release(ref table.ValueAt(index));
            table.Truncate(count);
        }

        /// <summary>
        /// Makes the target a deep copy of the source. A table whose key remains is still the same object.
        /// </summary>
        public void Assign(ref Value target, Value source)
        {
            Table from = source.Table;
            if (from == null)
            {
                Release(ref target);
                target = source;
                return;
            }
            if (!target.IsTable) target = Take(from.IsList);
            Table to = target.Table;
            if (to.HasStampOf(from)) return;

            to.IsList &= from.IsList;
            for (int index = 0; index < from.Count; ++index)
            {
                Key key = from.KeyAt(index);
                int found = to.Find(key, index);
                if (found != index) to.Swap(index, found < 0 ? to.Append(key) : found);
                Assign(ref to.ValueAt(index), from.ValueAt(index));
            }
            Truncate(to, from.Count);
            to.IsList = from.IsList;
            to.Stamp = from.Stamp;
        }

        /// <summary>Like <see cref="Assign"/>, but it consumes the source.</summary>
        public void Replace(ref Value target, Value source)
        {
            if (target.IsTable && source.IsTable)
            {
                Assign(ref target, source);
                Release(ref source);
                return;
            }
            Release(ref target);
            target = source;
        }
    }
}
