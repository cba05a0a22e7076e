package store

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/saved"
)

// holder is the owner of a character if that has a lease, or else 0.
const holder = `COALESCE((SELECT nodes.id FROM nodes WHERE nodes.id = owner), 0)`

var selectTitle = `SELECT ` + stateNames + `, id, name, bot, owner, ` + holder + `, stay, passage,
	EXISTS (SELECT FROM nodes WHERE id = ?) FROM characters WHERE id = ?`

// title is a character, and who has it.
type title struct {
	character world.Character
	custody   shard.Custody
	// owner is as the row has it, with or without a lease. A lease that is gone never comes back,
	// so a write that finds the same owner takes the character from nobody.
	owner shard.NodeID
}

// errOvertaken means that the owner has changed since a title was read.
var errOvertaken = errors.New("the character has changed hands")

func (db *DB) title(ctx context.Context, asker shard.NodeID, id world.CharacterID) (t title, err error) {
	if !db.dialect.leases {
		return t, errNoLeases
	}
	var (
		c      = &t.character
		stay   int64
		leased bool
	)
	targets := stateOf(c, &c.ID, &c.Name, &c.Bot, &t.owner, &t.custody.Node, &stay, document{&t.custody.Passage}, &leased)
	if err := db.claims.readInGroup(ctx, with(selectTitle, asker, id).into(targets...).or(ErrNotFound)); err != nil {
		return title{}, err
	}
	if !leased {
		return title{}, ErrEvicted
	}
	t.custody.Character, t.custody.Stay = id, uint64(stay)
	return t, nil
}

// Claim makes a node the owner of a character, unless another with a lease is. It returns the
// custody as it then is, whose Stay and Passage it never changes. It may fail with [ErrNotFound]
// or [ErrEvicted].
func (db *DB) Claim(ctx context.Context, by shard.NodeID, id world.CharacterID) (world.Character, shard.Custody, error) {
	for {
		t, err := db.title(ctx, by, id)
		if err != nil || t.custody.Node != 0 {
			return t.character, t.custody, err
		}
		// When a node dies, all its characters are claimed at once, so they share commits. The
		// next reading tells each what came of it.
		db.seizures.join(seizure{id, t.owner, by}, func(all []seizure) { err = db.seize(ctx, all) })
		if err != nil && !errors.Is(err, ErrEvicted) {
			return world.Character{}, shard.Custody{}, err
		}
	}
}

// seizure takes a character from an owner that has no lease.
type seizure struct {
	character world.CharacterID
	from, by  shard.NodeID
}

func (db *DB) seize(ctx context.Context, all []seizure) error {
	// Nodes lock rows in one order, so that they cannot deadlock.
	slices.SortFunc(all, func(a, b seizure) int { return cmp.Compare(a.character, b.character) })
	return db.claims.transact(ctx, func(tx *transaction) error {
		for i, s := range all {
			if i == 0 || s.by != all[i-1].by {
				if err := db.fence(tx, s.by); err != nil {
					return err
				}
			}
			tx.add(with(`UPDATE characters SET owner = ? WHERE id = ? AND owner = ?`, s.by, s.character, s.from))
		}
		return nil
	})
}

// Erase is [DB.Delete], but fails with [ErrElsewhere] if another node with a lease is the owner.
func (db *DB) Erase(ctx context.Context, by shard.NodeID, id world.CharacterID) error {
	for {
		t, err := db.title(ctx, by, id)
		if err != nil {
			return err
		}
		if t.custody.Node != 0 && t.custody.Node != by {
			return ErrOwnedElsewhere
		}
		err = db.general.transact(ctx, func(tx *transaction) error {
			if err := db.fence(tx, by); err != nil {
				return err
			}
			return db.destroy(tx, id, with(`DELETE FROM characters WHERE id = ? AND owner = ? RETURNING gold, items`, id, t.owner).or(errOvertaken))
		})
		if !errors.Is(err, errOvertaken) {
			return err
		}
	}
}

// OwningNode returns the node with a lease that owns a character, or 0. It may fail with [ErrNotFound].
func (db *DB) OwningNode(ctx context.Context, character string) (node shard.NodeID, err error) {
	column := `0`
	if db.dialect.leases {
		column = holder
	}
	err = db.general.read(ctx, with(`SELECT `+column+` FROM characters WHERE name_key = ?`, saved.NameKey(character)).into(&node).or(ErrNotFound))
	return node, err
}

// LoadAll returns those of some characters that exist, in order of id. It needs PostgreSQL.
func (db *DB) LoadAll(ctx context.Context, ids []world.CharacterID) ([]world.Character, error) {
	if !db.dialect.leases {
		return nil, errNoLeases
	}
	return db.list(ctx, `WHERE id = ANY (?) ORDER BY id`, ids)
}

func readArrivals(node shard.NodeID, arrivals *[]shard.Custody) statement {
	return with(`SELECT id, stay, passage FROM characters WHERE owner = ? AND passage IS NOT NULL ORDER BY +id`, node).each(func(r row) error {
		var stay int64
		c := shard.Custody{Node: node}
		err := r.Scan(&c.Character, &stay, document{&c.Passage})
		c.Stay = uint64(stay)
		*arrivals = append(*arrivals, c)
		return err
	})
}
