#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;

namespace Tickhold
{
    /// <summary>What a character sees, from one arrival to the next.</summary>
    public sealed class Scene
    {
        private const float BlendMs = 150, JumpCells = 3;

        private readonly Dictionary<ulong, Entity> entities = new Dictionary<ulong, Entity>();
        private readonly HashSet<int> barriers = new HashSet<int>();
        private readonly Dictionary<string, Message> itemKinds = new Dictionary<string, Message>();
        private readonly Dictionary<string, Message> instances = new Dictionary<string, Message>();
        private readonly List<Message> recipes = new List<Message>();
        private readonly Prediction prediction;
        private readonly Func<long> realmTime;
        private readonly ulong myId;
        private Message objectStates;

        public Scene(Message arrival, Func<long> realmTime)
        {
            (Arrival, myId, this.realmTime) = (arrival, arrival["self"].Id, realmTime);
            prediction = new Prediction(IsFree);
        }

        /// <summary>The Arrival, with "map", "shard", "sight" and "reach".</summary>
        public Message Arrival { get; }

        /// <summary>The map, once it has been downloaded.</summary>
        public GameMap? Map { get; set; }

        public IReadOnlyDictionary<ulong, Entity> Entities => entities;

        /// <summary>The client's own entity, which is missing between an arrival and its first view.</summary>
        public Entity? Me => entities.TryGetValue(myId, out var me) ? me : null;

        /// <summary>The cells that objects block, each as y * width + x.</summary>
        public IReadOnlyCollection<int> Barriers => barriers;

        // The latest of each of these messages. One that the world does not use is missing.
        public Message Self { get; private set; }
        public Message Bag { get; private set; }
        public Message Journal { get; private set; }
        public Message Skillbook { get; private set; }
        public Message Vigour { get; private set; }
        public Message Sheet { get; private set; }

        public IReadOnlyList<Message> Recipes => recipes;

        public IReadOnlyDictionary<string, Message> ItemKinds => itemKinds;

        public IReadOnlyDictionary<string, Message> Instances => instances;

        /// <summary>The realm time, in milliseconds since 1970.</summary>
        public long Now => realmTime();

        /// <summary>How many milliseconds ahead of the others the character is drawn: a round trip.</summary>
        public double Lead { get; set; }

        /// <summary>
        /// Nothing is drawn as it would be after this realm time, because the link is lost or silent.
        /// </summary>
        internal long KnownUntil { get; set; } = long.MaxValue;

        /// <summary>Reports whether the character may enter a cell. A ghost passes barriers.</summary>
        public bool IsFree(int x, int y) =>
            Map != null && !Map.IsWall(x, y) && (!barriers.Contains(y * Map.Width + x) || Me?.State == "GHOST");

        /// <summary>Returns the ObjectState in which this character finds an object.</summary>
        public Message StateOf(Entity entity)
        {
            var states = entity.Entered["object"]["states"].Items;
            var own = objectStates["states"].Items.FirstOrDefault(state => state["object"].Id == entity.Id);
            return own.Exists
                ? states.ElementAtOrDefault(own["state"].Int)
                : states.FirstOrDefault(state => state["name"].Text == entity.Appearance["state"].Text);
        }

        /// <summary>
        /// Returns where to draw an entity now, in cells. Corrections are blended in, and the character's own
        /// steering shows before the server has confirmed it.
        /// </summary>
        public Vector2 Position(Entity entity) => Drawn(entity, Now);

        /// <summary>Notes a steer that has just been sent. A client calls this.</summary>
        public void Predict(long seq, Point direction) => prediction.Add(seq, direction, Now + (long)Lead);

        /// <summary>Applies a View. A client calls this.</summary>
        public void Apply(Message view)
        {
            long time = view["time"].Long, now = Now;
            foreach (var id in view["leaves"].Items) entities.Remove(id.Id);
            foreach (var entered in view["enters"].Items)
            {
                entities[entered["status"]["id"].Id] = new Entity(entered, time);
            }

            Entity? me = Me;
            Vector2 drawn = me == null ? default : Drawn(me, now);
            Move(view, time, now);
            foreach (var status in view["statuses"].Items)
            {
                if (entities.TryGetValue(status["id"].Id, out var entity)) entity.Status = status;
            }
            foreach (var appearance in view["appearances"].Items)
            {
                if (entities.TryGetValue(appearance["id"].Id, out var entity)) entity.Appearance = appearance;
            }
            barriers.ExceptWith(view["barriers"]["freed"].Items.Select(cell => cell.Int));
            barriers.UnionWith(view["barriers"]["blocked"].Items.Select(cell => cell.Int));
            ApplyPrivateParts(view);
            SettleSteers(view);
            if (me != null) Blend(me, drawn, now);
        }

        private void Move(Message view, long time, long now)
        {
            int[] motions = view["motions"].Items.Select(number => number.Int).ToArray();
            int at = 0;
            foreach (var id in view["moved"].Items)
            {
                if (entities.TryGetValue(id.Id, out var entity))
                {
                    Vector2 drawn = Drawn(entity, now);
                    entity.Origin = new Point(motions[at], motions[at + 1]);
                    entity.Velocity = new Point(motions[at + 2], motions[at + 3]);
                    entity.Since = time;
                    Blend(entity, drawn, now);
                }
                at += 4;
            }
        }

        private void ApplyPrivateParts(Message view)
        {
            (Self, Bag, Journal) = (view["self"].Or(Self), view["bag"].Or(Bag), view["journal"].Or(Journal));
            (Skillbook, Vigour) = (view["skillbook"].Or(Skillbook), view["vigour"].Or(Vigour));
            (Sheet, objectStates) = (view["sheet"].Or(Sheet), view["objectStates"].Or(objectStates));
            if (view["recipes"]["first"].Bool) recipes.Clear();
            recipes.AddRange(view["recipes"]["recipes"].Items);
            foreach (var kind in view["itemKinds"].Items) itemKinds[kind["item"].Text] = kind;
            foreach (var instance in view["instances"].Items) instances[instance["id"].Text] = instance;
        }

        private void SettleSteers(Message view)
        {
            bool pushed = view["events"].Items.Any(what => what["push"].Exists && what["push"]["target"].Id == myId);
            prediction.DropUpTo(pushed ? long.MaxValue : view["ack"].Long);
            foreach (var answer in view["answers"].Items)
            {
                if (answer["refusal"].Exists) prediction.Drop(answer["seq"].Long);
            }
        }

        /// <summary>
        /// Has an entity whose course has changed go on from where it was drawn, unless it has jumped.
        /// </summary>
        private void Blend(Entity entity, Vector2 drawn, long now)
        {
            Vector2 offset = drawn - Course(entity, now);
            entity.Correction = (offset.Length() < JumpCells ? offset : default, now);
        }

        private Vector2 Drawn(Entity entity, long now)
        {
            float left = Math.Clamp(1 - (now - entity.Correction.At) / BlendMs, 0, 1);
            return Course(entity, now) + entity.Correction.Offset * left;
        }

        private Vector2 Course(Entity entity, long now)
        {
            long time = Math.Min(now, KnownUntil);
            if (entity.Id == myId && Map != null)
            {
                int speed = entity.Held ? 0 : Self["speed"].Int;
                return prediction.Position(entity, speed, time + (long)Lead) / Point.UnitsPerCell;
            }
            Point at = entity.PositionAt(time);
            return new Vector2(at.X, at.Y) / Point.UnitsPerCell;
        }
    }
}
