#nullable enable
namespace Tickhold
{
    /// <summary>The walls, warps and edges of a map.</summary>
    public sealed class GameMap
    {
        private readonly byte[] blocked;

        public GameMap(Message data) =>
            (Data, Width, Height, blocked) = (data, data["width"].Int, data["height"].Int, data["blocked"].Bytes);

        /// <summary>The MapData, with "name", "warps" and "edges".</summary>
        public Message Data { get; }

        public int Width { get; }

        public int Height { get; }

        /// <summary>Reports whether a cell is a wall, or is off the map.</summary>
        public bool IsWall(int x, int y)
        {
            int cell = y * Width + x;
            return x < 0 || y < 0 || x >= Width || y >= Height || (blocked[cell / 8] & (1 << cell % 8)) != 0;
        }
    }
}
