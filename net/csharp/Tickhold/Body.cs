#nullable enable
using System;

namespace Tickhold
{
    /// <summary>
    /// Moves as the server moves a character that steers. A copy goes on by itself. docs/protocol.md has the rules.
    /// </summary>
    public struct Body
    {
        /// <summary>The longest that the server moves anyone without looking for walls.</summary>
        public const int SliceMs = 25;

        private readonly Func<int, int, bool> isFree;
        private Point heading, origin;
        private long elapsed;

        /// <summary>It keeps the velocity until it is steered, or meets a cell that is not free.</summary>
        public Body(Func<int, int, bool> isFree, Point position, Point velocity)
        {
            this.isFree = isFree;
            Position = origin = position;
            Velocity = heading = velocity;
            elapsed = 0;
        }

        public Point Position { get; private set; }

        public Point Velocity { get; private set; }

        /// <summary>Does what a steer command does to a character with a speed.</summary>
        public void Steer(Point direction, int speed)
        {
            double x = direction.X, y = direction.Y, length = Math.Sqrt(x * x + y * y);
            heading = length == 0 ? default : new Point((int)(x * speed / length), (int)(y * speed / length));
            ChooseVelocity();
        }

        public void Advance(long ms)
        {
            for (; ms > 0 && Velocity != default; ms -= SliceMs)
            {
                elapsed += Math.Min(ms, SliceMs);
                Point next = origin.After(Velocity, elapsed);
                bool free = CanStep(next);
                if (free) Position = next;
                if (!free || Velocity != heading) ChooseVelocity();
            }
        }

        /// <summary>Follows the heading, or slides along the wall that is in its way, or stops.</summary>
        private void ChooseVelocity()
        {
            Point first = new Point(heading.X, 0), second = new Point(0, heading.Y);
            if (Math.Abs(heading.Y) > Math.Abs(heading.X)) (first, second) = (second, first);
            Point chosen = CanGo(heading) ? heading : CanGo(first) ? first : CanGo(second) ? second : default;
            if (chosen == default) heading = default;
            if (chosen != Velocity) (Velocity, origin, elapsed) = (chosen, Position, 0);
        }

        private bool CanGo(Point velocity)
        {
            Point ahead = Position.After(velocity, SliceMs);
            return velocity != default &&
                   CanStep(new Point(ahead.X + Math.Sign(velocity.X), ahead.Y + Math.Sign(velocity.Y)));
        }

        private bool CanStep(Point to)
        {
            var (a, b) = (Position.Cell, to.Cell);
            bool diagonal = a.X != b.X && a.Y != b.Y;
            return a == b || isFree(b.X, b.Y) && (!diagonal || isFree(a.X, b.Y) && isFree(b.X, a.Y));
        }
    }
}
