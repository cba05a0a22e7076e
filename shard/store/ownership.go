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

// ownership is a character, and the node that owns it.
type ownership struct {
	character world.Character
	custody   shard.Custody
	// storedOwner is as the row has it, with or without a lease. A lease that is gone never comes back,
	// so a write that finds the same owner cannot take the character from a live node.
	storedOwner shard.NodeID
}

// errOwnerChanged means that the owner has changed since it was read.
var errOwnerChanged = errors.New("the character has a new owner")

func (l *Leases) readOwnership(ctx context.Context, node shard.NodeID, id world.CharacterID) (o ownership, err error) {
	var (
		c      = &o.character
		stay   int64
		leased bool
	)
	targets := stateOf(c, &c.ID, &c.Name, &c.Bot,
		&o.storedOwner, &o.custody.Node, &stay, jsonColumn{&o.custody.Passage}, &leased)
	query := stmt.New(selectOwnership, node, id).Into(targets...).Or(ErrNotFound)
	if err := l.claims.ReadCoalesced(ctx, query); err != nil {
		return ownership{}, err
	}
	if !leased {
		return ownership{}, ErrEvicted
	}
	o.custody.Character, o.custody.Stay = id, uint64(stay)
	return o, nil
}

// Claim makes a node the owner of a character, unless another with a lease is. It returns the
// custody as it then is, whose Stay and Passage it never changes. It may fail with [ErrNotFound]
// or [ErrEvicted].
func (l *Leases) Claim(
	ctx context.Context, by shard.NodeID, id world.CharacterID,
) (world.Character, shard.Custody, error) {
	for {
		o, err := l.readOwnership(ctx, by, id)
		if err != nil || o.custody.Node != 0 {
			return o.character, o.custody, err
		}
		// When a node dies, all its characters are claimed at once, so they share commits. The
		// next read tells each caller who the owner is.
		l.takeovers.Do(takeover{id, o.storedOwner, by}, func(all []takeover) { err = l.takeOver(ctx, all) })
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
		for i, t := range all {
			if i == 0 || t.by != all[i-1].by {
				fence(tx, t.by)
			}
			tx.Add(stmt.New(`UPDATE characters SET owner = ? WHERE id = ? AND owner = ?`, t.by, t.character, t.from))
		}
		return nil
	})
}

// Erase is [Characters.Delete], but fails with [ErrOwnedElsewhere] if another node with a lease is the owner, or
// the character is on its way from one.
func (l *Leases) Erase(ctx context.Context, by shard.NodeID, id world.CharacterID) error {
	for {
		o, err := l.readOwnership(ctx, by, id)
		if err != nil {
			return err
		}
		if o.custody.Node != 0 && o.custody.Node != by || o.custody.MidHandoff() {
			return ErrOwnedElsewhere
		}
		err = l.general.Transact(ctx, func(tx *stmt.Tx) error {
			fence(tx, by)
			const deletion = `DELETE FROM characters WHERE id = ? AND owner = ? ` + returningGoods
			return l.ledger.deleteCharacter(tx, id, stmt.New(deletion, id, o.storedOwner).Or(errOwnerChanged))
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
	const query = `SELECT id, stay, passage FROM characters WHERE owner = ? AND passage IS NOT NULL ORDER BY +id`
	return stmt.New(query, node).Each(func(r stmt.Row) error {
		var stay int64
		c := shard.Custody{Node: node}
		err := r.Scan(&c.Character, &stay, jsonColumn{&c.Passage})
		c.Stay = uint64(stay)
		*arrivals = append(*arrivals, c)
		return err
	})
}
