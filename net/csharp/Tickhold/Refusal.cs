#nullable enable
using System;

namespace Tickhold
{
    /// <summary>Why a request failed, or why a connection ended.</summary>
    public sealed class Refusal : Exception
    {
        /// <summary>The reason when the server gave none, as when a link is lost.</summary>
        public const string None = "NONE";

        public Refusal(string reason, string detail) : base(detail == "" ? reason : detail) => Reason = reason;

        /// <summary>A name from reason.proto, such as "BAD_CREDENTIALS".</summary>
        public string Reason { get; }

        /// <summary>With TOO_MANY_ATTEMPTS, the milliseconds to wait.</summary>
        public int WaitMs { get; private set; }

        internal static Refusal Of(Message refusedOrGoodbye) =>
            new Refusal(refusedOrGoodbye["reason"].Enum(None), refusedOrGoodbye["detail"].Text)
            {
                WaitMs = refusedOrGoodbye["waitMs"].Int,
            };
    }
}
