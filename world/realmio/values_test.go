package realmio_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tickhold/tickhold/world/realmio"
)

func TestValuesFollowTheirChangesAndOldCopiesStay(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var values realmio.Values
	model := map[[2]string]string{}
	for range 500 {
		var changes []realmio.Entry
		for range random.IntN(8) {
			change := realmio.Entry{
				Space: fmt.Sprint(random.IntN(2)), Name: fmt.Sprint(random.IntN(12)),
				Value: []string{"", "1", "2"}[random.IntN(3)],
			}
			changes, model[[2]string{change.Space, change.Name}] = append(changes, change), change.Value
		}
		old, before := values, slices.Clone(values)
		values = values.With(changes)
		for key, want := range model {
			if got := values.Get(key[0], key[1]); got != want {
				t.Fatalf("after %v, %v is %q and not %q", changes, key, got, want)
			}
		}
		maps.DeleteFunc(model, func(_ [2]string, value string) bool { return value == "" })
		if len(values) != len(model) || !slices.Equal(old, before) {
			t.Fatalf("%v with %v is %v, and the first is now %v", before, changes, values, old)
		}
	}
}
