using System.Diagnostics;
using System.Numerics;
using System.Text.Json.Nodes;
using static Tickhold.Tests.Harness;

namespace Tickhold.Tests;

/// <summary>The built worldserver, on loopback.</summary>
internal sealed class Server : IDisposable
{
    private readonly Process process;

    public Server(Folder folder, params string[] flags)
    {
        string[] arguments =
        [
            "--data", folder["data"], "--listen", "127.0.0.1:0", "--http", "127.0.0.1:0", "--admin", "127.0.0.1:0",
            "--set", "log.level=error", .. flags,
        ];
        process = Process.Start(new ProcessStartInfo("bin/worldserver", arguments) { RedirectStandardOutput = true })!;
        string line;
        do line = process.StandardOutput.ReadLine() ?? throw new Exception("the server did not start");
        while (!line.StartsWith("Ctrl-C"));
        Address = folder.AddressIn("data");
    }

    public string Address { get; }

    /// <summary>Stops it as an operator would, so that it saves.</summary>
    public void Dispose()
    {
        if (!process.HasExited) Run("sh", "-c", $"kill {process.Id}");
        process.WaitForExit();
    }
}

internal static class ServerTests
{
    public static void TheExampleOfTheManualRuns()
    {
        using var folder = new Folder();
        using var server = new Server(folder);
        string program = Path.Combine(AppContext.BaseDirectory, "../../Example/debug/Example.dll");
        var (status, output, errors) = Run(Environment.ProcessPath!, program, "ws://" + server.Address);
        Equal((status, errors), (0, ""));
        string manual = File.ReadAllText("docs/engines.md"), source = File.ReadAllText("net/csharp/Example/Program.cs");
        Equal(manual.Contains($"```\n{output}```"), true, $"whether the manual shows the output {output}");
        Equal(manual.Contains(source), true, "whether the manual shows the source");
    }

    public static void ItPlaysThroughAHandoffALostLinkAndARestart()
    {
        using var folder = new Folder();
        string[] flags = ["--world", folder["world"], "--set", "shards.link_grace=1m"];
        using var server = new Server(folder, flags);
        using var relay = new Relay { Target = server.Address };
        using var ada = Join(relay.Address, "Ada");
        var (losses, heard, threads) = (new List<string>(), new List<string>(), new HashSet<int>());
        var (arrivals, logins) = (0, 0);
        ada.Lost += why => losses.Add(why.Reason);
        ada.Arrived += _ => arrivals++;
        ada.Happened += what => heard.Add(what["speech"]["text"].Text);
        ada.Received += message => logins += message.Case == "account" ? 1 : 0;
        ada.Received += _ => threads.Add(Environment.CurrentManagedThreadId);

        const string line = "Здравствуй, \"世界\" <b>";
        Equal(ada.Await(ada.Say(line)).Reason, "NONE");
        ada.Until(() => heard.Contains(line));
        Equal(ada.Await(ada.Command("attack", Client.Id(ulong.MaxValue))).Reason, "TARGET_GONE");
        Equal(ada.Await(ada.Command("dance", new JsonObject())).Reason, "INVALID");

        // It slides along the top of the map, and is drawn where the server stops it, in the corner.
        Scene town = ada.Scene!;
        ada.Steer(-3, -4);
        ada.Until(() => town.Me!.Origin.Cell == (0, 0) && town.Me.Velocity == default);
        var corner = new Vector2(town.Me!.Origin.X, town.Me.Origin.Y) / Point.UnitsPerCell;
        ada.Until(() => town.Position(town.Me) == corner);

        ada.Cross(6, 4, "cave");
        Equal((ada.Scene!.Map!.Width, arrivals, losses.Count), (400, 1, 0));

        relay.Cut();
        ada.Until(() => arrivals == 2);
        Equal((string.Join(",", losses), logins), ("NONE", 0));

        relay.Target = null;
        server.Dispose();
        ada.Until(() => losses.Count == 2);
        Equal((losses[1], ada.Await(ada.Say("anyone?")).Reason), ("SHUTTING_DOWN", "WRONG_PHASE"));
        using var restarted = new Server(folder, flags);
        relay.Target = restarted.Address;
        ada.Until(() => arrivals == 3);
        Equal((ada.Scene.Arrival["map"].Text, logins, ada.Await(ada.Say("back")).Reason), ("cave", 1, "NONE"));

        using var other = new Client("ws://" + relay.Address);
        other.Await(other.Connect());
        Equal(other.RefusalOf(other.LogIn("Ada", "wrong password")).Reason, "BAD_CREDENTIALS");
        other.Await(other.Enter(other.Await(other.LogIn("Ada", "correct horse"))["characters"].Items.First()["id"].Id));
        ada.Until(() => ada.ClosedBy != null);
        Equal(ada.ClosedBy!.Reason, "TAKEN_OVER");
        Equal(threads.Single(), Environment.CurrentManagedThreadId);

        relay.Target = null;
        using var late = new Client("ws://" + relay.Address);
        Equal(late.RefusalOf(late.Connect()).Message.StartsWith("cannot connect to ws://"), true);
    }
}
