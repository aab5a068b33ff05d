using System;
using System.Collections.Generic;
using System.Text;

namespace Troupe
{
    /// <summary>Returns the same string for the same short text, so that repeated names are not allocated again.</summary>
    internal sealed class TextCache
    {
        private const int Capacity = 1 << 14;
        private const int MaxTextBytes = 128;

        private readonly Dictionary<ArraySegment<byte>, string> texts = new Dictionary<ArraySegment<byte>, string>(new SameBytes());

        public string Of(ArraySegment<byte> utf8)
        {
            bool isShort = utf8.Count <= MaxTextBytes;
            if (isShort && texts.TryGetValue(utf8, out string known)) return known;
            string text = Encoding.UTF8.GetString(utf8.Array, utf8.Offset, utf8.Count);
            if (texts.Count == Capacity) texts.Clear();
            if (isShort) texts[new ArraySegment<byte>(utf8.ToArray())] = text;
            return text;
        }

        private sealed class SameBytes : IEqualityComparer<ArraySegment<byte>>
        {
            public bool Equals(ArraySegment<byte> x, ArraySegment<byte> y)
            {
                if (x.Count != y.Count) return false;
                for (int at = 0; at < x.Count; ++at)
                {
                    if (x.Array[x.Offset + at] != y.Array[y.Offset + at]) return false;
                }
                return true;
            }

            public int GetHashCode(ArraySegment<byte> obj)
            {
                int hash = 0;
                for (int at = 0; at < obj.Count; ++at) hash = unchecked(hash * 16777619) ^ obj.Array[obj.Offset + at];
                return hash;
            }
        }
    }
}
