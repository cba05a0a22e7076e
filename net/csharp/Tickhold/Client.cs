#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Text.Json.Nodes;
using System.Threading.Tasks;

namespace Tickhold
{
    /// <summary>
    /// A session with a server, which outlasts handoffs, redirects, lost links and restarts.
    /// <para>
    /// Use it from one thread, and call <see cref="Poll"/> there at every frame. No call waits. The scene changes,
    /// events are raised and tasks complete only inside Poll and Dispose, so a game needs no locks. For the same
    /// reason, never block that thread on one of the tasks.
    /// </para>
    /// </summary>
    public sealed partial class Client : IDisposable
    {
        private const int Version = 1;
        private const long MaxLeadMs = 300;

        /// <summary>A sound link brings a pong more often than this. After it, all entities stand still.</summary>
        private const long MaxSilenceMs = 3000;

        /// <summary>A game that has stood still catches up over several frames.</summary>
        private const int MessagesPerPoll = 256;

        private readonly RealmClock clock = new RealmClock();
        private readonly Heartbeat heartbeat = new Heartbeat();
        private readonly Commands commands = new Commands();
        private readonly Queue<Waiter> waiters = new Queue<Waiter>();
        private readonly MapCache maps;
        private readonly Uri firstUrl;
        private Link? link;

        /// <summary>The scene for which Arrived was last raised.</summary>
        private Scene? announced;

        /// <summary>Makes a client for a ws:// or wss:// URL. <see cref="Connect"/> comes next.</summary>
        public Client(string url)
        {
            if (!Uri.TryCreate(url, UriKind.Absolute, out var parsed) || parsed.Scheme is not ("ws" or "wss"))
            {
                throw new ArgumentException($"\"{url}\" is not a URL such as ws://127.0.0.1:7777", nameof(url));
            }
            Url = firstUrl = parsed;
            maps = new MapCache(Send);
        }

        /// <summary>
        /// There is a new scene, with its map and the character: after entering, a handoff or a resume.
        /// </summary>
        public event Action<Scene>? Arrived;

        /// <summary>An Event of a view, such as a "hit" or "speech". The scene has that view already.</summary>
        public event Action<Message>? Happened;

        /// <summary>Any ServerMessage, once it has been applied. This is the way to "social" and "queued".</summary>
        public event Action<Message>? Received;

        /// <summary>The link is lost, and the client is trying to get it back. Arrived or Closed follows.</summary>
        public event Action<Refusal>? Lost;

        /// <summary>The session is over, and only a new client can go on.</summary>
        public event Action<Refusal>? Closed;

        /// <summary>The most views a second that are wanted, or 0 for all. Set it before connecting.</summary>
        public int ViewRate { get; set; }

        /// <summary>Where the client is connected, or is connecting.</summary>
        public Uri Url { get; private set; }

        public Message Welcome { get; private set; }

        /// <summary>The nodes, if the realm may have several.</summary>
        public Message Realm { get; private set; }

        public Message Account { get; private set; }

        /// <summary>What the character sees while it is in the world. Each arrival makes a new one.</summary>
        public Scene? Scene { get; private set; }

        public long RoundTripMs => heartbeat.RoundTrip;

        /// <summary>Why the session is over, or null while it is not.</summary>
        public Refusal? ClosedBy { get; private set; }

        /// <summary>Handles what has come from the server, and keeps the connection alive.</summary>
        public void Poll()
        {
            int handled = 0;
            while (handled < MessagesPerPoll && link != null && link.TryTake(out var message, out long cameAt))
            {
                handled++;
                Handle(message, cameAt);
            }
            if (handled < MessagesPerPoll) CheckLink();
            EndPauseIfDue();
        }

        /// <summary>Drops the connection. Unless it has left, the character waits a while for a resume.</summary>
        public void Dispose() => Close(new Refusal(Refusal.None, "closed by the client"));

        private void CheckLink()
        {
            if (link == null) return;
            long now = RealmClock.Local, silenceMs = Realm["silenceMs"].Long;
            if (link.Ended is { } why)
            {
                EndLink(why);
            }
            else if (heartbeat.IsLost(now, silenceMs))
            {
                EndLink(new Refusal(Refusal.None, "the server stopped answering"));
            }
            else if (heartbeat.NeedsPing(now, silenceMs, Welcome["idleTimeoutMs"].Long))
            {
                heartbeat.Pinged(now);
                Send("ping", new JsonObject());
            }
        }

        private void Send(string field, JsonNode value) => link?.Send(Link.Encode(field, value));

        private void OpenLink(Uri url)
        {
            link?.Dispose();
            (Url, link) = (url, new Link(url));
            maps.Abandon();
            heartbeat.Pinged(RealmClock.Local);
            Send("hello", new JsonObject { ["version"] = Version, ["viewRate"] = ViewRate });
        }

