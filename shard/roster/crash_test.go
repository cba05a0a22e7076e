package roster_test

import (
	"testing"
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/world"
)

func TestACharacterThatACrashLeftNoRecordOfComesBackFromItsLastSave(t *testing.T) {
	for name, others := range map[string][]world.Character{
		"with no records":       nil,
		"with another's record": {{ID: 99, Name: "bob", Map: "town", Health: 1, Level: 9}},
	} {
		t.Run(name, func(t *testing.T) {
			realm, id := newRealm(t, roomy)
			first := realm.Login(id)
			realm.Tick()
			realm.Stalled = true
			first.Do(toCave)
			realm.Wait(100 * time.Millisecond)
			realm.Send(roster.Saving{Stalled: true})
			for _, s := range realm.Roster.Status().Shards {
				if s.Map == "cave" {
					realm.CrashWith(s.ID, &shard.Crash{Characters: others})
				}
			}
			realm.Tick()
			if !first.Ended || first.Reason != proto.Reason_SERVER_ERROR || seatsTaken(realm) != 0 {
				t.Fatalf("the client ended %v with %v, and %d seats are taken",
					first.Ended, first.Reason, seatsTaken(realm))
			}

			second := realm.Login(id)
			realm.Wait(10 * time.Second)
			realm.Stalled = false
			realm.Tick()
			realm.Send(roster.Saving{})
			realm.Wait(time.Second)
			if saved := realm.Saved[id]; second.Arrival.GetMap() != "cave" || saved.Name != "ada" || saved.Level != 1 {
				t.Errorf("it came back with %v, as %+v", second.Arrival, saved)
			}
			second.Logout()
			realm.Wait(time.Second)
			requireEmpty(t, realm)
		})
	}
}
