package store

import (
	"fmt"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tickhold/tickhold/world"
)

func TestAnAccountListsItsOwnCharacters(t *testing.T) {
	inEachStore(t, func(t *testing.T, r realm) {
		db := r.open(t)
		ada, _ := create(t, db, "Ada"), create(t, db, "Bo")
		second := world.Character{Name: "Cy", Level: 7, Map: "cave", MapEdition: 3, Edition: 2}
		id, err := db.Accounts.CreateCharacter(t.Context(), 1, second, 2)
		got, listErr := db.Accounts.Characters(t.Context(), 1)
		must(t, err, listErr)
		want := []Summary{{ID: ada.ID, Name: "Ada"}, {id, "Cy", 7, "cave", 3}}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
	})
}

// BenchmarkNewLogins does the database's work for new bots, 32 at a time.
func BenchmarkNewLogins(b *testing.B) {
	db, ctx := realm{dir: b.TempDir()}.open(b), b.Context()
	var begun atomic.Int64
	var workers sync.WaitGroup
	b.ReportAllocs()
	b.ResetTimer()
	for range 32 {
		workers.Go(func() {
			for n := begun.Add(1); n <= int64(b.N); n = begun.Add(1) {
				name := fmt.Sprint("bot-", n)
				_, _ = db.Accounts.Account(ctx, name, true)
				account, _ := db.Accounts.CreateAccount(ctx, Account{Name: name, Bot: true})
				id, _ := db.Accounts.CreateCharacter(ctx, account.ID, world.Character{Name: name}, 1)
				_, _ = db.Accounts.Characters(ctx, account.ID)
				if _, err := db.Characters.Load(ctx, id); err != nil {
					b.Error(err)
				}
			}
		})
	}
	workers.Wait()
}
