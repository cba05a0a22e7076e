using System.Collections.Concurrent;
using System.Net;
using System.Net.Sockets;

namespace Tickhold.Tests;

/// <summary>
/// Passes connections on to a server, so that a test can cut them, or start the server on another port.
/// </summary>
internal sealed class Relay : IDisposable
{
    private readonly TcpListener listener = new(IPAddress.Loopback, 0);
    private readonly ConcurrentQueue<TcpClient> sockets = new();

    public Relay()
    {
        listener.Start();
        _ = Accept();
    }

    public string Address => listener.LocalEndpoint.ToString()!;

    /// <summary>The server's address. While it is null, connections are closed at once.</summary>
    public string? Target { get; set; }

    public void Cut()
    {
        while (sockets.TryDequeue(out var socket)) socket.Dispose();
    }

    public void Dispose()
    {
        listener.Stop();
        Cut();
    }

    private async Task Accept()
    {
        while (true) _ = Pass(await listener.AcceptTcpClientAsync());
    }

    private async Task Pass(TcpClient accepted)
    {
        using TcpClient near = accepted, far = new();
        if (Target is not { } target) return;
        sockets.Enqueue(near);
        await far.ConnectAsync(IPEndPoint.Parse(target));
        Stream client = near.GetStream(), server = far.GetStream();
        await Task.WhenAny(client.CopyToAsync(server), server.CopyToAsync(client));
    }
}
