package roster

import (
	"slices"
	"time"

	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/zoneio"
)

const (
	// Each movePause, at most movesAtOnce characters are asked to leave a shard,
	// so that emptying a big one does not stall its ticks.
	movePause   = 250 * time.Millisecond
	movesAtOnce = 100
	// askAgain is when one that was in a fight is asked again.
	askAgain = time.Second
	// evenFor is how long a map is evened out after its number of shards changes.
	evenFor = time.Minute
	// An extra shard opens when the others are full, but is merged into them only
	// when all would fill this share of them. The gap keeps it from flapping.
	sparseShare = 0.6
)

func (r *Roster) reconfigure(m Reconfigure) {
	was := r.config
	if r.config.Tuning = m.Tuning; m.Tuning.Settings != was.Settings {
		r.configureShards()
	}
	r.society.Config = m.Tuning.Social.config()
	r.wake(r.now) // for the dungeons
	if m.World != nil && m.World != was.World {
		r.swapWorld(m.World)
	}
	for _, area := range r.config.World.Maps {
		if old := was.World.Map(area.Name); old != nil && !area.Private && r.config.Maps[area.Index] != was.Maps[old.Index] {
			r.resize(area)
		}
	}
	r.gatherAll() // a drain that has been called off may have taken half a party
}

// resize gives a map its count of shards, or as many more as its characters need.
func (r *Roster) resize(area *content.Map) {
	m, size := &r.maps[area.Index], r.shareOf(area)
	_, taken := m.serving()
	for _, s := range m.shards {
		if s.draining && !s.handingOver && r.holds(area, s.number) {
			taken += s.taken
			s.draining = s.number > r.sizeOf(area).Count || r.closed(area)
		}
	}
	for r.lacksShard(area) {
		r.open(area)
	}
	needed := min(max(size.Count, (taken+size.Capacity-1)/size.Capacity), size.Max)
	serving, _ := m.serving()
	for ; len(serving) < needed; serving, _ = m.serving() {
		r.open(area)
	}
	for _, s := range serving[needed:] {
		r.startDrain(s)
	}
	for _, s := range m.shards {
		r.planClosing(s)
	}
	m.evenUntil, r.freed = r.now.Add(evenFor), append(r.freed, area)
	r.wake(r.now)
}

func (r *Roster) drain(m Drain) {
	if area := r.config.World.Map(m.Map); area != nil {
		if s := r.numbered(area, m.Number); s != nil && !s.draining {
			r.startDrain(s)
			r.freed = append(r.freed, area) // another may open in its place
		}
	}
}

func (r *Roster) startDrain(s *seats) {
	s.draining, s.drainBy = true, r.now.Add(r.config.FightGrace)
	r.bind(s, owner{})
	r.clearIfDraining(s)
	r.planClosing(s)
	r.wake(r.now)
}

// merge drains an extra shard of a map that has been sparse for long enough.
// Newcomers go to the emptiest, so it would never empty by itself.
func (r *Roster) merge(area *content.Map) {
	m, size := &r.maps[area.Index], r.shareOf(area)
	if len(m.shards) <= size.Count {
		m.sparseSince = 0
		return
	}
	r.wake(r.now.Add(askAgain))
	serving, taken := m.serving()
	if len(serving) <= size.Count || float64(taken) > sparseShare*float64((len(serving)-1)*size.Capacity) {
		m.sparseSince = 0
		return
	}
	if m.sparseSince == 0 {
		m.sparseSince = r.now
	}
	for _, s := range slices.Backward(serving) {
		if s.number > r.sizeOf(area).Count && s.corpses == 0 && r.now >= m.sparseSince.Add(r.config.Linger) {
			r.startDrain(s)
			return
		}
	}
}

// surplus adds to counts how many should leave each shard of a map.
func (r *Roster) surplus(area *content.Map, counts map[*seats]int) {
	m := &r.maps[area.Index]
	for _, s := range m.shards {
		if s.draining && s.taken > 0 {
			counts[s] = s.taken
		}
	}
	if m.evenUntil <= r.now {
		return
	}
	serving, taken := m.serving()
	far, _ := r.farShards(area)
	for _, s := range far {
		taken += s.taken
	}
	all, even := len(serving)+len(far), true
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
func (r *Roster) moveSome() {
	counts := map[*seats]int{}
	for _, area := range r.config.World.Maps {
		r.surplus(area, counts)
	}
	if len(counts) == 0 {
		return
	}
	if r.now >= r.moveAt {
		r.moveAt = r.now.Add(movePause)
		asked := map[*seats]int{}
		for _, p := range r.everyone() {
			if party, _ := r.society.Party(p.id); party != 0 && p.seat != nil && !p.seat.draining {
				continue // it would only be brought back
			}
			if s := p.seat; asked[s] < min(counts[s], movesAtOnce) && !p.busy && r.now >= p.askedAt.Add(askAgain) {
				asked[s]++
				p.askedAt = r.now
				r.order(p, zoneio.Evict{Closing: s.draining, Now: s.draining && r.now >= s.drainBy}, nil)
			}
		}
	}
	r.wake(r.moveAt)
}
