package sim

import (
	"maps"
	"slices"

	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/nav"
)

// checker watches some invariants, and calls [fail] when one is broken. It sets the hooks that it needs.
type checker struct {
	// afterStep runs after each step of a shard that has not panicked.
	afterStep func(*runner, *shard.Output)
	// afterCommit runs after each write to the database.
	afterCommit func(*disk)
	// settled runs after each storm, once every message has been handled.
	settled func(*sim)
	// atEnd runs when all players have left, and nothing can be on its way.
	atEnd func(*sim)
}

// newCheckers returns the checkers of one run. To add one, add it here. That commands are answered once,
// in order and in their own epoch is checked by every bot, as it is over real sockets.
func newCheckers() []checker {
	return []checker{
		{afterStep: (*runner).checkZone, afterCommit: (*disk).checkAudit, settled: (*sim).checkGrounds},
		{afterStep: (*runner).checkTimers, afterCommit: (*disk).checkTransit, atEnd: (*sim).checkArrivals},
		{afterStep: (*runner).checkInstances, afterCommit: (*disk).checkInstances},
		{settled: (*sim).checkRolls},
		{afterStep: (*runner).noteDeliveries, atEnd: (*sim).checkDeliveries},
		{afterStep: (*runner).countHoldings, afterCommit: (*disk).checkHoldings},
		{atEnd: func(s *sim) { s.disk.readHoldings() }},
		{afterStep: (*runner).checkRollbacks},
		{atEnd: (*sim).checkLeaderboard},
		{settled: (*sim).checkMembersExist, atEnd: (*sim).checkDeletionsAnswered},
	}
}

func (r *runner) checkZone(out *shard.Output) {
	n, characters := r.node, r.shard.Zone().Characters()
	r.checkOwners(characters)
	if len(out.Saves)+len(out.Ledger)+len(out.Reports) > 0 {
		r.checkGoods(characters)
		checkSingle(n.corpses())
	}
	if n.chance(0.05) { // only now and then, because it makes the links deliver at once
		r.checkViews(characters)
	}
}

func (r *runner) disown() {
	maps.DeleteFunc(r.node.owners, func(_ world.CharacterID, owner *runner) bool { return owner == r })
}

func (r *runner) checkOwners(characters []world.Character) {
	r.disown()
	for _, c := range characters {
		if other := r.node.owners[c.ID]; other != nil {
			fail("one owner", "%s is in shards %d and %d", c.Name, other.shard.ID, r.shard.ID)
		}
		r.node.owners[c.ID] = r
		r.node.disk.checkExists("is in a zone", c)
		if r.node.clustered {
			r.node.disk.checkOwner(r.node.self.ID, c.ID)
		}
	}
}

func (r *runner) checkEmpty() {
	if slices.Contains(slices.Collect(maps.Values(r.node.owners)), r) {
		fail("one owner", "shard %d was closed with characters in it", r.shard.ID)
	}
}

// checkGoods compares what a zone holds with the ledger so far.
func (r *runner) checkGoods(characters []world.Character) {
	books := &r.node.books
	for _, c := range characters {
		books.checkBag("a zone", c)
	}
	if got, want := sum(r.shard.Zone().Ground()), books.Grounds[int64(r.shard.ID)]; !maps.Equal(got, want) {
		fail("conservation", "the ground of shard %d has %v, and the ledger says %v", r.shard.ID, got, want)
	}
}

func (b *books) checkBag(where string, c world.Character) {
	for _, h := range possessionsOf(&c) {
		got := map[string]int64{}
		for _, g := range h.goods {
			got[keyOf(g)] += g.Count
		}
		if want := b.held[h.account]; !maps.Equal(got, want) {
			fail("conservation", "in %s, %s has %v as %q, and the ledger says %v",
				where, c.Name, got, h.account.Kind, want)
		}
	}
}

// checkAudit runs after each commit.
func (d *disk) checkAudit() {
	totals, held := maps.Clone(d.books.Totals), d.heldGoods()
	for id := range d.lastID {
		c := d.characters[id+1]
		c.ID = id + 1 // the ledger must show nothing in the bag of a deleted character
		d.books.checkBag("the database", c)
		held = append(append(held, c.Bag.Goods()...), c.StoredGoods()...)
	}
	for _, g := range held {
		t := totals[g.Item]
		t.Held += g.Count
		totals[g.Item] = t
	}
	for _, item := range slices.Sorted(maps.Keys(totals)) {
		t := totals[item]
		for _, ground := range d.books.Grounds {
			t.Ground += ground[item]
		}
		if t.Excess() != 0 {
			fail("conservation", "the audit of %s finds %+v", item, t)
		}
	}
}

// checkGrounds runs once everything is saved. The database must have the ground of every shard that
// runs, and must have written off every other.
func (s *sim) checkGrounds() {
	saved := maps.Clone(s.disk.books.Grounds)
	for _, r := range s.runners() {
		id := int64(r.shard.ID)
		if got := sum(r.shard.Zone().Ground()); !maps.Equal(got, saved[id]) {
			fail("conservation", "the ground of shard %d has %v, and the database says %v", id, got, saved[id])
		}
		delete(saved, id)
	}
	for _, id := range slices.Sorted(maps.Keys(saved)) {
		if len(saved[id]) > 0 {
			fail("conservation", "shard %d has closed, and %v on its ground is not written off", id, saved[id])
		}
	}
}

