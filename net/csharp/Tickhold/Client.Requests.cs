#nullable enable
using System;
using System.Globalization;
using System.Text.Json.Nodes;
using System.Threading.Tasks;

namespace Tickhold
{
    // What a game can ask. A request that is refused throws a Refusal, and a command always returns its Answer.
    public sealed partial class Client
    {
        /// <summary>Opens the connection, and returns the Welcome.</summary>
        public async Task<Message> Connect()
        {
            if (ClosedBy != null) throw ClosedBy;
            if (link != null || recovering) throw new InvalidOperationException("the client is already connected");
            return (await Dial(Url))["welcome"];
        }

        /// <summary>Makes an account. This and the other logins return the Account.</summary>
        public Task<Message> Register(string name, string password) =>
            Request("register", new JsonObject { ["name"] = name, ["password"] = password });

        public Task<Message> LogIn(string name, string password) =>
            Request("login", new JsonObject { ["name"] = name, ["password"] = password });

        /// <summary>
        /// Logs in with the "loginKey" of an earlier Account, which spares a game from keeping the password.
        /// </summary>
        public Task<Message> LogInByKey(string key) => LogInWith("loginKey", key);

        /// <summary>Logs in with the "guestKey" of an earlier Account, or as a new guest.</summary>
        public Task<Message> Guest(string key = "") => LogInWith("guest", key);

        /// <summary>Logs in with a token of the game's site, or of its OpenID provider.</summary>
        public Task<Message> LogInByJwt(string token) => Request("jwt", token);

        public Task<Message> LogInBot(string token) => LogInWith("botToken", token);

        /// <summary>
        /// Takes at most one kind from the Welcome's "classes" for each choice, and returns the Account.
        /// </summary>
        public Task<Message> CreateCharacter(string name, params string[] classes)
        {
            var kinds = new JsonArray(Array.ConvertAll(classes, kind => (JsonNode?)kind));
            return Request("newCharacter", new JsonObject { ["name"] = name, ["classes"] = kinds });
        }

        /// <summary>
        /// Sends any field of a ClientMessage that is answered with an Account or an ExportChunk, and returns that.
        /// </summary>
        public async Task<Message> Request(string field, JsonNode value)
        {
            Send(field, value);
            var reply = await Expect(message => message.Case == "account" || message.Case == "export");
            return reply[reply.Case];
        }

        /// <summary>Brings a character into the world, and waits for its scene and its map.</summary>
        public Task<Scene> Enter(ulong id)
        {
            if (Scene != null)
            {
                return Task.FromException<Scene>(new Refusal("WRONG_PHASE", "a character is in the world"));
            }
            character = id;
            return AskScene("enter", Id(id));
        }

        /// <summary>Takes the character out of the world, or out of the queue for it.</summary>
        public Task Leave()
        {
            if (recovering) return Task.FromException(new Refusal(Refusal.None, "the connection was lost"));
            (resumeToken, leaving) = ("", true);
            Send("leave", new JsonObject());
            return Expect(message => message.Case == "left");
        }

        /// <summary>
        /// Sends any action of command.proto by its name in JSON, as in <c>Command("attack", Client.Id(mob.Id))</c>.
        /// If the link is lost before the answer, the reason is "SESSION_OVER", and it may yet have been carried out.
        /// </summary>
        public Task<Answer> Command(string action, JsonNode value)
        {
            if (Scene == null || link == null || recovering) return Task.FromResult(new Answer(0, "WRONG_PHASE"));
            var (encoded, answer) = commands.Add(action, value, Scene.Arrival["epoch"].Text);
            link.Send(encoded);
            if (action == "steer")
            {
                var direction = Message.Parse(encoded)["command"]["steer"];
                Scene.Predict(commands.Seq, new Point((int)direction["x"].Double, (int)direction["y"].Double));
            }
            return answer;
        }

        /// <summary>Returns an id as a command takes it.</summary>
        public static JsonNode Id(ulong id) => id.ToString(CultureInfo.InvariantCulture);

        /// <summary>Walks in a direction until told otherwise. (0, 0) stops. Send it when the input changes.</summary>
        public Task<Answer> Steer(double x, double y)
        {
            double length = Math.Sqrt(x * x + y * y);
            int Whole(double part) => length > 0 ? (int)Math.Round(part * 1000 / length) : 0;
            return Command("steer", new JsonObject { ["x"] = Whole(x), ["y"] = Whole(y) });
        }

        /// <summary>Walks the shortest path to a cell.</summary>
        public Task<Answer> Walk(int x, int y) => Command("walk", new JsonObject { ["x"] = x, ["y"] = y });

        /// <summary>Speaks to those in sight. A line that crosses a handoff is sent again.</summary>
        public async Task<Answer> Say(string text)
        {
            while (true)
            {
                Scene? before = Scene;
                Answer answer = await Command("say", text);
                if (answer.Reason != "STALE_EPOCH" || Scene == before) return answer;
            }
        }

        private Task<Message> Dial(Uri url)
        {
            OpenLink(url);
            return Expect(message => message.Case == "welcome");
        }

        private async Task<Message> LogInWith(string field, string secret)
        {
            Message account = await Request(field, secret);
            if (secret != "") login = (field, secret);
            return account;
        }

        private async Task<Scene> AskScene(string field, JsonNode value)
        {
            Scene? before = announced;
            (commands.Seq, leaving) = (0, false);
            Send(field, value);
            await Expect(_ => announced != before);
            return announced!;
        }
    }
}