        /// <summary>Returns a task that ends with the first message that answers the latest request.</summary>
        private Task<Message> Expect(Func<Message, bool> answers)
        {
            if (link == null)
            {
                return Task.FromException<Message>(ClosedBy ?? new Refusal(Refusal.None, "not connected"));
            }
            var waiter = new Waiter(answers);
            waiters.Enqueue(waiter);
            return waiter.Done.Task;
        }

        private void Handle(Message message, long cameAt)
        {
            heartbeat.Heard(cameAt);
            Apply(message.Case, message[message.Case], cameAt);
            if (Scene != null && link != null && !recovering) Scene.KnownUntil = clock.Now + MaxSilenceMs;
            bool arrived = Scene != announced && Scene?.Me != null && Scene.Map != null;
            if (arrived) announced = Scene;

            // The game's own code runs last, so that it finds the client in a whole state.
            foreach (var answer in message["view"]["answers"].Items)
            {
                string reason = answer["refusal"].Enum(Refusal.None);
                commands.Settle(new Answer(answer["seq"].Long, reason, answer["waitMs"].Int));
            }
            if (waiters.Count > 0 && waiters.Peek().Answers(message)) waiters.Dequeue().Done.SetResult(message);
            if (arrived) Arrived?.Invoke(announced!);
            foreach (var happened in message["view"]["events"].Items) Happened?.Invoke(happened);
            Received?.Invoke(message);
        }

        private void Apply(string what, Message body, long cameAt)
        {
            switch (what)
            {
                case "welcome":
                    (Welcome, Realm) = (body, body["realm"]);
                    heartbeat.Welcomed();
                    break;
                case "pong":
                    heartbeat.Ponged(cameAt);
                    break;
                case "realm":
                    Realm = body;
                    break;
                case "account":
                    Account = body;
                    KeepLogin(body);
                    break;
                case "resumeToken":
                    resumeToken = leaving ? "" : body.Text;
                    break;
                case "arrival":
                    Scene = new Scene(body, () => clock.Now) { Map = maps.Fetch(body["mapHash"].Text), Lead = Lead };
                    recovering = following = false;
                    break;
                case "view" when Scene != null:
                    clock.Hear(body["time"].Long, cameAt);
                    Scene.Lead += (Lead - Scene.Lead) / 10;
                    Scene.KnownUntil = long.MaxValue; // The clock may have jumped.
                    Scene.Apply(body);
                    break;
                case "mapChunk":
                    maps.Add(body);
                    if (Scene != null) Scene.Map = maps.Fetch(Scene.Arrival["mapHash"].Text);
                    break;
                case "left":
                    (Scene, following, leaving) = (null, false, false);
                    if (waiters.Count > 1) FailOldestRequest(new Refusal("CANCELLED", "it left before it arrived"));
                    break;
                case "redirect":
                    Follow(body);
                    break;
                case "refused":
                    HandleRefusal(body);
                    break;
                case "goodbye":
                    EndLink(Refusal.Of(body));
                    break;
            }
        }

        private long Lead => Math.Min(heartbeat.RoundTrip, MaxLeadMs);

        private void HandleRefusal(Message refused)
        {
            var why = Refusal.Of(refused);
            if (refused["seq"].Exists)
            {
                commands.Settle(new Answer(refused["seq"].Long, why.Reason));
            }
            else if (following && Scene != null && !recovering)
            {
                EndLink(new Refusal("NODE_UNREACHABLE", why.Message)); // With its ticket refused, it can still resume.
            }
            else
            {
                following = false;
                FailOldestRequest(why);
            }
        }

        private void FailOldestRequest(Refusal why)
        {
            if (waiters.Count > 0) waiters.Dequeue().Done.SetException(why);
        }

        private void DropLink(Refusal why)
        {
            link?.Dispose();
            (link, following) = (null, false);
            if (Scene != null) Scene.KnownUntil = Math.Min(Scene.KnownUntil, clock.Now);
            var failed = waiters.ToList();
            waiters.Clear();
            commands.Abandon();
            foreach (var waiter in failed) waiter.Done.SetException(why);
        }

        private void Close(Refusal why)
        {
            if (ClosedBy != null) return;
            ClosedBy = why;
            DropLink(why);
            Closed?.Invoke(why);
        }

        /// <summary>A request that waits for its answer.</summary>
        private sealed class Waiter
        {
            public Waiter(Func<Message, bool> answers) => Answers = answers;

            public Func<Message, bool> Answers { get; }

            // Its continuations are not made asynchronous, so that they stay on the thread that polls.
            public TaskCompletionSource<Message> Done { get; } = new TaskCompletionSource<Message>();
        }
    }
}
