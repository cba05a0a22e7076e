using System.Diagnostics;
using System.Runtime.CompilerServices;

namespace Tickhold.Tests;

/// <summary>Ends a test that needs a program which is missing.</summary>
internal sealed class Skipped(string reason) : Exception(reason);

/// <summary>Checks, and the game loop of a test.</summary>
internal static class Harness
{
    private static readonly TimeSpan Patience = TimeSpan.FromMinutes(1);

    public static void Equal<T>(T got, T want, [CallerArgumentExpression(nameof(got))] string what = "")
    {
        if (!EqualityComparer<T>.Default.Equals(got, want)) throw new Exception($"{what} is {got}, want {want}");
    }

    /// <summary>Polls until a condition holds.</summary>
    public static void Until(
        this Client client, Func<bool> holds, [CallerArgumentExpression(nameof(holds))] string what = "")
    {
        for (var timer = Stopwatch.StartNew(); !holds(); client.Poll())
        {
            if (timer.Elapsed > Patience) throw new Exception($"it never came to hold that {what}", client.ClosedBy);
            Thread.Sleep(10);
        }
    }

    /// <summary>Polls until a task is done, and returns its result.</summary>
    public static T Await<T>(this Client client, Task<T> task)
    {
        client.Until(() => task.IsCompleted);
        return task.GetAwaiter().GetResult();
    }

    /// <summary>Polls until a request has failed, and returns why.</summary>
    public static Refusal RefusalOf(this Client client, Task task)
    {
        client.Until(() => task.IsCompleted);
        return task.Exception?.InnerException as Refusal ?? throw new Exception("it was not refused", task.Exception);
    }

    /// <summary>Brings a new character into the world.</summary>
    public static Client Join(string address, string name)
    {
        var client = new Client("ws://" + address);
        client.Await(client.Connect());
        client.Await(client.Register(name, "correct horse"));
        client.Await(client.Enter(client.Await(client.CreateCharacter(name))["characters"].Items.First()["id"].Id));
        return client;
    }

    /// <summary>Walks into a warp, with commands under way all the time, and checks the answer to each.</summary>
    public static void Cross(this Client client, int x, int y, string to)
    {
        var answers = new List<Task<Answer>> { client.Walk(x, y) };
        client.Until(() =>
        {
            if (answers.Count(answer => !answer.IsCompleted) < 2) answers.Add(client.Command("target", Client.Id(0)));
            return client.Scene is { Me: not null, Map: not null } scene && scene.Map.Data["name"].Text == to;
        });
        client.Await(answers[^1]);
        foreach (var answer in answers)
        {
            Equal(answer.IsCompleted && answer.Result.Reason is "NONE" or "STALE_EPOCH", true);
        }
    }

    /// <summary>Runs a program to its end.</summary>
    public static (int Status, string Output, string Errors) Run(string program, params string[] arguments)
    {
        var start = new ProcessStartInfo(program, arguments);
        start.RedirectStandardOutput = start.RedirectStandardError = true;
        using var process = Process.Start(start)!;
        var errors = process.StandardError.ReadToEndAsync();
        string output = process.StandardOutput.ReadToEnd();
        process.WaitForExit();
        return (process.ExitCode, output, errors.Result);
    }
}
