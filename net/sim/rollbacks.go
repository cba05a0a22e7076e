package sim

import (
	"bytes"
	"slices"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/world"
)

// These mark what the handlers in testdata/rollbacks.lua do before they fail.
const (
	doomed           = "doomed"
	doomedGold       = 7777
	doomedExperience = 77_770_000
)

// checkRollbacks fails if anything shows of a handler that has failed.
func (r *runner) checkRollbacks(out *shard.Output) {
	const invariant = "all or nothing"
	for _, l := range out.ScriptLogs {
		if l.Failed && l.File == "rollbacks.lua" {
			r.node.tally["rollbacks checked"] += 1 + l.Skipped
		}
	}
	for _, entry := range out.Ledger {
		if entry.Count == doomedGold {
			fail(invariant, "the ledger has %+v", entry)
		}
	}
	for _, c := range out.Saves {
		field := slices.ContainsFunc(c.Fields, func(f world.Field) bool { return f.Name == doomed })
		if field || c.Progress(doomed).Step > 0 || c.Experience >= doomedExperience || c.Bag.Gold >= doomedGold {
			fail(invariant, "%s is saved as %+v", c.Name, c)
		}
	}
	for _, d := range out.Deliveries {
		if bytes.Contains(d.Data, []byte(doomed)) {
			fail(invariant, "a client is sent %q", d.Data)
		}
	}
}
