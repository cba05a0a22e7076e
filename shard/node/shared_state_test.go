package node_test

import (
	"testing"

	"github.com/tickhold/tickhold/shard/node"
	"github.com/tickhold/tickhold/shard/store"
	"github.com/tickhold/tickhold/world/realmio"
)

func TestANodeAppliesAnOperationThatIsAwaited(t *testing.T) {
	db, err := store.Open(t.Context(), t.TempDir(), store.RetentionPolicy{})
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	r := walking(t, func(c *node.Config) { c.SharedState = db.SharedState })
	for _, want := range []string{`{"Previous":"","Value":"2"}`, `{"Previous":"2","Value":"4"}`} {
		add := realmio.ChangeKey{Verb: realmio.Add, Key: "n", Value: "2"}
		ticket, err := db.SharedState.Submit(t.Context(), add, realmio.Address{})
		if err != nil {
			t.Fatal(err)
		}
		if got, err := r.AwaitOutcome(t.Context(), db.SharedState, ticket); got.Data != want || err != nil {
			t.Errorf("the outcome is %+v, %v", got, err)
		}
	}
	if err := r.stop(); err != nil {
		t.Error(err)
	}
}