func checkSave(old, next world.Character) {
	if next.Epoch < old.Epoch || next.Revision <= old.Revision {
		fail("durable", "%s at epoch %d, revision %d was saved over epoch %d, revision %d",
			next.Name, next.Epoch, next.Revision, old.Epoch, old.Revision)
	}
}

func (p *player) checkDurable() {
	if view := p.bot.View(); view != nil {
		if told, saved := view.Private.GetDurableRevision(), p.disk.characters[p.id()].Revision; told > saved {
			fail("durable", "%s was told that revision %d is durable, and the database has %d", p.name, told, saved)
		}
	}
}

// checkViews delivers all that a zone has sent to those who have just had a view.
func (r *runner) checkViews(characters []world.Character) {
	n := r.node
	n.gateway.Deliver(n.clock())
	for _, p := range n.players {
		at := slices.IndexFunc(characters, func(c world.Character) bool { return c.ID == p.id() })
		if at < 0 || p.bot == nil || p.node != n || r.shard.Zone().Sight(p.id()) == nil {
			continue
		}
		open := p.collect()
		if !open {
			continue
		}
		p.take(len(p.down))
		if p.bot != nil && p.node == n && p.bot.View() != nil && p.bot.View().Epoch == characters[at].Epoch {
			p.checkView(p.bot.View(), r.shard.Zone().Sight(p.id()))
		}
	}
}

func (p *player) checkView(view *client.View, sight []*proto.Entity) {
	const rounding = 2 // units, as a client counts from a later point of a course
	p.tally["views compared"]++
	for _, want := range sight {
		got := view.Entity(want.Status.Id)
		if got == nil || got.Status != client.StatusOf(want.Status) || got.Name != want.Name ||
			got.Velocity != (world.Point{X: want.Vx, Y: want.Vy}) ||
			got.Position(p.node.now).Distance(world.Point{X: want.X, Y: want.Y}) > rounding {
			fail("views", "%s should see {%v}, and sees %+v", p.name, want, got)
		}
	}
	if len(view.Entities) != len(sight) {
		fail("views", "%s should see %d entities, and sees %d", p.name, len(sight), len(view.Entities))
	}
}

func (n *node) corpses() (all []world.Corpse) {
	for _, r := range n.shards {
		if !r.closed {
			all = append(all, r.shard.Zone().Corpses()...)
		}
	}
	return all
}

func checkSingle(all []world.Corpse) {
	for i, c := range all {
		sameDeath := func(other world.Corpse) bool { return other.Owner == c.Owner && other.Number == c.Number }
		if slices.ContainsFunc(all[:i], sameDeath) {
			fail("corpses", "death %d of %s has two corpses", c.Number, c.Name)
		}
	}
}

// checkCorpses runs once messages have settled. A panic may take a corpse.
func (s *sim) checkCorpses() {
	lying := map[world.CharacterID]bool{}
	var all []world.Corpse
	for _, n := range s.nodes {
		all = append(all, n.corpses()...)
	}
	checkSingle(all)
	for _, corpse := range all {
		if c := s.disk.characters[corpse.Owner]; !c.Life.Ghostly() || c.Death.Number != corpse.Number {
			fail("corpses", "the corpse of death %d of %s still lies, who is %s after death %d",
				corpse.Number, c.Name, c.State(), c.Death.Number)
		}
		lying[corpse.Owner] = true
	}
	for _, p := range s.players {
		c := s.disk.characters[p.id()]
		due := c.Life.Ghostly() && c.Death.CorpseUntil > s.now
		mayBeLost := s.panicked || s.mayBeDungeon(c.Death.Map) || s.mayBeGone(c.Death.Map, c.Death.Position.Cell())
		if due && !lying[c.ID] && !mayBeLost {
			fail("corpses", "%s has no corpse", c.Name)
		}
	}
}

// mayBeDungeon reports whether a map is private in any world. Its corpses go when it closes.
func (s *sim) mayBeDungeon(area string) bool {
	private := func(w *content.World) bool { return w.Map(area) != nil && w.Map(area).Private }
	return slices.ContainsFunc(s.worlds, private)
}

// mayBeGone reports whether a reload could have taken a place.
func (s *sim) mayBeGone(area string, cell nav.Cell) bool {
	return s.remapped && slices.ContainsFunc(s.worlds, func(w *content.World) bool {
		return w.Map(area) == nil || !w.Map(area).Grid.Free(cell)
	})
}

// checkSeats runs once messages have settled.
func (s *sim) checkSeats() {
	for _, n := range s.nodes {
		n.checkSeats()
	}
}

func (n *node) checkSeats() {
	status := n.roster.Status()
	for _, seats := range status.Shards {
		zone := n.runner(seats.ID).shard.Zone().Census()
		if zone.Characters != seats.Seats || zone.Corpses != seats.Corpses {
			fail("seats", "the roster has %+v, and the zone %+v", seats, zone)
		}
	}
	if status.Online != len(n.owners) {
		fail("one owner", "%d characters are online, and the zones hold %d", status.Online, len(n.owners))
	}
}
