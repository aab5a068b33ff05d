using System.Collections;
using System.Collections.Generic;

namespace Troupe
{
    /// <summary>
    /// A list that the SDK keeps up to date. It is a class and not an interface, so <c>foreach</c> does not allocate.
    /// </summary>
    public sealed class ReadOnlyList<T> : IReadOnlyList<T>
    {
        internal ReadOnlyList()
        {
        }

        public int Count => Items.Count;

        internal List<T> Items { get; } = new List<T>();

        public T this[int index] => Items[index];

        public List<T>.Enumerator GetEnumerator() => Items.GetEnumerator();

        IEnumerator<T> IEnumerable<T>.GetEnumerator() => GetEnumerator();
        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();
    }
}
