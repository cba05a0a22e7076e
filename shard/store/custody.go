package store

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/world"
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

func (l *Leases) title(ctx context.Context, asker shard.NodeID, id world.CharacterID) (t title, err error) {
	var (
		c      = &t.character
		stay   int64
		leased bool
	)
	targets := stateOf(c, &c.ID, &c.Name, &c.Bot, &t.owner, &t.custody.Node, &stay, document{&t.custody.Passage}, &leased)
	if err := l.claims.readInGroup(ctx, with(selectTitle, asker, id).into(targets...).or(ErrNotFound)); err != nil {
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
func (l *Leases) Claim(ctx context.Context, by shard.NodeID, id world.CharacterID) (world.Character, shard.Custody, error) {
	for {
		t, err := l.title(ctx, by, id)
		if err != nil || t.custody.Node != 0 {
			return t.character, t.custody, err
		}
		// When a node dies, all its characters are claimed at once, so they share commits. The
		// next reading tells each what came of it.
		l.seizures.join(seizure{id, t.owner, by}, func(all []seizure) { err = l.seize(ctx, all) })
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

func (l *Leases) seize(ctx context.Context, all []seizure) error {
	// Nodes lock rows in one order, so that they cannot deadlock.
	slices.SortFunc(all, func(a, b seizure) int { return cmp.Compare(a.character, b.character) })
	return l.claims.transact(ctx, func(tx *transaction) error {
		for i, s := range all {
			if i == 0 || s.by != all[i-1].by {
				fence(tx, s.by)
			}
			tx.add(with(`UPDATE characters SET owner = ? WHERE id = ? AND owner = ?`, s.by, s.character, s.from))
		}
		return nil
	})
}

// Erase is [Characters.Delete], but fails with [ErrElsewhere] if another node with a lease is the owner.
func (l *Leases) Erase(ctx context.Context, by shard.NodeID, id world.CharacterID) error {
	for {
		t, err := l.title(ctx, by, id)
		if err != nil {
			return err
		}
		if t.custody.Node != 0 && t.custody.Node != by {
			return ErrOwnedElsewhere
		}
		err = l.general.transact(ctx, func(tx *transaction) error {
			fence(tx, by)
			return l.ledger.destroy(tx, id, with(`DELETE FROM characters WHERE id = ? AND owner = ? RETURNING gold, items`, id, t.owner).or(errOvertaken))
		})
		if !errors.Is(err, errOvertaken) {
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
