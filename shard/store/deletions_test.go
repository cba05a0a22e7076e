package store

import (
	"errors"
	"testing"
)

func TestAPlayerWhoWasLoggedOutMeanwhileDeletesNothing(t *testing.T) {
	inEachStore(t, func(t *testing.T, r realm) {
		accounts, ctx := r.open(t).Accounts, t.Context()
		stale, err := accounts.CreateAccount(ctx, Account{Name: "Ivan"})
		must(t, err)
		current, err := accounts.LogOut(ctx, stale.ID)
		must(t, err)
		if _, err := accounts.BeginOwnDeletion(ctx, stale); !errors.Is(err, ErrNotFound) {
			t.Errorf("a request from before the logout gave %v", err)
		}
		begun, err := accounts.Deletions(ctx, 10)
		must(t, err)
		expect(t, "deletions after the refusal", len(begun), 0)

		for range 2 { // It is safe to repeat.
			_, err = accounts.BeginOwnDeletion(ctx, current)
			must(t, err)
		}
		begun, err = accounts.Deletions(ctx, 10)
		must(t, err)
		expect(t, "deletions", len(begun), 1)
	})
}
