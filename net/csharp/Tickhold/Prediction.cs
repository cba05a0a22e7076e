#nullable enable
using System;
using System.Collections.Generic;
using System.Numerics;

namespace Tickhold
{
    /// <summary>
    /// Works out where the client's own character is, from the latest view and the steers sent since.
    /// </summary>
    internal sealed class Prediction
    {
        /// <summary>A steer that no view confirms for this long is not followed further.</summary>
        private const long MaxGuessMs = 1000;

        private readonly List<(long Seq, Point Direction, long At)> steers = new List<(long, Point, long)>();
        private readonly Func<int, int, bool> isFree;

        // How far the confirmed course has been followed, so that a frame need not start from its origin.
        private Body followed;
        private long followedUntil;
        private (Point, Point, long)? followedCourse;

        public Prediction(Func<int, int, bool> isFree) => this.isFree = isFree;

        public void Add(long seq, Point direction, long at) => steers.Add((seq, direction, at));

        public void DropUpTo(long seq) => steers.RemoveAll(steer => steer.Seq <= seq);

        public void Drop(long seq) => steers.RemoveAll(steer => steer.Seq == seq);

        /// <summary>Returns the position in units at a realm time.</summary>
        public Vector2 Position(Entity me, int speed, long until)
        {
            Follow(me, steers.Count > 0 ? Math.Min(steers[0].At, until) : until);
            var (body, time, end) = (followed, followedUntil, until);
            foreach (var steer in steers)
            {
                if (steer.At > until) break;
                body.Advance(Math.Min(steer.At - time, MaxGuessMs));
                body.Steer(steer.Direction, speed);
                (time, end) = (Math.Max(time, steer.At), Math.Min(until, steer.At + MaxGuessMs));
            }
            long left = Math.Max(0, end - time), partOfSlice = left % Body.SliceMs;
            body.Advance(left - partOfSlice);
            var from = new Vector2(body.Position.X, body.Position.Y);
            body.Advance(Body.SliceMs);
            return from + (new Vector2(body.Position.X, body.Position.Y) - from) * partOfSlice / Body.SliceMs;
        }

        /// <summary>Follows the confirmed course for the whole slices before a time.</summary>
        private void Follow(Entity me, long until)
        {
            var course = (me.Origin, me.Velocity, me.Since);
            if (followedCourse != course || followedUntil > until)
            {
                followed = new Body(isFree, me.Origin, me.Velocity);
                (followedUntil, followedCourse) = (me.Since, course);
            }
            long slices = Math.Max(0, until - followedUntil) / Body.SliceMs * Body.SliceMs;
            followed.Advance(slices);
            followedUntil += slices;
        }
    }
}
