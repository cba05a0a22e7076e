package store

import (
	"context"
	"math"

	"github.com/tickhold/tickhold/shard/store/internal/stmt"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/saved"
)

// Account is a login, which owns characters.
type Account struct {
	ID   int64
	Name string
	// Bot accounts log in with tokens, and may have the same name as a person's account.
	Bot          bool
	PasswordHash string
	// BannedUntil and MutedUntil are in Unix seconds.
	BannedUntil int64
	BanReason   string
	MutedUntil  int64
	// Role is empty for a player. Package admin knows the others.
	Role string
	// Issuer and Subject are the claims of the JWTs that log in to it, or empty.
	Issuer, Subject string
	// Generation rises each time that it is logged out everywhere. LoggedOutAt is the last, in Unix milliseconds.
	Generation, LoggedOutAt int64
	// Deleting is set once its deletion has begun.
	Deleting bool
}

// Permanent is the end time of a ban or a mute that never ends.
const Permanent = math.MaxInt64

const (
	accountColumns = `id, name, bot, password_hash, banned_until, ban_reason, role, muted_until,
		issuer, subject, generation, logged_out_at, deletion <> ''`
	ofSubject   = `issuer = ? AND subject = ? AND subject <> ''` // The last is for the index.
	ofCharacter = `id = (SELECT account_id FROM characters WHERE name_key = ?)`
)

func (a *Account) fields() []any {
	return []any{
		&a.ID, &a.Name, &a.Bot, &a.PasswordHash, &a.BannedUntil, &a.BanReason, &a.Role, &a.MutedUntil,
		&a.Issuer, &a.Subject, &a.Generation, &a.LoggedOutAt, &a.Deleting,
	}
}

// Accounts reads and changes accounts, and lists and creates their characters.
type Accounts struct{ *shared }

// Account returns the account with a name, or [ErrNotFound].
func (s *Accounts) Account(ctx context.Context, name string, bot bool) (Account, error) {
	return s.account(ctx, `name_key = ? AND bot = ?`, saved.NameKey(name), bot)
}

// AccountOf returns the account of a character, or [ErrNotFound].
func (s *Accounts) AccountOf(ctx context.Context, character string) (Account, error) {
	return s.account(ctx, ofCharacter, saved.NameKey(character))
}

// AccountByID returns the account with an id, or [ErrNotFound].
func (s *Accounts) AccountByID(ctx context.Context, id int64) (Account, error) {
	return s.account(ctx, `id = ?`, id)
}

// AccountOfSubject returns the account that a subject's JWTs log in to, or [ErrNotFound].
func (s *Accounts) AccountOfSubject(ctx context.Context, issuer, subject string) (Account, error) {
	return s.account(ctx, ofSubject, issuer, subject)
}

func (s *Accounts) account(ctx context.Context, which string, args ...any) (a Account, err error) {
	query := stmt.New(`SELECT `+accountColumns+` FROM accounts WHERE `+which, args...)
	err = s.general.ReadCoalesced(ctx, query.Into(a.fields()...).Or(ErrNotFound))
	return a, err
}

// CreateAccount returns a with its new id, or [ErrNameTaken]. A name is taken by one that looks like it too.
// The error is the same if its subject has an account.
func (s *Accounts) CreateAccount(ctx context.Context, a Account) (Account, error) {
	insert := stmt.New(`INSERT INTO accounts (name, name_key, bot, password_hash, issuer, subject)
		VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING RETURNING id`,
		a.Name, saved.NameKey(a.Name), a.Bot, a.PasswordHash, a.Issuer, a.Subject)
	err := s.general.TransactCoalesced(ctx, func(tx *stmt.Tx) error {
		if err := tx.Run(insert.Into(&a.ID).Or(ErrNameTaken)); err != nil || a.Bot {
			return err
		}
		return tx.Run(accountNames.claim(a.ID, a.Name))
	})
	return a, err
}

// Each of the next four methods returns the changed account, or [ErrNotFound].

// Ban bans the account of a character until a time, or with 0 lifts its ban.
func (s *Accounts) Ban(ctx context.Context, character string, until int64, reason string) (Account, error) {
	return s.update(ctx, `banned_until = ?, ban_reason = ? WHERE `+ofCharacter, until, reason, saved.NameKey(character))
}

// Mute keeps the account of a character from chat until a time, or with 0 lets it speak.
func (s *Accounts) Mute(ctx context.Context, character string, until int64) (Account, error) {
	return s.update(ctx, `muted_until = ? WHERE `+ofCharacter, until, saved.NameKey(character))
}

// SetRole gives an account a role.
func (s *Accounts) SetRole(ctx context.Context, account int64, role string) (Account, error) {
	return s.update(ctx, `role = ? WHERE id = ?`, role, account)
}

// SetPassword gives an account the hash of a new password.
func (s *Accounts) SetPassword(ctx context.Context, account int64, hash string) (Account, error) {
	return s.update(ctx, `password_hash = ? WHERE id = ?`, hash, account)
}

func (s *Accounts) update(ctx context.Context, change string, args ...any) (a Account, err error) {
	update := stmt.New(`UPDATE accounts SET `+change+` RETURNING `+accountColumns, args...)
	err = s.general.Transact(ctx, update.Into(a.fields()...).Or(ErrNotFound).Run)
	return a, err
}

// Summary is what a list of an account's characters shows of one.
type Summary struct {
	ID    world.CharacterID
	Name  string
	Level int
	// Map is its name as of MapEdition.
	Map        string
	MapEdition int
}

func (c *Summary) fields() []any { return []any{&c.ID, &c.Name, &c.Level, &c.Map, &c.MapEdition} }

// Characters returns an account's characters, the oldest first.
func (s *Accounts) Characters(ctx context.Context, account int64) (list []Summary, err error) {
	const columns = `id, name, level, map, map_edition`
	query := stmt.New(`SELECT `+columns+` FROM characters WHERE account_id = ? ORDER BY id`, account)
	err = s.general.ReadCoalesced(ctx, query.Each(stmt.Collect(&list, (*Summary).fields)))
	return list, err
}

// CreateCharacter adds c to an account that has fewer than limit characters, and returns its id. It may fail with
// [ErrTooMany] or [ErrNameTaken], or with [ErrNotFound] if the account is being deleted.
func (s *Accounts) CreateCharacter(
	ctx context.Context, account int64, c world.Character, limit int,
) (world.CharacterID, error) {
	err := s.general.TransactCoalesced(ctx, func(tx *stmt.Tx) error {
		var count int
		owner := stmt.New(`SELECT id FROM accounts WHERE id = ? AND deletion = ''`+s.dialect.locking, account)
		tx.Add(owner.Into(new(int64)).Or(ErrNotFound))
		tx.Add(stmt.New(`SELECT COUNT(*) FROM characters WHERE account_id = ?`, account).Into(&count))
		if err := tx.Run(); err != nil {
			return err
		}
		if count >= limit {
			return ErrTooMany
		}
		values := valuesOf(c, account, c.Name, saved.NameKey(c.Name), c.Bot)
		if err := tx.Run(stmt.New(insertCharacter, values...).Into(&c.ID).Or(ErrNameTaken)); err != nil {
			return err
		}
		if !c.Bot {
			if err := tx.Run(characterNames.claim(int64(c.ID), c.Name)); err != nil {
				return err
			}
		}
		now := s.clock.realmTime().now()
		return s.ledger.post(tx, now, StartingEntries(now, &c))
	})
	return c.ID, err
}
