#nullable enable
using System;
using System.Collections.Concurrent;
using System.IO;
using System.Net.WebSockets;
using System.Text.Encodings.Web;
using System.Text.Json;
using System.Text.Json.Nodes;
using System.Threading;
using System.Threading.Tasks;

namespace Tickhold
{
    /// <summary>
    /// One WebSocket. It connects, writes, reads and parses on the thread pool, so no call of it waits.
    /// This is the only class that has threads or does I/O.
    /// </summary>
    internal sealed class Link : IDisposable
    {
        private const int MaxMessageBytes = 1 << 20;

        /// <summary>With so many messages unread it stops reading, and the server drops it in time.</summary>
        private const int MaxUnread = 1024;

        private static readonly TimeSpan CloseGrace = TimeSpan.FromSeconds(1);

        // The default encoder writes six bytes for each letter outside ASCII, which count against the server's limit.
        private static readonly JsonWriterOptions Unescaped =
            new JsonWriterOptions { Encoder = JavaScriptEncoder.UnsafeRelaxedJsonEscaping };

        private readonly ConcurrentQueue<(Message, long)> unread = new ConcurrentQueue<(Message, long)>();
        private readonly SemaphoreSlim roomToRead = new SemaphoreSlim(MaxUnread);
        private readonly ConcurrentQueue<byte[]> unsent = new ConcurrentQueue<byte[]>();
        private readonly SemaphoreSlim unsentCount = new SemaphoreSlim(0);
        private readonly CancellationTokenSource stop = new CancellationTokenSource();
        private volatile Refusal? failure;

        public Link(Uri url) => _ = Task.Run(() => Run(url));

        /// <summary>Why the connection has ended, once all that came before the end has been taken.</summary>
        public Refusal? Ended => failure is { } why && unread.IsEmpty ? why : null;

        /// <summary>Returns a ClientMessage that has one field.</summary>
        public static byte[] Encode(string field, JsonNode value)
        {
            using var text = new MemoryStream();
            using (var writer = new Utf8JsonWriter(text, Unescaped))
            {
                writer.WriteStartObject();
                writer.WritePropertyName(field);
                value.WriteTo(writer);
                writer.WriteEndObject();
            }
            return text.ToArray();
        }

        public void Send(byte[] encoded)
        {
            unsent.Enqueue(encoded);
            unsentCount.Release();
        }

        /// <summary>Takes the oldest message, and the time of the local clock at which it came.</summary>
        public bool TryTake(out Message message, out long cameAt)
        {
            bool taken = unread.TryDequeue(out var next);
            (message, cameAt) = next;
            if (taken) roomToRead.Release();
            return taken;
        }

        /// <summary>Closes the socket, after what has been sent if that takes no more than a moment.</summary>
        public void Dispose()
        {
            unsentCount.Release(); // with nothing in the queue, which tells the writer to close
            stop.CancelAfter(CloseGrace);
        }

        private async Task Run(Uri url)
        {
            string trouble = $"cannot connect to {url}";
            try
            {
                using var socket = new ClientWebSocket();
                socket.Options.AddSubProtocol("tickhold.json");
                if (url.IsLoopback) socket.Options.Proxy = null;
                await socket.ConnectAsync(url, stop.Token);
                trouble = "the connection was lost";
                _ = Write(socket);
                await Read(socket);
            }
            catch (Exception error) // Whatever went wrong, the client must learn that the link has ended.
            {
                trouble += ": " + error.GetBaseException().Message;
            }
            failure = new Refusal(Refusal.None, trouble);
            stop.Cancel();
        }

        private async Task Read(ClientWebSocket socket)
        {
            var part = new ArraySegment<byte>(new byte[16 << 10]);
            using var text = new MemoryStream();
            while (true)
            {
                var result = await socket.ReceiveAsync(part, stop.Token);
                if (result.MessageType == WebSocketMessageType.Close) return;
                text.Write(part.Array!, 0, result.Count);
                if (text.Length > MaxMessageBytes) throw new InvalidDataException("a message is too large");
                if (!result.EndOfMessage) continue;
                unread.Enqueue((Message.Parse(text.GetBuffer().AsMemory(0, (int)text.Length)), RealmClock.Local));
                text.SetLength(0);
                await roomToRead.WaitAsync(stop.Token);
            }
        }

        private async Task Write(ClientWebSocket socket)
        {
            try
            {
                while (true)
                {
                    await unsentCount.WaitAsync(stop.Token);
                    if (!unsent.TryDequeue(out var next)) break;
                    await socket.SendAsync(new ArraySegment<byte>(next), WebSocketMessageType.Text, true, stop.Token);
                }
                await socket.CloseOutputAsync(WebSocketCloseStatus.NormalClosure, "", stop.Token);
            }
            catch (Exception)
            {
                // The reader reports the end, after any goodbye that it has yet to read.
            }
        }
    }
}
