using System;

namespace Troupe
{
    /// <summary><see cref="Up"/> is +y and <see cref="Right"/> is +x.</summary>
    public enum Direction { Up, Down, Left, Right }

    /// <summary>A square of a map.</summary>
    public readonly struct Cell : IEquatable<Cell>
    {
        public Cell(int x, int y)
        {
            X = x;
            Y = y;
        }

        public int X { get; }
        public int Y { get; }

        public static bool operator ==(Cell one, Cell other) => one.Equals(other);
        public static bool operator !=(Cell one, Cell other) => !one.Equals(other);

        public Cell Neighbour(Direction direction)
        {
            switch (direction)
            {
                case Direction.Up: return new Cell(X, Y + 1);
                case Direction.Left: return new Cell(X - 1, Y);
                case Direction.Right: return new Cell(X + 1, Y);
                default: return new Cell(X, Y - 1);
            }
        }

        public bool Equals(Cell other) => X == other.X && Y == other.Y;
        public override bool Equals(object obj) => obj is Cell other && Equals(other);
        public override int GetHashCode() => unchecked(X * 65599 + Y);
        public override string ToString() => $"({X}, {Y})";
    }

    /// <summary>A room's walls.</summary>
    public sealed class Terrain
    {
        private readonly byte[] walls;

        internal Terrain(Wire.Terrain.Reader from)
        {
            MinX = from.MinX;
            MinY = from.MinY;
            Width = (int)from.Width;
            Height = (int)from.Height;
            walls = from.Walls.ToArray();
        }

        public int MinX { get; }
        public int MinY { get; }
        public int Width { get; }
        public int Height { get; }

        public bool Contains(Cell cell) =>
            cell.X >= MinX && (long)cell.X - MinX < Width && cell.Y >= MinY && (long)cell.Y - MinY < Height;

        /// <summary>Returns false for a wall, and for a cell outside the map.</summary>
        public bool IsFloor(Cell cell)
        {
            if (!Contains(cell)) return false;
            long index = (long)(cell.Y - MinY) * Width + (cell.X - MinX);
            return index / 8 >= walls.Length || (walls[index / 8] & 1 << (int)(index % 8)) == 0;
        }
    }

    internal static class Directions
    {
        /// <summary>Throws for a number that is no direction, because a node would disconnect the client for it.</summary>
        public static Direction Checked(Direction direction) => direction >= Direction.Up && direction <= Direction.Right
            ? direction
            : throw new ArgumentOutOfRangeException(nameof(direction), $"{direction} is not a direction");

        public static Direction Of(Wire.Direction direction) =>
            direction <= Wire.Direction.Right ? (Direction)direction : Direction.Down;
    }
}
