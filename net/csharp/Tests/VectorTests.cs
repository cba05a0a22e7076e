using System.Numerics;
using System.Text;
using static Tickhold.Tests.Harness;

namespace Tickhold.Tests;

internal static class VectorTests
{
    public static void ABodyPassesTheMovementVectors()
    {
        foreach (var course in Cases("movement.json"))
        {
            var body = new Body(SceneOf(course, () => 0).IsFree, PointOf(course["start"]), default);
            foreach (var step in course["steps"].Items)
            {
                if (step["steer"].Exists) body.Steer(PointOf(step["steer"]), course["speed"].Int);
                body.Advance(step["ms"].Long);
                var want = (PointOf(step["position"]), PointOf(step["velocity"]));
                Equal((body.Position, body.Velocity), want, $"{course["name"]}: {step}");
            }
        }
    }

    public static void ASceneMatchesTheViewVectors()
    {
        Scene scene = null!;
        foreach (var step in Cases("views.json").SelectMany(each => each["steps"].Items))
        {
            foreach (var message in step["messages"].Items)
            {
                if (message.Case == "arrival") scene = new Scene(message["arrival"], () => 0);
                else scene.Apply(message["view"]);
            }
            var (want, note) = (step["scene"], step["note"].Text);
            Equal((scene.Self["speed"].Int, scene.Bag["gold"].Long), (want["speed"].Int, want["gold"].Long), note);
            Equal(string.Join(",", scene.Barriers.Order()), string.Join(",", want["barriers"].Items), note);
            Equal(scene.Entities.Count, want["entities"].Items.Count(), note);
            foreach (var wanted in want["entities"].Items)
            {
                Entity got = scene.Entities[wanted["id"].Id];
                Equal((got.Name, got.Kind), (wanted["name"].Text, wanted["kind"].Text), note);
                Equal((got.State, got.Held), (wanted["state"].Text, wanted["held"].Bool), note);
                Equal(got.Status["health"].Int, wanted["health"].Int, note);
                Equal(got.Status["target"].Id, wanted["target"].Id, note);
                Equal(scene.StateOf(got)["name"].Text, wanted["object"].Text, note);
                Equal(got.Velocity, PointOf(wanted["velocity"]), note);
                Point at = got.PositionAt(step["time"].Long), truth = PointOf(wanted["position"]);
                bool near = Math.Abs(at.X - truth.X) <= 1 && Math.Abs(at.Y - truth.Y) <= 1;
                Equal(near ? truth : at, truth, note);
            }
        }
    }

    public static void ASteerShowsAtOnceAndACorrectionIsBlended()
    {
        long now = 0;
        var course = Cases("movement.json").First(each => each["name"].Text.EndsWith("in one long step"));
        var scene = SceneOf(course, () => now);
        float X() => scene.Position(scene.Me!).X * Point.UnitsPerCell;
        scene.Predict(1, new Point(1, 0));
        for (float last = X(); ++now < 1000; last = X()) Equal(X() >= last, true, $"at {now} ms, going forward");
        Equal(X(), 473);

        scene.Apply(Parse("""{"time": "1000", "ack": 1, "moved": ["1"], "motions": [493, 128, 0, 0]}"""));
        foreach (int want in new[] { 473, 483, 493, 493 })
        {
            Equal(X(), want);
            now += 75;
        }
        scene.Apply(Parse("""{"time": "1300", "ack": 1, "moved": ["1"], "motions": [2560, 128, 0, 0]}"""));
        Equal(scene.Position(scene.Me!), new Vector2(10, 0.5f), "the position just after a jump");
    }

    private static List<Message> Cases(string file)
    {
        var cases = Message.Parse(File.ReadAllBytes($"proto/vectors/{file}")).Items.ToList();
        Equal(cases.Count > 0, true);
        return cases;
    }

    private static Message Parse(string json) => Message.Parse(Encoding.UTF8.GetBytes(json));

    private static Point PointOf(Message pair) => new(pair.Items.First().Int, pair.Items.Last().Int);

    /// <summary>Returns the scene at the start of a case of movement.</summary>
    private static Scene SceneOf(Message course, Func<long> now)
    {
        var scene = new Scene(Parse("""{"self": "1"}"""), now) { Map = new GameMap(course["map"]) };
        var (start, state) = (PointOf(course["start"]), course["ghost"].Bool ? "GHOST" : "CALM");
        scene.Apply(Parse($$"""
            {
                "enters": [{"status": {"id": "1", "state": "{{state}}"}, "x": {{start.X}}, "y": {{start.Y}} }],
                "self": {"speed": {{course["speed"]}} },
                "barriers": {"blocked": {{course["barriers"]}} }
            }
            """));
        return scene;
    }
}
