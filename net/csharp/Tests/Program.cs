using System.Diagnostics;
using Tickhold.Tests;

// "make csharp-test" runs this in the top folder of the checkout. A test framework would need a NuGet package.
var tests = new Action[]
{
    VectorTests.ABodyPassesTheMovementVectors,
    VectorTests.ASceneMatchesTheViewVectors,
    VectorTests.ASteerShowsAtOnceAndACorrectionIsBlended,
    ServerTests.TheExampleOfTheManualRuns,
    ServerTests.ItPlaysThroughAHandoffALostLinkAndARestart,
    ClusterTests.ItFollowsRedirectsAndOutlivesItsNode,
};
int status = 0;
foreach (var test in tests)
{
    var timer = Stopwatch.StartNew();
    try
    {
        test();
        Console.WriteLine($"ok   {test.Method.Name} ({timer.Elapsed.TotalSeconds:F1} s)");
    }
    catch (Skipped skipped)
    {
        Console.WriteLine($"SKIP {test.Method.Name}: {skipped.Message}");
        if (Environment.GetEnvironmentVariable("FAIL_ON_SKIP") == "1") status = 1;
    }
    catch (Exception failure)
    {
        Console.WriteLine($"FAIL {test.Method.Name}: {failure}");
        status = 1;
    }
}
return status;
