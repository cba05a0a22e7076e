package store

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/store/internal/stmt"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/saved"
)

// column pairs a column of the table characters with the field that it holds.
type column struct {
	name  string
	field func(*world.Character) any // returns a pointer
}

// stateColumns is everything that a save writes.
var stateColumns = []column{
	{"epoch", func(c *world.Character) any { return &c.Epoch }},
	{"revision", func(c *world.Character) any { return &c.Revision }},
	{"edition", func(c *world.Character) any { return &c.Edition }},
	{"map_edition", func(c *world.Character) any { return &c.MapEdition }},
	{"map", func(c *world.Character) any { return &c.Map }},
	{"shard", func(c *world.Character) any { return &c.Shard }},
	{"x", func(c *world.Character) any { return &c.Position.X }},
	{"y", func(c *world.Character) any { return &c.Position.Y }},
	{"displaced", func(c *world.Character) any { return jsonColumn{&c.Displaced} }},
	{"facing", func(c *world.Character) any { return &c.Facing }},
	{"health", func(c *world.Character) any { return &c.Health }},
	{"level", func(c *world.Character) any { return &c.Level }},
	{"experience", func(c *world.Character) any { return &c.Experience }},
	{"next_blow", func(c *world.Character) any { return &c.NextBlow }},
	{"calm_at", func(c *world.Character) any { return &c.CalmAt }},
	{"quiet_at", func(c *world.Character) any { return &c.QuietAt }},
	{"next_shard_change", func(c *world.Character) any { return &c.NextShardChange }},
	{"gold", func(c *world.Character) any { return &c.Bag.Gold }},
	{"items", func(c *world.Character) any { return (*stacks)(&c.Bag.Stacks) }},
	{"quests", func(c *world.Character) any { return (*jsonList[world.Progress])(&c.Quests) }},
	{"fields", func(c *world.Character) any { return (*jsonFields)(&c.Fields) }},
	{"mana_full_at", func(c *world.Character) any { return &c.ManaFullAt }},
	{"cooldowns", func(c *world.Character) any { return (*jsonList[world.Spell])(&c.Cooldowns) }},
	{"buffs", func(c *world.Character) any { return (*jsonList[world.Spell])(&c.Buffs) }},
	{"quickbar", func(c *world.Character) any { return (*jsonList[world.Shortcut])(&c.Quickbar) }},
	{"contacts", func(c *world.Character) any { return (*jsonList[world.Contact])(&c.Contacts) }},
	{"traits", func(c *world.Character) any { return (*jsonTraits)(&c.Traits) }},
	{"lessons", func(c *world.Character) any { return (*jsonList[saved.Lesson])(&c.Lessons) }},
	{"item_cooldowns", func(c *world.Character) any { return (*jsonList[saved.ItemCooldown])(&c.ItemCooldowns) }},
	{"recipes", func(c *world.Character) any { return (*jsonList[string])(&c.Recipes) }},
	{"containers", func(c *world.Character) any { return (*containers)(&c.Containers) }},
	{"life", func(c *world.Character) any { return &c.Life }},
	{"deaths", func(c *world.Character) any { return &c.Death.Number }},
	{"death_repeats", func(c *world.Character) any { return &c.Death.Repeats }},
	{"died_at", func(c *world.Character) any { return &c.Death.At }},
	{"death_map", func(c *world.Character) any { return &c.Death.Map }},
	{"death_shard", func(c *world.Character) any { return &c.Death.Shard }},
	{"death_x", func(c *world.Character) any { return &c.Death.Position.X }},
	{"death_y", func(c *world.Character) any { return &c.Death.Position.Y }},
	{"death_prevented", func(c *world.Character) any { return &c.Death.Prevented }},
	{"revive_at", func(c *world.Character) any { return &c.Death.ReviveAt }},
	{"corpse_until", func(c *world.Character) any { return &c.Death.CorpseUntil }},
	{"rescue_at", func(c *world.Character) any { return &c.Death.RescueAt }},
}

