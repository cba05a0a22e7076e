#nullable enable
using System;
using System.Collections.Generic;
using System.IO;
using System.Text.Json.Nodes;

namespace Tickhold
{
    /// <summary>The maps that a client has, by their hashes. It downloads one at a time.</summary>
    internal sealed class MapCache
    {
        private readonly Dictionary<string, GameMap> maps = new Dictionary<string, GameMap>();
        private readonly Action<string, JsonNode> send;
        private MemoryStream? download;

        public MapCache(Action<string, JsonNode> send) => this.send = send;

        /// <summary>Returns a map, or asks for it unless a download is under way.</summary>
        public GameMap? Fetch(string hash)
        {
            if (maps.TryGetValue(hash, out var map)) return map;
            if (download == null)
            {
                download = new MemoryStream();
                Ask(hash, 0);
            }
            return null;
        }

        /// <summary>Takes a MapChunk, and asks for the next or finishes the map.</summary>
        public void Add(Message chunk)
        {
            if (download == null) return;
            download.Write(chunk["data"].Bytes);
            int next = chunk["chunk"].Int + 1;
            if (next < chunk["chunks"].Int)
            {
                Ask(chunk["hash"].Text, next);
                return;
            }
            maps[chunk["hash"].Text] = new GameMap(Message.Parse(download.ToArray()));
            download = null;
        }

        /// <summary>Forgets the download, as a new link will not go on with it.</summary>
        public void Abandon() => download = null;

        private void Ask(string hash, int chunk) =>
            send("getMap", new JsonObject { ["hash"] = hash, ["chunk"] = chunk, ["json"] = true });
    }
}
