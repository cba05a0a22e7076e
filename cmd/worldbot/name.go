package main

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/tickhold/tickhold/cmd/worldbot/internal/load"
)

const defaultName = "load"

// claimName keeps the plan's name from other runs of this user against the same realm, until release is called.
// Otherwise their bots would take over each other's characters. A plan with no name gets the first that is free.
func claimName(plan *load.Plan) (release func()) {
	given := plan.Name != ""
	if !given {
		plan.Name = defaultName
	}
	for number := 2; ; number++ {
		realmAndName := sha256.Sum256([]byte(plan.Key + " " + plan.Name))
		file := fmt.Sprintf("worldbot-%d-%x.lock", os.Getuid(), realmAndName[:8])
		lock := flock.New(filepath.Join(os.TempDir(), file))
		locked, err := lock.TryLock()
		if locked {
			return func() {
				_ = os.Remove(lock.Path()) // one that stays does no harm
				_ = lock.Unlock()
			}
		}
		if given || err != nil { // a machine with no place for the lock can still run one test at a time
			return func() {}
		}
		plan.Name = fmt.Sprint(defaultName, number)
	}
}
