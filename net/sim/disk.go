package sim

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/store"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/realmio"
	"github.com/tickhold/tickhold/world/zoneio"
)

var errDisk = errors.New("the disk is full")

// disk is the database, which outlasts every node. Each account has at most one character.
type disk struct {
	sim        *sim
	accounts   map[string]store.Account
	characters map[world.CharacterID]world.Character
	// characterOf has the latest character of each account, even if that has been deleted.
	characterOf map[int64]world.CharacterID
	lastID      world.CharacterID
	groups      groups
	books       books
	starts      int
	shared      sharedState
	holdings    []realmio.Parcel
	leases
	// It fails until downUntil.
	downUntil world.Time
}

func newDisk(s *sim) *disk {
	return &disk{
		sim: s, accounts: map[string]store.Account{}, characters: map[world.CharacterID]world.Character{},
		characterOf: map[int64]world.CharacterID{}, groups: groups{},
		leases: leases{batches: map[shard.NodeID]int64{}, custody: map[world.CharacterID]shard.Custody{}},
	}
}

func (d *disk) down() bool { return d.sim.now < d.downUntil }

// open does what the start of a server on SQLite does.
func (d *disk) open() {
	d.starts++
	for _, id := range slices.Sorted(maps.Keys(d.books.Grounds)) {
		d.books.post(zoneio.WriteOff(d.sim.now, id, "restart"))
	}
}

// ghosts returns those whose corpses still lie.
func (d *disk) ghosts() (ghosts []world.Character) {
	for _, id := range slices.Sorted(maps.Keys(d.characters)) {
		if c := d.characters[id]; c.Life.Ghostly() && c.Death.CorpseUntil > d.sim.now {
			ghosts = append(ghosts, c)
		}
	}
	return ghosts
}

func (d *disk) save(batch store.Batch) error {
	fresh, err := d.fence(batch)
	if !fresh {
		return err
	}
	for _, c := range batch.Characters {
		d.checkExists("is saved", c)
		checkSave(d.characters[c.ID], c)
		d.characters[c.ID] = c
	}
	d.books.post(batch.Ledger...)
	d.groups.keep(batch.Groups)
	d.saveOutbox(batch)
	d.checkCommit()
	return nil
}

func (d *disk) delete(id world.CharacterID) error {
	c, ok := d.characters[id]
	if !ok {
		return store.ErrNotFound
	}
	d.checkDeletion(c)
	delete(d.characters, id)
	delete(d.custody, id)
	d.shared.DeleteCharacter(id)
	d.books.post(store.FinalEntries(d.sim.now, &c)...)
	d.checkCommit()
	d.sim.tally["characters deleted"]++
	for _, p := range d.sim.players {
		if p.id() == id {
			p.startOver()
		}
	}
	return nil
}

func (d *disk) checkCommit() {
	for _, c := range d.sim.checkers {
		if c.afterCommit != nil {
			c.afterCommit(d)
		}
	}
}

// readGroups returns the groups without their deleted members, as the real database does.
func (d *disk) readGroups() groups {
	all := groups{}
	for id, g := range d.groups {
		members := g.Members
		g.Members = nil
		for _, m := range members {
			if _, ok := d.characters[m.ID]; ok {
				g.Members = append(g.Members, m)
			}
		}
		all[id] = g
	}
	return all
}

func (d *disk) Account(_ context.Context, name string, _ bool) (store.Account, error) {
	if account, ok := d.accounts[name]; ok {
		return account, nil
	}
	return store.Account{}, store.ErrNotFound
}

func (d *disk) CreateAccount(_ context.Context, a store.Account) (store.Account, error) {
	if _, taken := d.accounts[a.Name]; taken {
		return a, store.ErrNameTaken
	}
	a.ID = int64(len(d.accounts) + 1)
	d.accounts[a.Name] = a
	return a, nil
}

func (d *disk) Characters(_ context.Context, account int64) ([]store.Summary, error) {
	if c, ok := d.characters[d.characterOf[account]]; ok {
		return []store.Summary{{ID: c.ID, Name: c.Name, Level: c.Level, Map: c.Map, MapEdition: c.MapEdition}}, nil
	}
	return nil, nil
}

func (d *disk) CreateCharacter(
	_ context.Context, account int64, c world.Character, _ int,
) (world.CharacterID, error) {
	if _, taken := d.characters[d.characterOf[account]]; taken {
		return 0, store.ErrNameTaken
	}
	d.lastID++
	c.ID = d.lastID
	d.characters[c.ID], d.characterOf[account] = c, c.ID
	d.shared.AddCharacter(c)
	d.books.post(store.StartingEntries(d.sim.now, &c)...)
	return c.ID, nil
}
