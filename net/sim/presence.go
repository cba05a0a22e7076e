package sim

import (
	"cmp"
	"fmt"
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard/store"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/saved"
)

// presencePatience covers the 5 s for which a node lists a character that it has sent to another.
const presencePatience = 6 * time.Second

// lasting has since when each of some faults has been seen. They are allowed for a moment.
type lasting map[string]world.Time

// update takes the faults that are there now, and fails if any has lasted too long.
func (l *lasting) update(now world.Time, checker string, patience time.Duration, faults []string) {
	since := lasting{}
	for _, f := range faults {
		since[f] = cmp.Or((*l)[f], now)
		if now.Sub(since[f]) > patience {
			fail(checker, "for over %v, %s", patience, f)
		}
	}
	*l = since
}

// sighting is what a list of members shows of a character. It is zero for one that is offline.
type sighting struct {
	Map string
	// Only a party sees these.
	Shard, Health int
}

// checkPresence fails if a client is long wrong about where a member of its party or guild is, or a friend.
func (s *sim) checkPresence() {
	online := map[string]sighting{}
	for _, r := range s.runners() {
		for _, c := range r.shard.Zone().Characters() {
			online[saved.NameKey(c.Name)] = sighting{r.area.Name, c.Shard, c.Health}
		}
	}
	var faults []string
	for _, p := range s.players {
		if p.bot == nil || p.bot.View() == nil || p.node.owners[p.id()] == nil {
			continue
		}
		for _, circle := range []proto.Roll_Circle{proto.Roll_PARTY, proto.Roll_GUILD, proto.Roll_FRIENDS} {
			for _, m := range p.bot.Circles().Of(circle) {
				if s.disk.isDeletedMember(s.groups.of(p.id(), circle), m.Name) {
					continue
				}
				got, want := sighting{m.GetPlace().GetMap(), int(m.Shard), int(m.Health)}, online[m.Key]
				if circle != proto.Roll_PARTY {
					want = sighting{Map: want.Map}
				}
				s.tally["members' places compared"]++
				if got != want {
					faults = append(faults, fmt.Sprintf("%s has seen %s of its %s at %+v, who is at %+v",
						p.name, m.Name, circle.Label(), got, want))
				}
			}
		}
	}
	s.presenceFaults.update(s.now, "presence", presencePatience, faults)
}

// isDeletedMember reports whether a group still lists a deleted character, as it may among several nodes. Whoever has
// taken the name since is not that member.
func (d *disk) isDeletedMember(g store.Group, name string) bool {
	for _, m := range g.Members {
		if _, exists := d.characters[m.ID]; m.Name == name && !exists {
			return true
		}
	}
	return false
}
