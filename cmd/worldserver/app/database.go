package app

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/tickhold/tickhold/cmd/internal/runfile"
	"github.com/tickhold/tickhold/shard/store"
)

// openDatabase locks the data folder, and leaves in it where the other commands find the realm.
func (s *server) openDatabase(ctx context.Context) (err error) {
	keep := store.Keep{Metrics: store.Retention(s.BotMetrics), Ledger: store.Retention(s.Ledger), StaffLog: store.Retention(s.StaffLog)}
	pointer := filepath.Join(s.Server.Data, "database_url")
	if s.Database.URL == "" {
		if s.db, err = store.Open(context.WithoutCancel(ctx), s.Server.Data, keep); err != nil {
			return err
		}
		s.onStop(s.db.Close)
		if err := os.Remove(pointer); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	}
	unlock, err := store.LockFolder(s.Server.Data)
	if err != nil {
		return err
	}
	s.onStop(unlock)
	if s.db, err = store.OpenPostgres(ctx, s.Database.URL, keep); err != nil {
		return err
	}
	s.onStop(s.db.Close)
	return runfile.WritePrivate(pointer, []byte(s.Database.URL+"\n"))
}
