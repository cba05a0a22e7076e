using Tickhold;

using var client = new Client(args.Length > 0 ? args[0] : "ws://127.0.0.1:7777");
client.Happened += what =>
{
    if (what.Case == "speech") Console.WriteLine($"Heard: {what["speech"]["text"].Text}");
};

// This stands in for an engine's loop, which calls Poll at every frame.
Task game = Play();
while (!game.IsCompleted)
{
    client.Poll();
    Thread.Sleep(16);
}
if (game.Exception != null) Console.Error.WriteLine(game.Exception.GetBaseException().Message);
return game.IsFaulted ? 1 : 0;

async Task Play()
{
    await client.Connect();
    Message account = await client.Guest(); // or Register, or LogIn
    Scene scene = await client.Enter(account["characters"].Items.First()["id"].Id);
    Console.WriteLine($"Arrived in {scene.Arrival["map"].Text}");

    Answer answer = await client.Steer(1, 0);
    Console.WriteLine(answer.Accepted ? "Walking east" : answer.Reason);
    await client.Say("Hello!");
    await client.Leave();
}
