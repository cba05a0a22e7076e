package store

import (
	"errors"
	"fmt"
	"sync/atomic"
	"testing"

	"github.com/tickhold/tickhold/world"
)

// requireTaken checks whether a name is refused both to a person's new account and to a new character of account 1.
func requireTaken(t *testing.T, db *DB, name string, want bool) {
	t.Helper()
	_, accountErr := db.Accounts.CreateAccount(t.Context(), Account{Name: name})
	_, characterErr := db.Accounts.CreateCharacter(t.Context(), 1, world.Character{Name: name}, 100)
	for _, err := range []error{accountErr, characterErr} {
		if want && !errors.Is(err, ErrNameTaken) || !want && err != nil {
			t.Errorf("%+q: got %v, and want it taken: %v", name, err, want)
		}
	}
}

func TestALookAlikeIsTaken(t *testing.T) {
	inEachStore(t, func(t *testing.T, r realm) {
		db, ctx := r.open(t), t.Context()
		requireTaken(t, db, "Bill", false)
		requireTaken(t, db, "BiII", true)
		_, accountErr := db.Accounts.Account(ctx, "BiII", false)
		_, characterErr := db.Characters.Find(ctx, "BiII")
		if !errors.Is(accountErr, ErrNotFound) || !errors.Is(characterErr, ErrNotFound) {
			t.Errorf("the refused names were left behind: %v and %v", accountErr, characterErr)
		}
		must(t, db.Characters.Delete(ctx, 1))
		_, err := db.Accounts.CreateCharacter(ctx, 1, world.Character{Name: "BiII"}, 100)
		must(t, err)
		for _, name := range []string{"bot-10", "bot-lO"} {
			account, accountErr := db.Accounts.CreateAccount(ctx, Account{Name: name, Bot: true})
			_, characterErr := db.Accounts.CreateCharacter(ctx, account.ID, world.Character{Name: name, Bot: true}, 1)
			must(t, accountErr, characterErr)
		}
	})
}

// A capital I looks like an l, so "Ivan" and "ivan" are one name with two skeletons.
func TestAGuestCannotTakeANameInAnotherCase(t *testing.T) {
	inEachStore(t, func(t *testing.T, r realm) {
		db, ctx := r.open(t), t.Context()
		_, ownerErr := db.Accounts.CreateAccount(ctx, Account{Name: "Ivan"})
		guest, guestErr := db.Accounts.CreateAccount(ctx, Account{Name: "Guest-1"})
		must(t, ownerErr, guestErr)
		if _, err := db.Accounts.ChangeLogin(ctx, guest, Account{Name: "ivan"}); !errors.Is(err, ErrNameTaken) {
			t.Errorf("another's name gave %v", err)
		}
		_, err := db.Accounts.ChangeLogin(ctx, guest, Account{Name: "guest-1"})
		must(t, err)
	})
}

func TestOlderNamesAreKeptAndProtected(t *testing.T) {
	inEachStore(t, func(t *testing.T, r realm) {
		db, ctx := r.open(t), t.Context()
		for _, name := range []string{"Bill", "BiII"} {
			requireTaken(t, db, name, false)
			execute(t, db, `DELETE FROM account_skeletons`)
			execute(t, db, `DELETE FROM character_skeletons`)
		}
		execute(t, db, fmt.Sprintf(`WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < %d)
			INSERT INTO accounts (name, name_key, bot, password_hash) SELECT 'a' || i, 'a' || i, FALSE, '' FROM n`,
			2*namesAtOnce))
		must(t, db.Accounts.IndexNames(ctx), db.Accounts.IndexNames(ctx))
		for _, table := range []string{"account", "character"} {
			missing, err := r.query(t, fmt.Sprintf(
				`SELECT COUNT(*) FROM %ss WHERE id NOT IN (SELECT owner FROM %[1]s_skeletons)`, table))
			must(t, err)
			expect(t, table+"s with no skeleton", missing[1], "0")
		}
		first, firstErr := db.Characters.Find(ctx, "Bill")
		_, secondErr := db.Characters.Find(ctx, "BiII")
		must(t, firstErr, secondErr)
		requireTaken(t, db, "Bi11", true)
		must(t, db.Characters.Delete(ctx, first.ID))
		requireTaken(t, db, "Bi11", true)
	})
}

func TestTwoNodesCannotRaceForLookAlikes(t *testing.T) {
	_, a, b := twoNodes(t)
	ctx, nodes := t.Context(), []*peer{a, b}
	twins := []string{"Bill", "BiII", "Bi11", "BiIl", "BilI", "Bi1l", "Bil1", "BiI1"}
	var owners []int64 // one each, or the lock on an account would put them in order
	for i := range twins {
		account, err := a.Accounts.CreateAccount(ctx, Account{Name: fmt.Sprint("owner", i)})
		must(t, err)
		owners = append(owners, account.ID)
	}
	for round := range 10 {
		var accounts, characters atomic.Int64
		count := func(made *atomic.Int64, err error) error {
			if err == nil {
				made.Add(1)
			} else if !errors.Is(err, ErrNameTaken) {
				return err
			}
			return nil
		}
		together(t, len(twins), func(i int) error {
			node, name := nodes[i%2].Accounts, fmt.Sprint(twins[i], "-", round)
			_, accountErr := node.CreateAccount(ctx, Account{Name: name})
			_, characterErr := node.CreateCharacter(ctx, owners[i], world.Character{Name: name}, 100)
			return errors.Join(count(&accounts, accountErr), count(&characters, characterErr))
		})
		expect(t, "accounts and characters", [2]int64{accounts.Load(), characters.Load()}, [2]int64{1, 1})
	}
}
