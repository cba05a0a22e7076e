package store

import (
	"context"

	"github.com/tickhold/tickhold/shard/store/internal/stmt"
	"github.com/tickhold/tickhold/world"
)

// MaxAdminTokens is how many a realm may have.
const MaxAdminTokens = 100

// AdminToken is a credential of the admin API. The database has only its hash.
type AdminToken struct {
	Name   string
	Scopes []string
	Made   world.Time
}

func (t *AdminToken) fields() []any { return []any{&t.Name, jsonColumn{&t.Scopes}, &t.Made} }

// AdminTokens is the table admin_tokens.
type AdminTokens struct{ *shared }

// Add saves a token. It may fail with [ErrNameTaken] or [ErrTooMany].
func (a *AdminTokens) Add(ctx context.Context, t AdminToken, hash string) error {
	return a.general.Transact(ctx, func(tx *stmt.Tx) error {
		a.excludeRounds(tx) // and so any other node that counts them
		tx.Add(stmt.New(`INSERT INTO admin_tokens VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING`,
			t.Name, hash, jsonColumn{t.Scopes}, t.Made).Or(ErrNameTaken))
		var count int
		err := tx.Run(stmt.New(`SELECT COUNT(*) FROM admin_tokens`).Into(&count))
		if err == nil && count > MaxAdminTokens {
			return ErrTooMany
		}
		return err
	})
}

// Find returns the token with a hash, or [ErrNotFound].
func (a *AdminTokens) Find(ctx context.Context, hash string) (t AdminToken, err error) {
	query := stmt.New(`SELECT name, scopes, made FROM admin_tokens WHERE hash = ?`, hash)
	err = a.general.Read(ctx, query.Into(t.fields()...).Or(ErrNotFound))
	return t, err
}

// All returns them by name.
func (a *AdminTokens) All(ctx context.Context) (all []AdminToken, err error) {
	query := stmt.New(`SELECT name, scopes, made FROM admin_tokens ORDER BY name`)
	err = a.general.Read(ctx, query.Each(stmt.Collect(&all, (*AdminToken).fields)))
	return all, err
}

// Revoke deletes a token and returns it, or fails with [ErrNotFound].
func (a *AdminTokens) Revoke(ctx context.Context, name string) (t AdminToken, err error) {
	remove := stmt.New(`DELETE FROM admin_tokens WHERE name = ? RETURNING name, scopes, made`, name)
	err = a.general.Transact(ctx, remove.Into(t.fields()...).Or(ErrNotFound).Run)
	return t, err
}
