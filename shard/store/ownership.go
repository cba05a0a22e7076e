package store

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/store/internal/stmt"
	"github.com/tickhold/tickhold/world"
)

// leasedOwner is the owner of a character if that has a lease, or else 0.
const leasedOwner = `COALESCE((SELECT nodes.id FROM nodes WHERE nodes.id = owner), 0)`

var selectOwnership = `SELECT ` + stateNames + `, id, name, bot, owner, ` + leasedOwner + `, stay, passage,
	EXISTS (SELECT FROM nodes WHERE id = ?) FROM characters WHERE id = ?`

// ownership is a character, and who has it.
type ownership struct {
	character world.Character
	custody   shard.Custody
	// storedOwner is as the row has it, with or without a lease. A lease that is gone never comes back,
	// so a write that finds the same owner takes the character from nobody.
	storedOwner shard.NodeID
}

// errOwnerChanged means that the owner has changed since a title was read.
var errOwnerChanged = errors.New("the character has changed hands")

func (l *Leases) readOwnership(ctx context.Context, asker shard.NodeID, id world.CharacterID) (t ownership, err error) {
	var (
		c      = &t.character
		stay   int64
		leased bool
	)
	targets := stateOf(c, &c.ID, &c.Name, &c.Bot, &t.storedOwner, &t.custody.Node, &stay, jsonColumn{&t.custody.Passage}, &leased)
	if err := l.claims.ReadCoalesced(ctx, stmt.New(selectOwnership, asker, id).Into(targets...).Or(ErrNotFound)); err != nil {
		return ownership{}, err
	}
	if !leased {
		return ownership{}, ErrEvicted
	}
	t.custody.Character, t.custody.Stay = id, uint64(stay)
	return t, nil
}

// Claim makes a node the owner of a character, unless another with a lease is. It returns the
// custody as it then is, whose Stay and Passage it never changes. It may fail with [ErrNotFound]
// or [ErrEvicted].
func (l *Leases) Claim(ctx context.Context, by shard.NodeID, id world.CharacterID) (world.Character, shard.Custody, error) {
	for {
		t, err := l.readOwnership(ctx, by, id)
		if err != nil || t.custody.Node != 0 {
			return t.character, t.custody, err
		}
		// When a node dies, all its characters are claimed at once, so they share commits. The
		// next reading tells each what came of it.
		l.takeovers.Do(takeover{id, t.storedOwner, by}, func(all []takeover) { err = l.takeOver(ctx, all) })
		if err != nil && !errors.Is(err, ErrEvicted) {
			return world.Character{}, shard.Custody{}, err
		}
	}
}

// takeover takes a character from an owner that has no lease.
type takeover struct {
	character world.CharacterID
	from, by  shard.NodeID
}

func (l *Leases) takeOver(ctx context.Context, all []takeover) error {
	// Nodes lock rows in one order, so that they cannot deadlock.
	slices.SortFunc(all, func(a, b takeover) int { return cmp.Compare(a.character, b.character) })
	return l.claims.Transact(ctx, func(tx *stmt.Tx) error {
		for i, s := range all {
			if i == 0 || s.by != all[i-1].by {
				fence(tx, s.by)
			}
			tx.Add(stmt.New(`UPDATE characters SET owner = ? WHERE id = ? AND owner = ?`, s.by, s.character, s.from))
		}
		return nil
	})
}

// Erase is [Characters.Delete], but fails with [ErrElsewhere] if another node with a lease is the owner.
func (l *Leases) Erase(ctx context.Context, by shard.NodeID, id world.CharacterID) error {
	for {
		t, err := l.readOwnership(ctx, by, id)
		if err != nil {
			return err
		}
		if t.custody.Node != 0 && t.custody.Node != by {
			return ErrOwnedElsewhere
		}
		err = l.general.Transact(ctx, func(tx *stmt.Tx) error {
			fence(tx, by)
			return l.ledger.deleteCharacter(tx, id, stmt.New(`DELETE FROM characters WHERE id = ? AND owner = ? RETURNING gold, items`, id, t.storedOwner).Or(errOwnerChanged))
		})
		if !errors.Is(err, errOwnerChanged) {
			return err
		}
	}
}

// LoadAll returns those of some characters that exist, in order of id.
func (l *Leases) LoadAll(ctx context.Context, ids []world.CharacterID) ([]world.Character, error) {
	return loadCharacters(ctx, l.general, `WHERE id = ANY (?) ORDER BY id`, ids)
}

// Ghosts is [Characters.Ghosts], for a node that takes over corpses from another.
func (l *Leases) Ghosts(ctx context.Context, now world.Time) ([]world.Character, error) {
	return l.characters.Ghosts(ctx, now)
}

// Groups is [Characters.Groups], for a node that takes over the groups from another.
func (l *Leases) Groups(ctx context.Context) ([]Group, error) { return l.characters.Groups(ctx) }

func readArrivals(node shard.NodeID, arrivals *[]shard.Custody) stmt.Statement {
	return stmt.New(`SELECT id, stay, passage FROM characters WHERE owner = ? AND passage IS NOT NULL ORDER BY +id`, node).Each(func(r stmt.Row) error {
		var stay int64
		c := shard.Custody{Node: node}
		err := r.Scan(&c.Character, &stay, jsonColumn{&c.Passage})
		c.Stay = uint64(stay)
		*arrivals = append(*arrivals, c)
		return err
	})
}
