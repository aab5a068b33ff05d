using System;
using System.Collections.Generic;
using System.IO;

namespace Troupe
{
    /// <summary>
    /// Reads the values and patches of docs/reference/script-protocol.md. It throws
    /// <see cref="InvalidDataException"/> if they are malformed.
    /// </summary>
    internal sealed class ValueReader
    {
        private const int ListOfOne = 0x91, ListOfTwo = 0x92;

        // A node's values are at most 32 deep, and a patch can wrap each level once.
        private const int MaxDepth = 80;

        private readonly TablePool tables;
        private readonly TextCache texts;
        private List<Key> names;
        private byte[] bytes;
        private int at, end;

        public ValueReader(TablePool tables, TextCache texts)
        {
            this.tables = tables;
            this.texts = texts;
        }

        /// <summary>Decodes a value. No bytes give nil. Negative keys are looked up in the short names.</summary>
        public Value Read(ArraySegment<byte> from, List<Key> shortNames = null)
        {
            Begin(from, shortNames);
            return from.Count == 0 ? Value.Nil : ReadValue(Byte(), 0);
        }

        /// <summary>Changes the table in place.</summary>
        public void Patch(ref Value table, ArraySegment<byte> patch, List<Key> shortNames)
        {
            Begin(patch, shortNames);
            if (patch.Count > 0) Change(ref table, 0);
        }

        private static int Deeper(int depth) => depth < MaxDepth ? depth + 1 : throw new InvalidDataException("a value is too deep");

        private static Table Changing(Value value)
        {
            Table table = value.Table ?? throw new InvalidDataException("a patch changes a table that is not there");
            table.MarkChanged();
            return table;
        }

        private void Begin(ArraySegment<byte> from, List<Key> shortNames)
        {
            names = shortNames;
            bytes = from.Array;
            at = from.Offset;
            end = at + from.Count;
        }

        private void Change(ref Value target, int depth)
        {
            int type = Byte();
            if (type == ListOfTwo)
            {
                Change(ref target, Deeper(depth));
                ApplyColumns(Changing(target), depth);
            }
            else if (IsMap(type))
            {
                Table table = Changing(target);
                for (long left = SizeOfMap(type); left > 0; --left) ChangeEntry(table, ReadKey(), Deeper(depth));
            }
            else
            {
                tables.Replace(ref target, ReadValue(type == ListOfOne ? Byte() : type, depth));
            }
        }

        private void ChangeEntry(Table table, Key key, int depth)
        {
            int place = table.Find(key);
            if (at < end && bytes[at] == 0xc0)
            {
                ++at;
                if (place >= 0) Remove(table, place);
                return;
            }
            if (place < 0 && !table.CanAdd(key)) throw new InvalidDataException("a patch leaves a gap in a list");
            Change(ref table.ValueAt(place < 0 ? table.Append(key) : place), depth);
        }

        private void Remove(Table table, int place)
        {
            tables.Release(ref table.ValueAt(place));
            if (table.IsList) tables.Truncate(table, place);
            else table.RemoveAt(place);
        }

        private void ApplyColumns(Table table, int depth)
        {
            for (long columns = SizeOfMap(Byte()); columns > 0; --columns)
            {
                Key field = ReadKey();
                for (long cells = SizeOfMap(Byte()); cells > 0; --cells)
                {
                    ChangeEntry(Changing(table[ReadKey()]), field, Deeper(depth));
                }
            }
        }

        private Value ReadValue(int type, int depth)
        {
            if (IsInteger(type)) return ReadInteger(type);
            if (IsText(type)) return ReadText(type);
            if (IsMap(type)) return ReadMap(SizeOfMap(type), Deeper(depth));
            if (type < 0xa0) return ReadList(type - 0x90, Deeper(depth));
            if (type == 0xc0) return Value.Nil;
            if (type == 0xc2 || type == 0xc3) return type == 0xc3;
            if (type == 0xca) return (double)BitConverter.Int32BitsToSingle((int)BigEndian(4));
            if (type == 0xcb) return BitConverter.Int64BitsToDouble(BigEndian(8));
            if (type == 0xdc || type == 0xdd) return ReadList(BigEndian(2 << (type - 0xdc)), Deeper(depth));
            throw new InvalidDataException($"a value has the MessagePack type 0x{type:x}");
        }

        private static bool IsInteger(int type) => type < 0x80 || type >= 0xe0 || (type >= 0xcc && type <= 0xd3);
        private static bool IsText(int type) => (type >= 0xa0 && type < 0xc0) || (type >= 0xd9 && type <= 0xdb);
        private static bool IsMap(int type) => (type >= 0x80 && type < 0x90) || type == 0xde || type == 0xdf;

        private long SizeOfMap(int type)
        {
            if (!IsMap(type)) throw new InvalidDataException("a patch with columns lacks a map");
            return type < 0x90 ? type - 0x80 : BigEndian(2 << (type - 0xde));
        }

        private long ReadInteger(int type)
        {
            if (type < 0x80 || type >= 0xe0) return (sbyte)type;
            int size = 1 << (type & 3), unused = 64 - 8 * size;
            return type < 0xd0 ? BigEndian(size) : BigEndian(size) << unused >> unused;
        }

        private string ReadText(int type)
        {
            long size = type < 0xc0 ? type - 0xa0 : BigEndian(1 << (type - 0xd9));
            return texts.Of(new ArraySegment<byte>(bytes, Skip(size), (int)size));
        }

        private Table ReadMap(long size, int depth)
        {
            Table map = tables.Take(false);
            for (; size > 0; --size)
            {
                Key key = ReadKey();
                map[key] = ReadValue(Byte(), depth);
            }
            return map;
        }

        private Table ReadList(long size, int depth)
        {
            Table list = tables.Take(true);
            while (list.Count < size) list[list.Count + 1] = ReadValue(Byte(), depth);
            return list;
        }

        private Key ReadKey()
        {
            int type = Byte();
            if (IsText(type)) return ReadText(type);
            if (!IsInteger(type)) throw new InvalidDataException("a key is no string or integer");
            long key = ReadInteger(type);
            if (key >= 0 || names == null) return key;
            return ~key < names.Count ? names[(int)~key] : throw new InvalidDataException($"there is no short name {key}");
        }

        private int Byte() => bytes[Skip(1)];

        private long BigEndian(int size)
        {
            long number = 0;
            for (int next = Skip(size); next < at; ++next) number = number << 8 | bytes[next];
            return number;
        }

        /// <summary>Advances by this many bytes, and returns the position before.</summary>
        private int Skip(long size)
        {
            if (size > end - at) throw new InvalidDataException("a value is cut short");
            at += (int)size;
            return at - (int)size;
        }
    }
}
