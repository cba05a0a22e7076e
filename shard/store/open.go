package store

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/tickhold/tickhold/shard/store/internal/stmt"
	"github.com/tickhold/tickhold/shard/store/postgres"
	"github.com/tickhold/tickhold/shard/store/sqlite"
	"github.com/tickhold/tickhold/world"
)

// Open opens the SQLite database in a data folder, creating or upgrading it as needed.
// It holds a lock on the folder until Close.
func Open(ctx context.Context, dir string, policy RetentionPolicy) (*DB, error) {
	unlock, err := sqlite.LockFolder(dir)
	if err != nil {
		return nil, err
	}
	if err := checkInSQLite(dir); err != nil {
		return nil, errors.Join(err, unlock())
	}
	notices, err := sqlite.PrepareFolder(dir)
	if err != nil {
		return nil, errors.Join(err, unlock())
	}
	path := filepath.Join(dir, sqlite.DatabaseFile)
	files, err := sqlite.Open(ctx, path)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), unlock())
	}
	db := newDB(sqliteDialect, policy, files.ForSaves(), files)
	db.Files, db.Notices = files, notices
	db.release = func() error { return errors.Join(files.Close(), unlock()) }
	if err := files.Transact(ctx, db.restart); err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), db.Close())
	}
	return db, nil
}

// restart counts a start, and writes off what lay on the ground when the realm last ran.
func (db *DB) restart(tx *stmt.Tx) error {
	var lastSave world.Time
	count := stmt.New(`UPDATE realm SET starts = starts + 1 RETURNING starts, time`)
	if err := tx.Run(count.Into(&db.StartCount, &lastSave)); err != nil {
		return err
	}
	return db.ledger.writeOffGrounds(tx, lastSave, `TRUE`)
}

// OpenPostgres opens the realm in a PostgreSQL database, creating or upgrading its tables as
// needed. Nodes may be running on it.
func OpenPostgres(ctx context.Context, url string, policy RetentionPolicy) (*DB, error) {
	config, err := postgres.ParseURL(url)
	if err != nil {
		return nil, err
	}
	if err := postgres.Upgrade(ctx, config.ConnConfig); err != nil {
		return nil, postgres.InDatabase(config, err)
	}
	// Each kind of work has its own connections, so that none waits for another.
	var pools postgres.Pools
	saves, savesErr := pools.Add(config, 2)
	renewals, renewalsErr := pools.Add(config, 1)
	claims, claimsErr := pools.Add(config, 3)
	general, generalErr := pools.Add(config, 4)
	rounds, roundsErr := pools.Add(config, 1)
	db := newDB(postgresDialect, policy, saves, general)
	db.SharedState.rounds = rounds
	db.Leases = &Leases{shared: db.shared, renewals: renewals, claims: claims, characters: db.Characters}
	db.release = pools.Close
	var fsync bool
	err = errors.Join(savesErr, renewalsErr, claimsErr, generalErr, roundsErr)
	if err == nil {
		query := stmt.New(`SELECT secret, current_setting('fsync')::boolean FROM cluster`)
		err = general.Read(ctx, query.Into(&db.Secret, &fsync))
	}
	if err != nil {
		return nil, errors.Join(postgres.InDatabase(config, err), db.Close())
	}
	if !fsync { // No session can change this setting.
		db.Notices = []string{"PostgreSQL runs with fsync off, so a power cut can destroy the realm; turn it on"}
	}
	return db, nil
}