var (
	stateNames = func() string {
		names := make([]string, len(stateColumns))
		for i, c := range stateColumns {
			names[i] = c.name
		}
		return strings.Join(names, ", ")
	}()
	stateMarks = "?" + strings.Repeat(", ?", len(stateColumns)-1)

	selectCharacters = `SELECT ` + stateNames + `, id, name, bot FROM characters `
	updateCharacter  = `UPDATE characters SET (` + stateNames + `) = (` + stateMarks + `) WHERE id = ? AND epoch <= ?`
	insertCharacter  = `INSERT INTO characters (` + stateNames + `, account_id, name, name_key, bot)
		VALUES (` + stateMarks + `, ?, ?, ?, ?) ON CONFLICT DO NOTHING RETURNING id`
)

// stateOf returns pointers to c's state in the order of its columns, followed by those in more.
func stateOf(c *world.Character, more ...any) []any {
	fields := make([]any, 0, len(stateColumns)+len(more))
	for _, col := range stateColumns {
		fields = append(fields, col.field(c))
	}
	return append(fields, more...)
}

// valuesOf is stateOf for a write. The database has Tiled's coordinates, so a load needs no origin.
func valuesOf(c world.Character, more ...any) []any {
	c.UseTiledCoordinates()
	return stateOf(&c, more...)
}

// Characters loads, saves and deletes characters, with what is saved beside them: groups, the ledger and incidents.
type Characters struct {
	*shared
	saves stmt.Engine
}

// Ghosts returns the characters whose corpses still lie at the time now.
func (s *Characters) Ghosts(ctx context.Context, now world.Time) ([]world.Character, error) {
	// PostgreSQL's index of ghosts needs the life spelt out, and +id keeps it from preferring the key.
	which := fmt.Sprintf(`WHERE life >= %d AND corpse_until > ? ORDER BY +id`, world.Released)
	return loadCharacters(ctx, s.general, which, now)
}

func loadCharacters(ctx context.Context, from stmt.Engine, which string, args ...any) ([]world.Character, error) {
	var list []world.Character
	err := from.Read(ctx, selectInto(&list, which, args...))
	return list, err
}

func selectInto(list *[]world.Character, which string, args ...any) stmt.Statement {
	fields := func(c *world.Character) []any { return stateOf(c, &c.ID, &c.Name, &c.Bot) }
	return stmt.New(selectCharacters+which, args...).Each(stmt.Collect(list, fields))
}

func (s *Characters) one(ctx context.Context, which string, arg any) (world.Character, error) {
	found, err := loadCharacters(ctx, s.general, which, arg)
	if len(found) == 0 || err != nil {
		return world.Character{}, cmp.Or(err, ErrNotFound)
	}
	return found[0], nil
}

// Load returns a character, or [ErrNotFound].
func (s *Characters) Load(ctx context.Context, id world.CharacterID) (world.Character, error) {
	return s.one(ctx, `WHERE id = ?`, id)
}

// Find returns the character with a name, or [ErrNotFound].
func (s *Characters) Find(ctx context.Context, name string) (world.Character, error) {
	return s.one(ctx, `WHERE name_key = ?`, saved.NameKey(name))
}

// Delete deletes a character for good, and destroys what it has. It may fail
// with [ErrNotFound].
func (s *Characters) Delete(ctx context.Context, id world.CharacterID) error {
	return s.general.Transact(ctx, func(tx *stmt.Tx) error {
		deletion := stmt.New(`DELETE FROM characters WHERE id = ? `+returningGoods, id)
		return s.ledger.deleteCharacter(tx, id, deletion.Or(ErrNotFound))
	})
}

// OwningNode returns the node with a lease that owns a character, or 0. It may fail with [ErrNotFound].
func (s *Characters) OwningNode(ctx context.Context, character string) (node shard.NodeID, err error) {
	column := `0`
	if s.dialect.leases {
		column = leasedOwner
	}
	query := stmt.New(`SELECT `+column+` FROM characters WHERE name_key = ?`, saved.NameKey(character))
	err = s.general.Read(ctx, query.Into(&node).Or(ErrNotFound))
	return node, err
}
