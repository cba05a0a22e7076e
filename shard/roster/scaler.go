package roster

import (
	"slices"
	"time"

	"github.com/tickhold/tickhold/shard/roster/internal/cluster"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/zoneio"
)

const (
	// Each movePause, at most movesAtOnce characters are asked to leave a shard,
	// so that emptying a big one does not stall its ticks.
	movePause   = 250 * time.Millisecond
	movesAtOnce = 100
	// askAgain is the pause before a character that was in a fight is asked again.
	askAgain = time.Second
	// evenFor is how long a map is evened out after its number of shards changes.
	evenFor = time.Minute
	// An extra shard opens when the others are full, but is merged into them only
	// when all would fill this share of them. The gap keeps it from flapping.
	sparseShare = 0.6
)

// scaler gives each map the shards that its settings and its crowd call for, and moves characters among them.
type scaler struct {
	*step
	shards    *shardTable
	transfers *transfers
	parties   *parties
	lifecycle *lifecycle
	queue     *loginQueue

	moveAt world.Time // of the next round of evictions
}

func (sc *scaler) reconfigure(m Reconfigure) {
	was := sc.config
	sc.config.Tuning = m.Tuning
	if m.Tuning.Settings != was.Settings {
		sc.shards.configure()
	}
	sc.social.Config = m.Tuning.Social.WithDefaults()
	sc.wake(sc.now) // for the dungeons
	if m.World != nil && m.World != was.World {
		sc.swapWorld(m.World)
	}
	for _, area := range sc.config.World.Maps {
		old := was.World.Map(area.Name)
		if old != nil && !area.Private && sc.config.Maps[area.Index] != was.Maps[old.Index] {
			sc.resize(area)
		}
	}
	sc.parties.checkAll() // a drain that has been called off may have taken half a party
}

// resize gives a map its count of shards, or as many more as its characters need.
func (sc *scaler) resize(area *content.Map) {
	m, size := &sc.shards.maps[area.Index], sc.shards.shareOf(area)
	_, taken := m.serving()
	for _, s := range m.shards {
		if s.draining && !s.handingOver && sc.nodes.Holds(area, s.number) {
			taken += s.taken
			s.draining = s.number > sc.shards.sizeOf(area).Count || sc.shards.mapClosed(area)
		}
	}
	for sc.shards.lacksShard(area) {
		sc.shards.open(area)
	}
	needed := min(max(size.Count, (taken+size.Capacity-1)/size.Capacity), size.Max)
	serving, _ := m.serving()
	for ; len(serving) < needed; serving, _ = m.serving() {
		sc.shards.open(area)
	}
	for _, s := range serving[needed:] {
		sc.shards.startDrain(s)
	}
	for _, s := range m.shards {
		sc.shards.planClosing(s)
	}
	m.evenUntil, sc.shards.freed = sc.now.Add(evenFor), append(sc.shards.freed, area)
	sc.wake(sc.now)
}

func (sc *scaler) drain(m Drain) {
	if area := sc.config.World.Map(m.Map); area != nil {
		if s := sc.shards.numbered(area, m.Number); s != nil && !s.draining {
			sc.shards.startDrain(s)
			sc.shards.freed = append(sc.shards.freed, area) // another may open in its place
		}
	}
}

func (tb *shardTable) startDrain(s *shardInfo) {
	s.draining, s.drainBy = true, tb.now.Add(tb.config.FightGrace)
	tb.bind(s, cluster.Binding{})
	tb.collectCorpses(s)
	tb.planClosing(s)
	tb.wake(tb.now)
}

// merge drains an extra shard of a map that has been sparse for long enough.
// Newcomers go to the emptiest, so it would never empty by itself.
func (sc *scaler) merge(area *content.Map) {
	m, size := &sc.shards.maps[area.Index], sc.shards.shareOf(area)
	if len(m.shards) <= size.Count {
		m.sparseSince = 0
		return
	}
	sc.wake(sc.now.Add(askAgain))
	serving, taken := m.serving()
	if len(serving) <= size.Count || float64(taken) > sparseShare*float64((len(serving)-1)*size.Capacity) {
		m.sparseSince = 0
		return
	}
	if m.sparseSince == 0 {
		m.sparseSince = sc.now
	}
	for _, s := range slices.Backward(serving) {
		if s.number > sc.shards.sizeOf(area).Count && s.corpses == 0 && sc.now >= m.sparseSince.Add(sc.config.Linger) {
			sc.shards.startDrain(s)
			return
		}
	}
}

