#nullable enable
using System.Diagnostics;

namespace Tickhold
{
    /// <summary>Realm time, as near as a client can tell it from the views that it gets.</summary>
    internal sealed class RealmClock
    {
        private static readonly Stopwatch Started = Stopwatch.StartNew();
        private double? offset;

        /// <summary>The milliseconds of a monotonic clock. Any thread may read it.</summary>
        public static long Local => Started.ElapsedMilliseconds;

        public long Now => Local + (long)(offset ?? 0);

        /// <summary>The least delayed view says the most, so the clock jumps forward and only creeps back.</summary>
        public void Hear(long viewTime, long cameAt)
        {
            double heard = viewTime - cameAt, was = offset ?? heard;
            offset = heard > was || heard < was - 1000 ? heard : was + (heard - was) / 100;
        }
    }
}
