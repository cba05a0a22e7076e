#nullable enable
using System;
using System.Text.Json.Nodes;
using System.Threading.Tasks;

namespace Tickhold
{
    // How a session goes on over another link: after a redirect, a lost link or a restart of the server.
    public sealed partial class Client
    {
        private const int RetryPauseMs = 500;

        private readonly Random random = new Random();
        private string resumeToken = "";
        private (string Field, string Secret)? login;
        private ulong character;
        private bool recovering, leaving;

        /// <summary>It has shown a ticket, and has not yet arrived.</summary>
        private bool following;

        private (long Until, TaskCompletionSource<bool> Done)? pause;

        /// <summary>How long to keep trying after the link is lost.</summary>
        public TimeSpan Patience { get; set; } = TimeSpan.FromMinutes(1);

        private static bool IsTransient(Refusal why) =>
            why.Reason is Refusal.None or "SILENT" or "TOO_SLOW" or "SHUTTING_DOWN" or "BUSY" or "NODE_UNREACHABLE"
                or "TOO_MANY_CONNECTIONS";

        /// <summary>Keeps the key that an Account has for the next login, if it has one.</summary>
        private void KeepLogin(Message account)
        {
            if (account["guestKey"].Exists) login = ("guest", account["guestKey"].Text);
            if (account["loginKey"].Exists) login = ("loginKey", account["loginKey"].Text);
        }

        /// <summary>Goes on at another node, with all that has had no answer.</summary>
        private void Follow(Message redirect)
        {
            if (Nodes.UrlOf(redirect["node"], Url) is not { } url)
            {
                string name = redirect["node"]["name"].Text;
                EndLink(new Refusal("FORBIDDEN", $"the node {name} has no WebSocket that is as secure as this one"));
                return;
            }
            OpenLink(url);
            following = true;
            Send("ticket", redirect["ticket"].Text);
            foreach (byte[] command in commands.After(redirect["applied"].Long)) link!.Send(command);
            if (leaving) Send("leave", new JsonObject());
        }

        private void EndLink(Refusal why)
        {
            if (recovering)
            {
                DropLink(why); // which fails the request that Recover waits for
            }
            else if (Scene != null && resumeToken != "" && IsTransient(why))
            {
                recovering = true;
                DropLink(why);
                _ = Recover(why);
                if (ClosedBy == null) Lost?.Invoke(why);
            }
            else
            {
                Close(why);
            }
        }

        /// <summary>Resumes at each node in turn, or logs in again if it is too late for that.</summary>
        private async Task Recover(Refusal why)
        {
            Scene? before = Scene;
            long giveUp = RealmClock.Local + (long)Patience.TotalMilliseconds;
            while (ClosedBy == null && RealmClock.Local < giveUp &&
                   (IsTransient(why) || Realm.Exists && why.Reason == "SERVER_ERROR"))
            {
                try
                {
                    await Dial(Nodes.Next(Realm, firstUrl, Url));
                    await ResumeOrLogIn();
                    return;
                }
                catch (Refusal refusal)
                {
                    if (Scene != before) return; // It was back, and this is a new loss with its own recovery.
                    why = refusal;
                    DropLink(why);
                }
                await Pause(RetryPauseMs + random.Next(RetryPauseMs));
            }
            Close(why);
        }

        private async Task ResumeOrLogIn()
        {
            try
            {
                await AskScene("resume", resumeToken);
            }
            catch (Refusal refusal) when (refusal.Reason == "SESSION_OVER" && login is { } again)
            {
                await Request(again.Field, again.Secret);
                await AskScene("enter", Id(character));
            }
        }

        /// <summary>Unlike Task.Delay, it ends inside Poll.</summary>
        private Task Pause(int ms)
        {
            var done = new TaskCompletionSource<bool>();
            pause = (RealmClock.Local + ms, done);
            return done.Task;
        }

        private void EndPauseIfDue()
        {
            if (pause is not { } due || RealmClock.Local < due.Until) return;
            pause = null;
            due.Done.SetResult(true);
        }
    }
}
