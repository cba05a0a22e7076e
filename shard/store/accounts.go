package store

import (
	"context"
	"database/sql"
	"math"

	"github.com/tickhold/tickhold/world"
)

// Account is a login, which owns characters.
type Account struct {
	ID   int64
	Name string
	// Bot accounts log in with tokens, and their names are apart from people's.
	Bot          bool
	PasswordHash string
	// BannedUntil is in Unix seconds.
	BannedUntil int64
	BanReason   string
}

// ForGood is the end of a ban that has none.
const ForGood = math.MaxInt64

// Account returns the account with a name, or [ErrNotFound].
func (db *DB) Account(ctx context.Context, name string, bot bool) (Account, error) {
	a := Account{Bot: bot}
	err := db.reader.query(ctx, `SELECT id, name, password_hash, banned_until, ban_reason FROM accounts WHERE name_key = ? AND bot = ?`,
		[]any{world.NameKey(name), bot}, func(row *sql.Rows) error {
			return row.Scan(&a.ID, &a.Name, &a.PasswordHash, &a.BannedUntil, &a.BanReason)
		})
	if err == nil && a.ID == 0 {
		err = ErrNotFound
	}
	return a, err
}

// CreateAccount returns a with its new id, or [ErrNameTaken].
func (db *DB) CreateAccount(ctx context.Context, a Account) (Account, error) {
	err := db.transactInGroup(ctx, func(ctx context.Context, tx *sql.Tx) error {
		return tx.QueryRowContext(ctx,
			`INSERT INTO accounts (name, name_key, bot, password_hash) VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING RETURNING id`,
			a.Name, world.NameKey(a.Name), a.Bot, a.PasswordHash).Scan(&a.ID)
	})
	return a, noRows(err, ErrNameTaken)
}

// Ban bans the account of a character until a time, or with 0 lifts its ban. It
// returns the account, or [ErrNotFound].
func (db *DB) Ban(ctx context.Context, character string, until int64, reason string) (Account, error) {
	a := Account{BannedUntil: until, BanReason: reason}
	err := db.writer.QueryRowContext(ctx,
		`UPDATE accounts SET banned_until = ?, ban_reason = ? WHERE id = (SELECT account_id FROM characters WHERE name_key = ?) RETURNING id, name, bot`,
		until, reason, world.NameKey(character)).Scan(&a.ID, &a.Name, &a.Bot)
	return a, noRows(err, ErrNotFound)
}
