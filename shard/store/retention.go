package store

import (
	"fmt"
	"time"

	"github.com/tickhold/tickhold/shard/store/internal/stmt"
	"github.com/tickhold/tickhold/world"
)

// Retention is how much of a table of events is kept. Age counts only the time in which the realm runs.
// The zero value keeps everything.
type Retention struct {
	Age  time.Duration
	Rows int
}

// RetentionPolicy is the retention of the tables bot_metrics, ledger and staff_log.
type RetentionPolicy struct{ Metrics, Ledger, StaffLog Retention }

// pruner deletes the rows that a [RetentionPolicy] does not keep.
type pruner struct {
	policy  RetentionPolicy
	dialect *dialect
	clock   *Clock
}

// pruneAtOnce is how many more rows a commit may delete for each limit than it adds, so
// that a lower retention does not stall the saves.
const pruneAtOnce = 1000

func (p *pruner) prune(tx *stmt.Tx, table string, keep Retention, now world.Time, added int) {
	if added == 0 || keep == (Retention{}) {
		return
	}
	oldest := func(which string, bound any) {
		ids := fmt.Sprintf(p.dialect.inUnlocked, `SELECT id FROM `+table+` WHERE `+which+` LIMIT ?`)
		tx.Add(stmt.New(`DELETE FROM `+table+` WHERE id `+ids, bound, added+pruneAtOnce))
	}
	oldest(`id <= (SELECT MAX(id) FROM `+table+`) - ? ORDER BY id`, keep.Rows)
	oldest(`time < ? ORDER BY time`, p.clock.realmTime().before(now, keep.Age))
}
