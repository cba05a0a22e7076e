package bot

import (
	"testing"
	"time"

	"github.com/tickhold/tickhold/proto"
)

func TestAWiperWaitsForItsCorpseInAnotherShard(t *testing.T) {
	for name, c := range map[string]struct {
		shard, corpse string
		waits         time.Duration
		violated      bool
	}{
		"its own shard":     {"1", "", 0, false},
		"its corpse comes":  {"2", "ada", 3 * time.Second, false},
		"another's comes":   {"2", "bo", corpseTimeout, true},
		"no corpse in view": {"2", "", corpseTimeout, true},
	} {
		r := newRig(t)
		w := &wiper{post: &proto.Place{Map: "cave"}, shard: 1}
		r.behaviour, r.config.Raid = w, NewRaid(1, "")
		_, _ = r.tell(0, `arrival {epoch: 2 self: 1 map: "cave" shard: `+c.shard+`}`,
			`view {epoch: 2 enters {name: "ada" status {id: 1 state: GHOST}}}`)
		began := r.clock
		for w.awaitsCorpse(r.Bot) && r.clock.Sub(began) < time.Minute {
			view := `view {epoch: 2}`
			if r.clock.Sub(began) == 2*time.Second && c.corpse != "" {
				view = `view {epoch: 2 enters {kind: CORPSE name: "` + c.corpse + `" status {id: 2}}}`
			}
			_, _ = r.tell(time.Second, view)
		}
		r.notes = nil
		w.revived(r.Bot, Note{Way: proto.Revival_AT_CORPSE, Death: &proto.Death{Shard: 1, Radius: 768}})
		if waited := r.clock.Sub(began); waited != c.waits || r.violated() != c.violated {
			t.Errorf("%s: it waited %v, and noted %v", name, waited, r.notes)
		}
	}
}
