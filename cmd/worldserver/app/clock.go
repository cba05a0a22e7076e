package app

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"go.uber.org/zap"

	"github.com/tickhold/tickhold/shard/store"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/content"
)

// longDowntime is a stop so long that the clock may be wrong.
const longDowntime = 30 * 24 * time.Hour

// reportClock tells the operator of anything unusual about realm time.
func (s *server) reportClock(start store.ClockStart) {
	log := s.log.Named("server")
	switch {
	case start.Rewind != nil:
		log.Warn("the clock was ahead when the realm last ran. " + describeRewind(*start.Rewind))
	case start.Ahead > store.ClockTolerance:
		log.Warn(`realm time is ahead of the clock; `+
			`if the clock is right, stop the realm and run "worldserver reset-clock"`,
			zap.String("realm_time", date(start.Now)), zap.String("clock", date(start.Now.Add(-start.Ahead))))
	case start.Downtime > longDowntime:
		log.Warn("the realm has not run for a long time; if the clock is wrong, correct it and restart",
			zap.String("last_ran", date(start.Now.Add(-start.Downtime))), zap.String("clock", date(start.Now)))
	}
}

func date(t world.Time) string { return time.UnixMilli(int64(t)).UTC().Format("2006-01-02 15:04 UTC") }

func describeRewind(r store.Rewind) string {
	if r.From == r.To {
		return "Realm time is not ahead of the clock, so nothing was changed."
	}
	text := fmt.Sprintf("Realm time went back from %s to %s, and so did every saved time.",
		date(r.From), date(r.To))
	if len(r.Fields) > 0 {
		text += " These fields of scripts may hold a wrong time, and were left as they are: " +
			content.Printable(strings.Join(r.Fields, ", ")) + "."
	}
	return text
}

func resetClockCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "reset-clock",
		Short: "Set realm time back to the machine's clock",
		Long: `Set realm time back to the machine's clock, after a run with a clock that was ahead.
Cooldowns, buffs, corpses and bans keep the time that they had left. Stop the server first.
A realm in PostgreSQL goes by the database's clock.`,
		Args: cobra.NoArgs,
	}
	return onRealm(cmd, func(realm storedRealm, _ []string) error {
		db, err := realm.open(cmd.Context())
		if err != nil {
			return err
		}
		done, err := db.Clock.Reset(cmd.Context(), time.Now())
		if err == nil {
			_, err = fmt.Fprintln(cmd.OutOrStdout(), describeRewind(done))
		}
		return errors.Join(err, db.Close())
	})
}

// open opens a realm that exists, for changes. It deletes no old rows.
func (r storedRealm) open(ctx context.Context) (*store.DB, error) {
	if err := r.query(ctx, `SELECT starts FROM realm`, func([]sql.NullString) error { return nil }); err != nil {
		return nil, err
	}
	if r.url != "" {
		return store.OpenPostgres(ctx, r.url, store.RetentionPolicy{})
	}
	return store.Open(ctx, r.dir, store.RetentionPolicy{})
}
