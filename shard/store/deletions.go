package store

import (
	"context"
	"fmt"
	"time"

	"github.com/tickhold/tickhold/shard/store/internal/stmt"
	"github.com/tickhold/tickhold/world"
)

// Deletion is an account that is being deleted.
type Deletion struct {
	Account Account
	// Characters is those that it had when its deletion began.
	Characters []Named
}

// Named is a character's id and its name.
type Named struct {
	ID   world.CharacterID `json:"id"`
	Name string            `json:"name"`
}

// Alias returns what takes the place of the names of a deleted account. No name can look like it.
func Alias(account int64) string { return fmt.Sprint("deleted#", account) }

// BeginDeletion logs an account out for good, and adds it to [Accounts.Deletions]. It is safe to repeat. It returns
// the changed account, or [ErrNotFound].
func (s *Accounts) BeginDeletion(ctx context.Context, account int64) (Account, error) {
	return s.beginDeletion(ctx, account, `TRUE`)
}

// BeginOwnDeletion is [Accounts.BeginDeletion] at a player's request. It also fails with [ErrNotFound] if the account
// has been logged out since it was read, as it is when its password changes.
func (s *Accounts) BeginOwnDeletion(ctx context.Context, was Account) (Account, error) {
	return s.beginDeletion(ctx, was.ID, `generation = ? OR deletion <> ''`, was.Generation)
}

func (s *Accounts) beginDeletion(ctx context.Context, account int64, onlyIf string, args ...any) (a Account, err error) {
	args = append([]any{time.Now().UnixMilli(), account}, args...)
	err = s.general.Transact(ctx, func(tx *stmt.Tx) error {
		characters := []Named{}
		// This locks the account's row, so no character can be added after the list is read.
		tx.Add(stmt.New(`UPDATE accounts SET `+loggingOut+` WHERE id = ? AND (`+onlyIf+`) RETURNING `+accountColumns,
			args...).Into(a.fields()...).Or(ErrNotFound))
		list := stmt.New(`SELECT id, name FROM characters WHERE account_id = ? ORDER BY id`, account)
		err := tx.Run(list.Each(stmt.Collect(&characters, func(c *Named) []any { return []any{&c.ID, &c.Name} })))
		tx.Add(stmt.New(`UPDATE accounts SET deletion = ? WHERE id = ? AND deletion = ''`,
			jsonColumn{characters}, account))
		return err
	})
	a.Deleting = err == nil
	return a, err
}

// Deletions returns the deletions that have begun and not ended, up to a count.
func (s *Accounts) Deletions(ctx context.Context, count int) (all []Deletion, err error) {
	query := stmt.New(`SELECT `+accountColumns+`, deletion FROM accounts
		WHERE deletion <> '' ORDER BY id LIMIT ?`, count)
	fields := func(d *Deletion) []any { return append(d.Account.fields(), jsonColumn{&d.Characters}) }
	err = s.general.Read(ctx, query.Each(stmt.Collect(&all, fields)))
	return all, err
}

// EndDeletion deletes an account whose deletion has begun, and whose characters are gone. It is safe to repeat.
func (s *Accounts) EndDeletion(ctx context.Context, account int64) error {
	return s.general.Transact(ctx, stmt.New(`DELETE FROM accounts WHERE id = ? AND deletion <> ''`, account).Run)
}
