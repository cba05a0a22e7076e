package app

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"go.uber.org/zap"

	"github.com/tickhold/tickhold/shard/store"
	"github.com/tickhold/tickhold/shard/store/sqlite"
)

// newRealmMarker is a file that marks a new SQLite realm until the operator has been told of it,
// because the start that creates the realm may still fail.
const newRealmMarker = "realm.new"

// openDatabase locks the data folder and opens its realm. It refuses a database that holds another realm.
func (s *server) openDatabase(ctx context.Context) error {
	keep := store.RetentionPolicy{
		Metrics: store.Retention(s.BotMetrics), Ledger: store.Retention(s.Ledger),
		StaffLog: store.Retention(s.StaffLog),
	}
	if s.Database.URL == "" {
		return s.openSQLite(ctx, keep)
	}
	return s.openPostgres(ctx, keep)
}

func (s *server) openSQLite(ctx context.Context, keep store.RetentionPolicy) (err error) {
	if s.db, err = store.Open(context.WithoutCancel(ctx), s.Server.Data, keep); err != nil {
		return err
	}
	s.onStop(s.db.Close)
	if s.db.StartCount == 1 {
		return os.WriteFile(filepath.Join(s.Server.Data, newRealmMarker), nil, 0o600)
	}
	return nil
}

func (s *server) openPostgres(ctx context.Context, keep store.RetentionPolicy) error {
	unlock, err := sqlite.LockFolder(s.Server.Data)
	if err != nil {
		return err
	}
	s.onStop(unlock)
	home, err := store.ReadLocation(s.Server.Data)
	if err != nil {
		return err
	}
	if err := home.CheckPostgres(ctx, s.Database.URL); err != nil {
		return err
	}
	if s.db, err = store.OpenPostgres(ctx, s.Database.URL, keep); err != nil {
		return err
	}
	s.onStop(s.db.Close)
	return s.db.RecordLocation(s.Server.Data, s.Database.URL)
}

// announceNewRealm lets an operator who expected an old realm see that this is not it.
func (s *server) announceNewRealm(w io.Writer) {
	marked := os.Remove(filepath.Join(s.Server.Data, newRealmMarker)) == nil
	place, isNew := "PostgreSQL", s.self.ID == 1
	if s.Database.URL == "" {
		place, isNew = s.Server.Data, marked
		if absolute, err := filepath.Abs(place); err == nil {
			place = absolute
		}
	}
	if isNew {
		s.log.Named("server").Info("made a new realm", zap.String("in", place))
		fmt.Fprintf(w, "\nThis is a new realm: there was none in %s.\n", place)
	}
}
