#nullable enable
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Text.Json;

namespace Tickhold
{
    /// <summary>
    /// A message of the protocol, or a value in one, in protobuf's JSON form. That form leaves out default values,
    /// so a missing value reads as 0, false or empty: <c>view["self"]["speed"].Int</c> never throws.
    /// Any thread may keep and read one.
    /// </summary>
    public readonly struct Message
    {
        private readonly JsonElement json;

        private Message(JsonElement json) => this.json = json;

        public static Message Parse(ReadOnlyMemory<byte> utf8)
        {
            using var document = JsonDocument.Parse(utf8);
            return new Message(document.RootElement.Clone());
        }

        /// <summary>A field by its name in JSON, such as "maxHealth".</summary>
        public Message this[string field] =>
            json.ValueKind == JsonValueKind.Object && json.TryGetProperty(field, out var value)
                ? new Message(value)
                : default;

        public bool Exists => json.ValueKind != JsonValueKind.Undefined;

        /// <summary>The name of the first field, which for a ServerMessage or an Event says what it is.</summary>
        public string Case =>
            json.ValueKind == JsonValueKind.Object
                ? json.EnumerateObject().Select(property => property.Name).FirstOrDefault() ?? ""
                : "";

        public bool Bool => json.ValueKind == JsonValueKind.True;

        public int Int => unchecked((int)Long);

        /// <summary>A time, an amount or any other whole number.</summary>
        public long Long => json.ValueKind == JsonValueKind.Number ? json.GetInt64() : unchecked((long)Id);

        /// <summary>An id or an epoch, which may need all 64 bits.</summary>
        public ulong Id => json.ValueKind switch
        {
            JsonValueKind.Number => json.GetUInt64(),
            JsonValueKind.String => unchecked(Text.StartsWith('-')
                ? (ulong)long.Parse(Text, CultureInfo.InvariantCulture)
                : ulong.Parse(Text, CultureInfo.InvariantCulture)),
            _ => 0,
        };

        public double Double => Exists ? double.Parse(Text, CultureInfo.InvariantCulture) : 0;

        public string Text => json.ToString();

        public byte[] Bytes => Convert.FromBase64String(Text);

        /// <summary>The elements of a repeated field.</summary>
        public IEnumerable<Message> Items =>
            json.ValueKind == JsonValueKind.Array
                ? json.EnumerateArray().Select(item => new Message(item))
                : Enumerable.Empty<Message>();

        /// <summary>The name of an enum's value. A missing one is the enum's first, which the caller names.</summary>
        public string Enum(string first) => Exists ? Text : first;

        /// <summary>This value if it exists, and otherwise another.</summary>
        public Message Or(Message other) => Exists ? this : other;

        public override string ToString() => Text;
    }
}
