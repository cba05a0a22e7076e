#nullable enable
using System;

namespace Tickhold
{
    /// <summary>A position in units, which are 256ths of a cell, or a velocity in units a second.</summary>
    public readonly struct Point : IEquatable<Point>
    {
        public const int UnitsPerCell = 256;

        public Point(int x, int y) => (X, Y) = (x, y);

        public int X { get; }

        /// <summary>It grows downwards.</summary>
        public int Y { get; }

        /// <summary>The cell that this position lies in. A shift rounds down left of the map too.</summary>
        public (int X, int Y) Cell => (X >> 8, Y >> 8);

        public static bool operator ==(Point a, Point b) => a.Equals(b);

        public static bool operator !=(Point a, Point b) => !a.Equals(b);

        /// <summary>Where this position is after a time at a velocity, rounded as the server rounds.</summary>
        public Point After(Point velocity, long ms) =>
            new Point(X + (int)(velocity.X * ms / 1000), Y + (int)(velocity.Y * ms / 1000));

        public bool Equals(Point other) => X == other.X && Y == other.Y;

        public override bool Equals(object? other) => other is Point point && Equals(point);

        public override int GetHashCode() => HashCode.Combine(X, Y);

        public override string ToString() => $"({X}, {Y})";
    }
}
