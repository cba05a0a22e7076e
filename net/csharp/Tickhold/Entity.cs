#nullable enable
using System;
using System.Numerics;

namespace Tickhold
{
    /// <summary>A character, a mob, an NPC, an object, a corpse or loot in sight.</summary>
    public sealed class Entity
    {
        internal Entity(Message entered, long time)
        {
            (Entered, Status, Appearance) = (entered, entered["status"], entered["appearance"]);
            (Id, Name, Kind) = (Status["id"].Id, entered["name"].Text, entered["kind"].Enum("PLAYER"));
            Origin = new Point(entered["x"].Int, entered["y"].Int);
            Velocity = new Point(entered["vx"].Int, entered["vy"].Int);
            Since = time;
        }

        public ulong Id { get; }

        public string Name { get; }

        /// <summary>A name from the enum Kind, such as "PLAYER" or "MOB".</summary>
        public string Kind { get; }

        /// <summary>The Entity message that it came into sight with, which has any "loot" or "object".</summary>
        public Message Entered { get; }

        /// <summary>The latest Status, with "health", "maxHealth", "level", "target" and "facing".</summary>
        public Message Status { get; internal set; }

        /// <summary>The latest Appearance. It is missing if the entity has nothing but a look.</summary>
        public Message Appearance { get; internal set; }

        /// <summary>"CALM", "FIGHTING", "SLAIN" or "GHOST".</summary>
        public string State => Status["state"].Enum("CALM");

        public string Look => Appearance.Or(Entered)["look"].Text;

        /// <summary>Whether it is stunned or rooted.</summary>
        public bool Held => Appearance["stunned"].Bool || Appearance["rooted"].Bool;

        /// <summary>Where it was at the realm time <see cref="Since"/>.</summary>
        public Point Origin { get; internal set; }

        public Point Velocity { get; internal set; }

        public long Since { get; internal set; }

        /// <summary>How far from its course it was drawn when that course changed, in cells, and when.</summary>
        internal (Vector2 Offset, long At) Correction { get; set; }

        /// <summary>Where the server has it at a realm time. To draw it, use <see cref="Scene.Position"/>.</summary>
        public Point PositionAt(long time) => Origin.After(Velocity, Math.Max(0, time - Since));
    }
}
