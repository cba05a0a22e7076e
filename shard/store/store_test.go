package store

import (
	"errors"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/tickhold/tickhold/world"
)

var testRetention = RetentionPolicy{
	Metrics:  Retention{Age: time.Minute, Rows: 5},
	Ledger:   Retention{Age: time.Hour, Rows: 3},
	StaffLog: Retention{Age: time.Hour, Rows: 3},
}

func saving(characters ...world.Character) Batch { return Batch{Characters: characters} }

func create(t testing.TB, db *DB, name string) world.Character {
	t.Helper()
	account, err := db.Accounts.CreateAccount(t.Context(), Account{Name: name})
	c := world.Character{Name: name, Bot: true}
	if err == nil {
		c.ID, err = db.Accounts.CreateCharacter(t.Context(), account.ID, c, 1)
	}
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// fill gives each field of v a value of its own, so that a field with no column shows.
func fill(v reflect.Value, next *int64) {
	*next++
	switch {
	case v.Type() == reflect.TypeFor[world.Field]():
		v.Set(reflect.ValueOf(world.Field{Name: "<é'", Value: `{"b":[1.5,true],"a":"é"}`}))
	case v.Kind() == reflect.Struct:
		for _, field := range v.Fields() {
			fill(field, next)
		}
	case v.Kind() == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem(), next)
	case v.Kind() == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fill(v.Index(0), next)
	case v.Kind() == reflect.Map:
		key, value := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
		fill(key, next)
		fill(value, next)
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(key, value)
	case v.CanFloat():
		v.SetFloat(float64(*next) / 10)
	case v.CanInt():
		v.SetInt(*next)
	case v.CanUint():
		v.SetUint(uint64(*next))
	case v.Kind() == reflect.Bool:
		v.SetBool(true)
	default:
		v.SetString(strings.Repeat("'é", int(*next)))
	}
}

func TestEveryFieldOfACharacterOutlastsARestart(t *testing.T) {
	inEachStore(t, func(t *testing.T, r realm) {
		db, _ := r.start(t)
		made := create(t, db, "Ada")
		var want world.Character
		fill(reflect.ValueOf(&want).Elem(), new(int64))
		want.ID, want.Name = made.ID, made.Name
		if err := errors.Join(db.Characters.Save(t.Context(), 1234, saving(want)), db.Close()); err != nil {
			t.Fatal(err)
		}

		db = r.open(t) // Joining would set the clock, so this reads the time first.
		lastCommit := lastCommitTime(t, db)
		start := r.join(t, db)
		got, err := db.Characters.Load(t.Context(), want.ID)
		want.UseTiledCoordinates()
		if diff := cmp.Diff(want, got); diff != "" || err != nil {
			t.Errorf("%v (-want +got):\n%s", err, diff)
		}
		if start != 2 || lastCommit != 1234 {
			t.Errorf("start %d, last commit at %d", start, lastCommit)
		}
	})
}

func TestABatchWithAStaleEpochIsRejectedWhole(t *testing.T) {
	inEachStore(t, func(t *testing.T, r realm) {
		db := r.open(t)
		ada, bo := create(t, db, "Ada"), create(t, db, "Bo")
		bo.Epoch = 5
		if err := db.Characters.Save(t.Context(), 1, saving(bo)); err != nil {
			t.Fatal(err)
		}
		ada.Level, bo.Epoch = 9, 4
		err := db.Characters.Save(t.Context(), 2, saving(ada, bo))
		if got, _ := db.Characters.Load(t.Context(), ada.ID); !errors.Is(err, ErrStaleEpoch) || got.Level != 0 {
			t.Errorf("got %v, and Ada has level %d", err, got.Level)
		}
	})
}

func TestNamesAndIDsAreUnique(t *testing.T) {
	inEachStore(t, func(t *testing.T, r realm) {
		db, ctx := r.open(t), t.Context()
		zoe := create(t, db, "Zoë")
		for _, twin := range []string{"ZOË", "zoe\u0308", "Ｚoë"} {
			_, accountErr := db.Accounts.CreateAccount(ctx, Account{Name: twin})
			_, characterErr := db.Accounts.CreateCharacter(ctx, 1, world.Character{Name: twin}, 8)
			if !errors.Is(accountErr, ErrNameTaken) || !errors.Is(characterErr, ErrNameTaken) {
				t.Errorf("%q: got %v and %v", twin, accountErr, characterErr)
			}
		}
		if _, err := db.Accounts.Account(ctx, "zoë", true); !errors.Is(err, ErrNotFound) {
			t.Errorf("a bot found a person's account: %v", err)
		}
		_, err := db.Accounts.CreateCharacter(ctx, 1, world.Character{Name: "Second"}, 1)
		if !errors.Is(err, ErrTooMany) {
			t.Errorf("past the limit: %v", err)
		}
		err, again := db.Characters.Delete(ctx, zoe.ID), db.Characters.Delete(ctx, zoe.ID)
		if err != nil || !errors.Is(again, ErrNotFound) {
			t.Errorf("deleting twice: %v, then %v", err, again)
		}
		if next := create(t, db, "Next"); next.ID == zoe.ID {
			t.Error("a deleted character's id was given again")
		}
	})
}

func TestOpenRefusesALockedFolder(t *testing.T) {
	r := realm{dir: t.TempDir()}
	r.open(t)
	if _, err := r.try(t.Context()); err == nil || !strings.Contains(err.Error(), "in use by another server") {
		t.Errorf("a second Open: %v", err)
	}
}

func TestOpenRefusesANewerFormat(t *testing.T) {
	inEachStore(t, func(t *testing.T, r realm) {
		db := r.open(t)
		execute(t, db, `INSERT INTO goose_db_version (version_id, is_applied) VALUES (999, TRUE)`)
		must(t, db.Close())
		_, err := r.try(t.Context())
		if err == nil || !strings.Contains(err.Error(), "format 999, from a newer version") {
			t.Errorf("a newer format: %v", err)
		}
	})
}

func TestTheQueueKeepsTheLatestStateOfEach(t *testing.T) {
	var q Queue
	q.Add(1, Batch{Characters: []world.Character{{ID: 1, Revision: 1}, {ID: 2, Revision: 1}}})
	q.Take()
	q.Add(1, Batch{Characters: []world.Character{{ID: 2, Revision: 2}, {ID: 3, Revision: 1}}})
	q.Add(1, Batch{Characters: []world.Character{{ID: 3, Revision: 2}}})
	q.Done(errors.New("the disk is full"))
	want := []world.Character{{ID: 1, Revision: 1}, {ID: 2, Revision: 2}, {ID: 3, Revision: 2}}
	if diff := cmp.Diff(want, q.Take().Characters); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	q.Done(nil)
	if !q.Take().Empty() {
		t.Error("something is left")
	}
}

func TestANodeRepeatsAFailedBatchUnchanged(t *testing.T) {
	q := Queue{Node: 7}
	q.Add(1, Batch{Characters: []world.Character{{ID: 1, Revision: 1}}})
	q.Take()
	q.Add(2, Batch{Characters: []world.Character{{ID: 1, Revision: 2}}})
	q.Done(errors.New("the connection was lost"))
	for seq := range int64(2) {
		want := Batch{Characters: []world.Character{{ID: 1, Revision: uint64(seq + 1)}}, Node: 7, Seq: seq + 1}
		if diff := cmp.Diff(want, q.Take()); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
		q.Done(nil)
	}
}