// surplus adds to counts how many should leave each shard of a map.
func (sc *scaler) surplus(area *content.Map, counts map[*shardInfo]int) {
	m := &sc.shards.maps[area.Index]
	for _, s := range m.shards {
		if s.draining && s.taken > 0 {
			counts[s] = s.taken
		}
	}
	if m.evenUntil <= sc.now {
		return
	}
	serving, taken := m.serving()
	remote, _ := sc.shards.remotes(area)
	for _, s := range remote {
		taken += s.taken
	}
	all, even := len(serving)+len(remote), true
	for _, s := range serving {
		if extra := s.taken - (taken+all-1)/all; extra > 0 {
			counts[s], even = extra, false
		}
	}
	if even {
		m.evenUntil = 0
	}
}

// moveSome asks some of those who should change shard to do so.
func (sc *scaler) moveSome() {
	counts := map[*shardInfo]int{}
	for _, area := range sc.config.World.Maps {
		sc.surplus(area, counts)
	}
	if len(counts) == 0 {
		return
	}
	if sc.now >= sc.moveAt {
		sc.moveAt = sc.now.Add(movePause)
		asked := map[*shardInfo]int{}
		for _, p := range sc.presences.inOrder() {
			if party, _ := sc.social.Party(p.id); party != 0 && p.seat != nil && !p.seat.draining {
				continue // its party would only bring it back
			}
			s := p.seat
			if p.state == playing && asked[s] < min(counts[s], movesAtOnce) && sc.now >= p.askedAt.Add(askAgain) {
				asked[s]++
				p.askedAt = sc.now
				sc.order(p, zoneio.Evict{Closing: s.draining, Now: s.draining && sc.now >= s.drainBy}, nil)
			}
		}
	}
	sc.wake(sc.moveAt)
}

// applyPlan opens and drains a map's shards, as the plan now has them.
func (sc *scaler) applyPlan(area *content.Map) {
	sc.drainReassigned(area)
	if !area.Private {
		sc.resize(area)
		sc.scanner.LookAtOnce()
		return
	}
	for _, s := range sc.shards.maps[area.Index].shards {
		sc.shards.keepOneDungeon(s) // another node's counts only once the plan lists that node
	}
}

// drainReassigned drains the shards of a map that the plan gives to other nodes.
func (sc *scaler) drainReassigned(area *content.Map) {
	for _, s := range sc.shards.maps[area.Index].shards {
		if !s.draining && !sc.nodes.Holds(area, s.number) {
			sc.shards.startDrain(s)
		}
	}
}

// closeIdle closes the shards of a map that have been empty for long enough.
func (sc *scaler) closeIdle(area *content.Map) {
	m := &sc.shards.maps[area.Index]
	serving, _ := m.serving()
	m.shards = slices.DeleteFunc(m.shards, func(s *shardInfo) bool {
		switch {
		case s.inUse():
		case s.closeAt > sc.now:
			sc.wake(s.closeAt)
		case s.used && s.passesOn() && len(serving) == 1 && serving[0] == s:
			// The others are draining. Its leftovers would only open another shard like it, again and again.
			sc.wake(sc.now.Add(askAgain))
		case s.used && s.passesOn() && (s.answered || !s.handingOver):
			sc.transfers.requestLast(s)
		case sc.transfers.readyToClose(s):
			sc.emit(Close{s.id})
			return true
		}
		return false
	})
	for sc.shards.lacksShard(area) {
		sc.shards.open(area)
		sc.queue.admitWaiting(area)
	}
}

// closeDungeons drains those of a map that have been empty for long enough. Corpses do not
// keep one open.
func (sc *scaler) closeDungeons(area *content.Map) {
	for _, s := range sc.shards.maps[area.Index].shards {
		switch at := s.emptiedAt.Add(sc.config.Dungeons.linger()); {
		case s.taken > 0 || s.draining:
		case at <= sc.now:
			sc.shards.startDrain(s)
		default:
			sc.wake(at)
		}
	}
}
