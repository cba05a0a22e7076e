package store

import (
	"context"
	"time"

	"github.com/tickhold/tickhold/shard/store/internal/stmt"
	"github.com/tickhold/tickhold/world/saved"
)

// loggingOut is the part of an update that voids an account's keys and tokens. It takes the time.
const loggingOut = `generation = generation + 1, logged_out_at = ?`

// LogOut voids the keys and tokens of an account. It returns the changed account, or [ErrNotFound].
func (s *Accounts) LogOut(ctx context.Context, account int64) (Account, error) {
	return s.update(ctx, loggingOut+` WHERE id = ?`, time.Now().UnixMilli(), account)
}

// LoggedOutSince returns the accounts that have been logged out after a time.
func (s *Accounts) LoggedOutSince(ctx context.Context, since time.Time) (all []Account, err error) {
	const which = ` FROM accounts WHERE logged_out_at > 0 AND logged_out_at > ?` // The first is for the index.
	query := stmt.New(`SELECT `+accountColumns+which, since.UnixMilli())
	err = s.general.Read(ctx, query.Each(stmt.Collect(&all, (*Account).fields)))
	return all, err
}

// ChangeLogin gives an account the name, the password and the subject of next, and logs it out. It fails with
// [ErrNotFound] if the account has been logged out since it was read, or its password has changed. It may also
// fail with [ErrNameTaken] or [ErrSubjectTaken].
func (s *Accounts) ChangeLogin(ctx context.Context, was, next Account) (now Account, err error) {
	key := saved.NameKey(next.Name)
	err = s.general.Transact(ctx, func(tx *stmt.Tx) error {
		// A name's skeleton is claimed first, as that also settles a race for the name between two nodes.
		if next.Name != was.Name {
			tx.Add(stmt.New(`DELETE FROM account_skeletons WHERE owner = ?`, was.ID))
			exists := stmt.New(`SELECT id FROM accounts WHERE id = ?`+s.dialect.locking, was.ID)
			tx.Add(exists.Into(new(int64)).Or(ErrNotFound))
			tx.Add(accountNames.claim(was.ID, next.Name))
			// Names that differ only in case may have different skeletons.
			free := stmt.New(`SELECT 1 WHERE NOT EXISTS (
				SELECT 1 FROM accounts WHERE name_key = ? AND NOT bot AND id <> ?)`, key, was.ID)
			tx.Add(free.Into(new(int)).Or(ErrNameTaken))
		}
		if next.Subject != was.Subject {
			tx.Add(stmt.New(`SELECT 1 WHERE NOT EXISTS (SELECT 1 FROM accounts WHERE `+ofSubject+`)`,
				next.Issuer, next.Subject).Into(new(int)).Or(ErrSubjectTaken))
		}
		update := stmt.New(`UPDATE accounts SET name = ?, name_key = ?, password_hash = ?, issuer = ?, subject = ?, `+
			loggingOut+` WHERE id = ? AND generation = ? AND password_hash = ? RETURNING `+accountColumns,
			next.Name, key, next.PasswordHash, next.Issuer, next.Subject, time.Now().UnixMilli(),
			was.ID, was.Generation, was.PasswordHash)
		return tx.Run(update.Into(now.fields()...).Or(ErrNotFound))
	})
	return now, err
}
