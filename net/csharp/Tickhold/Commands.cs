#nullable enable
using System.Collections.Generic;
using System.Linq;
using System.Text.Json.Nodes;
using System.Threading.Tasks;

namespace Tickhold
{
    /// <summary>Says whether a command was accepted.</summary>
    public readonly struct Answer
    {
        internal Answer(long seq, string reason, int waitMs = 0) => (Seq, Reason, WaitMs) = (seq, reason, waitMs);

        /// <summary>The command's number, which a later Failure event may name.</summary>
        public long Seq { get; }

        /// <summary>
        /// "NONE" if it was accepted, and otherwise a name from reason.proto, such as "OUT_OF_RANGE".
        /// </summary>
        public string Reason { get; }

        /// <summary>With a reason such as "COOLDOWN", the milliseconds that are left.</summary>
        public int WaitMs { get; }

        public bool Accepted => Reason == Refusal.None;
    }

    /// <summary>Numbers commands, and keeps each until its answer comes.</summary>
    internal sealed class Commands
    {
        private readonly SortedDictionary<long, (byte[] Encoded, TaskCompletionSource<Answer> Done)> unanswered =
            new SortedDictionary<long, (byte[], TaskCompletionSource<Answer>)>();

        /// <summary>The number of the latest. It starts from 0 again at each enter and resume.</summary>
        public long Seq { get; set; }

        /// <summary>Encodes the next command. A value that cannot be encoded throws, and uses up no number.</summary>
        public (byte[] Encoded, Task<Answer> Answer) Add(string action, JsonNode value, string epoch)
        {
            var command = new JsonObject { ["seq"] = Seq + 1, ["epoch"] = epoch, [action] = value };
            byte[] encoded = Link.Encode("command", command);
            command.Clear(); // A node may have only one parent, and the caller may send this one again.
            var done = new TaskCompletionSource<Answer>();
            unanswered[++Seq] = (encoded, done);
            return (encoded, done.Task);
        }

        public void Settle(Answer answer)
        {
            if (unanswered.Remove(answer.Seq, out var command)) command.Done.SetResult(answer);
        }

        /// <summary>Lists those that must be sent again after a redirect.</summary>
        public IEnumerable<byte[]> After(long applied) =>
            unanswered.Where(command => command.Key > applied).Select(command => command.Value.Encoded);

        public void Abandon()
        {
            foreach (long seq in unanswered.Keys.ToArray()) Settle(new Answer(seq, "SESSION_OVER"));
        }
    }
}
