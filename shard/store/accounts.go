package store

import (
	"context"
	"math"

	"github.com/tickhold/tickhold/world/saved"
)

// Account is a login, which owns characters.
type Account struct {
	ID   int64
	Name string
	// Bot accounts log in with tokens, and their names are apart from people's.
	Bot          bool
	PasswordHash string
	// BannedUntil and MutedUntil are in Unix seconds.
	BannedUntil int64
	BanReason   string
	MutedUntil  int64
	// Role is empty for a player. Package admin knows the others.
	Role string
}

// Permanent is the end of a ban or a mute that has none.
const Permanent = math.MaxInt64

const (
	accountColumns = `id, name, bot, password_hash, banned_until, ban_reason, role, muted_until`
	ofCharacter    = `id = (SELECT account_id FROM characters WHERE name_key = ?)`
)

func (a *Account) fields() []any {
	return []any{&a.ID, &a.Name, &a.Bot, &a.PasswordHash, &a.BannedUntil, &a.BanReason, &a.Role, &a.MutedUntil}
}

// Account returns the account with a name, or [ErrNotFound].
func (db *DB) Account(ctx context.Context, name string, bot bool) (Account, error) {
	return db.account(ctx, `name_key = ? AND bot = ?`, saved.NameKey(name), bot)
}

// AccountOf returns the account of a character, or [ErrNotFound].
func (db *DB) AccountOf(ctx context.Context, character string) (Account, error) {
	return db.account(ctx, ofCharacter, saved.NameKey(character))
}

func (db *DB) account(ctx context.Context, which string, args ...any) (a Account, err error) {
	err = db.general.readInGroup(ctx, with(`SELECT `+accountColumns+` FROM accounts WHERE `+which, args...).into(a.fields()...).or(ErrNotFound))
	return a, err
}

// CreateAccount returns a with its new id, or [ErrNameTaken].
func (db *DB) CreateAccount(ctx context.Context, a Account) (Account, error) {
	err := db.general.transactInGroup(ctx, func(tx *transaction) error {
		return tx.run(with(`INSERT INTO accounts (name, name_key, bot, password_hash) VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING RETURNING id`,
			a.Name, saved.NameKey(a.Name), a.Bot, a.PasswordHash).into(&a.ID).or(ErrNameTaken))
	})
	return a, err
}

// Each of these returns the account as it then is, or [ErrNotFound].

// Ban bans the account of a character until a time, or with 0 lifts its ban.
func (db *DB) Ban(ctx context.Context, character string, until int64, reason string) (Account, error) {
	return db.amend(ctx, `banned_until = ?, ban_reason = ? WHERE `+ofCharacter, until, reason, saved.NameKey(character))
}

// Mute keeps the account of a character from chat until a time, or with 0 lets it speak.
func (db *DB) Mute(ctx context.Context, character string, until int64) (Account, error) {
	return db.amend(ctx, `muted_until = ? WHERE `+ofCharacter, until, saved.NameKey(character))
}

// SetRole gives an account a role.
func (db *DB) SetRole(ctx context.Context, account int64, role string) (Account, error) {
	return db.amend(ctx, `role = ? WHERE id = ?`, role, account)
}

// SetPassword gives an account the hash of a new one.
func (db *DB) SetPassword(ctx context.Context, account int64, hash string) (Account, error) {
	return db.amend(ctx, `password_hash = ? WHERE id = ?`, hash, account)
}

func (db *DB) amend(ctx context.Context, change string, args ...any) (a Account, err error) {
	err = db.general.transact(ctx, func(tx *transaction) error {
		return tx.run(with(`UPDATE accounts SET `+change+` RETURNING `+accountColumns, args...).into(a.fields()...).or(ErrNotFound))
	})
	return a, err
}
