using static Tickhold.Tests.Harness;

namespace Tickhold.Tests;

internal static class ClusterTests
{
    public static void ItFollowsRedirectsAndOutlivesItsNode()
    {
        using var folder = new Folder();
        File.WriteAllText(folder["settings.toml"], $$"""
            server.world = '{{folder["world"]}}'
            [cluster]
            lease = "4s"
            pins = { town = "node1", cave = "node2" }
            """);
        try
        {
            var (status, _, errors) = Run("scripts/cluster", "up", folder.Root);
            if (errors.Contains("PostgreSQL is not installed")) throw new Skipped(errors.Trim());
            Equal(status, 0, $"the status after \"{errors}\"");
            Play(folder);
        }
        finally
        {
            Run("scripts/cluster", "down", folder.Root);
        }
    }

    private static void Play(Folder folder)
    {
        using var ada = Join(folder.AddressIn("node3"), "Ada");
        var (arrivals, losses) = (0, 0);
        string At() =>
            ada.Realm["nodes"].Items.FirstOrDefault(node => new Uri(node["websocket"].Text) == ada.Url)["name"].Text;
        ada.Until(() => ada.Realm["nodes"].Items.Count() == 3 && At() == "node1");
        ada.Until(() => ada.Await(ada.Command("target", Client.Id(0))).Accepted);
        ada.Lost += _ => losses++;

        ada.Cross(6, 4, "cave");
        Equal((At(), losses), ("node2", 0));

        ada.Arrived += _ => arrivals++;
        Run("scripts/cluster", "kill", folder.Root, "node2");
        ada.Until(() => arrivals > 0);
        Equal((ada.Await(ada.Say("still here")).Reason, losses), ("NONE", 1));
    }
}
