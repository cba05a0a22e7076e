package store

import (
	"context"

	"github.com/tickhold/tickhold/world"
)

// Account is a login, which owns characters.
type Account struct {
	ID   int64
	Name string
	// Bot accounts log in with tokens, and their names are apart from people's.
	Bot          bool
	PasswordHash string
}

// Account returns the account with a name, or [ErrNotFound].
func (db *DB) Account(ctx context.Context, name string, bot bool) (Account, error) {
	a := Account{Bot: bot}
	err := db.reader.QueryRowContext(ctx,
		`SELECT id, name, password_hash FROM accounts WHERE name_key = ? AND bot = ?`,
		world.NameKey(name), bot).Scan(&a.ID, &a.Name, &a.PasswordHash)
	return a, noRows(err, ErrNotFound)
}

// CreateAccount returns a with its new id, or [ErrNameTaken].
func (db *DB) CreateAccount(ctx context.Context, a Account) (Account, error) {
	err := db.writer.QueryRowContext(ctx,
		`INSERT INTO accounts (name, name_key, bot, password_hash) VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING RETURNING id`,
		a.Name, world.NameKey(a.Name), a.Bot, a.PasswordHash).Scan(&a.ID)
	return a, noRows(err, ErrNameTaken)
}
