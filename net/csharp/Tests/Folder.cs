namespace Tickhold.Tests;

/// <summary>A temporary folder, with a world of two maps in "world".</summary>
internal sealed class Folder : IDisposable
{
    public Folder()
    {
        Directory.CreateDirectory(this["world"]);
        File.WriteAllText(this["world/world.toml"], """start = { map = "town", x = 4, y = 4 }""");
        File.WriteAllText(this["world/town.tmx"], Field(9, "cave"));
        File.WriteAllText(this["world/cave.tmx"], Field(400, "town")); // It takes several chunks.
    }

    public string Root { get; } = Directory.CreateTempSubdirectory("tickhold-").FullName;

    public string this[string name] => Path.Combine(Root, name);

    /// <summary>Returns the address of the game listener of the server that has a data folder.</summary>
    public string AddressIn(string data) => Message.Parse(File.ReadAllBytes(this[$"{data}/run.json"]))["listen"].Text;

    public void Dispose() => Directory.Delete(Root, recursive: true);

    /// <summary>Returns a map with no walls, whose warp at (6, 4) leads to (4, 4) of another.</summary>
    private static string Field(int size, string to) => $"""
        <map width="{size}" height="{size}" tilewidth="1" tileheight="1"><objectgroup>
        <object class="warp" x="6" y="4" width="1" height="1"><properties><property name="dest_map" value="{to}"/>
        <property name="dest_x" value="4"/><property name="dest_y" value="4"/></properties></object>
        </objectgroup></map>
        """;
}
