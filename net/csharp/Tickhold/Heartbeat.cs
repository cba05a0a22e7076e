#nullable enable
using System;

namespace Tickhold
{
    /// <summary>Says when a link needs a ping, and when it is lost. Times are those of the local clock.</summary>
    internal sealed class Heartbeat
    {
        private const long PingPause = 2000, PingTimeout = 10_000;
        private long pingedAt, heardAt;
        private bool waiting;

        public long RoundTrip { get; private set; }

        public void Pinged(long now) => (pingedAt, waiting) = (now, true);

        public void Heard(long cameAt) => heardAt = cameAt;

        /// <summary>A welcome answers a hello as a pong does a ping, but it took a handshake too.</summary>
        public void Welcomed() => (pingedAt, waiting) = (long.MinValue / 2, false);

        public void Ponged(long cameAt) => (RoundTrip, waiting) = (cameAt - pingedAt, false);

        /// <param name="now">The time.</param>
        /// <param name="silenceMs">How long a node may be silent, or 0 if the realm has only one.</param>
        /// <param name="idleTimeoutMs">How long the server lets a client be silent.</param>
        public bool NeedsPing(long now, long silenceMs, long idleTimeoutMs)
        {
            long pause = Math.Min(PingPause, idleTimeoutMs / 3);
            return !waiting && now - pingedAt >= (silenceMs > 0 ? Math.Min(pause, silenceMs / 3) : pause);
        }

        /// <summary>It counts from the ping, so a game that has stood still does not blame the server.</summary>
        public bool IsLost(long now, long silenceMs) =>
            waiting && (now - pingedAt > PingTimeout ||
                        silenceMs > 0 && now - Math.Max(pingedAt, heardAt) > silenceMs * 2 / 3);
    }
}
