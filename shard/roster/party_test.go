package roster_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard/internal/rig"
	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/worldtest"
	"github.com/tickhold/tickhold/world/zoneio"
)

const withDen = `
-- world.toml --
[map.den]
private = true
-- town --
....
-- cave --
....
-- den --
....
warp 0,0 town 2,0`

func say(line string) zoneio.Command { return worldtest.Command("say: %q", line) }

// trio is three who have just logged in to a realm with two shards of each map.
type trio struct {
	*rig.Realm
	ada, bo, cy *rig.Client
}

func newTrio(t *testing.T) trio {
	w := worldtest.Sketch(t, withDen)
	realm := rig.New(t, w, roster.Size{Count: 2, Max: 2, Capacity: 10})
	login := func(name string) *rig.Client { return realm.Login(realm.Create(saved.NewCharacter(w, name, w.Start))) }
	r := trio{realm, login("ada"), login("bo"), login("cy")}
	realm.Tick()
	return r
}

// atEachStepOf has the trio start something again and again, and interrupts it before each
// step in turn. The outcomes that check returns must include all that are wanted.
func atEachStepOf(t *testing.T, start, interrupt func(trio), check func(*testing.T, trio) string, wanted ...string) {
	outcomes := map[string]bool{}
	for at, reached := 0, true; reached; at++ {
		t.Run(fmt.Sprint("step ", at), func(t *testing.T) {
			r, step := newTrio(t), 0
			start(r)
			r.BeforeStep = func() {
				step++
				if step-1 == at {
					interrupt(r)
				}
			}
			r.Wait(40 * time.Millisecond)
			reached, r.BeforeStep = step > at, nil
			if reached {
				r.Wait(400 * time.Millisecond)
				outcomes[check(t, r)] = true
				r.Send(roster.Stop{})
				r.Wait(400 * time.Millisecond)
				requireEmpty(t, r.Realm)
			}
		})
	}
	for _, outcome := range wanted {
		if !outcomes[outcome] {
			t.Errorf("no step led to %q, only to %v", outcome, outcomes)
		}
	}
}

func where(c *rig.Client) string { return fmt.Sprint(c.Arrival.Map, "/", c.Arrival.Shard) }

func TestALeaderLeavesAtEachStepOfAHandoff(t *testing.T) {
	leaves := map[string]func(trio){
		"logs out": func(r trio) { r.ada.Logout() },
		// A zone would refuse the command once the leader had left it.
		"leaves the party": func(r trio) {
			leave := zoneio.Petitioned{Verb: proto.Petition_LEAVE}
			r.Send(roster.Report{Report: zoneio.Report{Character: 1, News: leave}})
		},
	}
	for how, leave := range leaves {
		for _, area := range []string{"cave", "den"} {
			t.Run(how+" on the way to the "+area, func(t *testing.T) {
				atEachStepOf(t, func(r trio) {
					r.ada.Do(say("/invite bo"))
					r.ada.Do(say("/invite cy"))
					r.Tick()
					r.bo.Do(say("/party accept"))
					r.cy.Do(say("/party accept"))
					r.Wait(400 * time.Millisecond)
					r.ada.Do(worldtest.Command("teleport {map: %q x: 3}", area))
					r.Tick()
					r.bo.Do(worldtest.Command("teleport {map: %q x: 3}", area))
				}, leave, func(t *testing.T, r trio) string {
					r.cy.Do(worldtest.Command("teleport {map: %q x: 3}", area))
					r.Wait(100 * time.Millisecond)
					r.Now = r.Now.Add(2 * time.Minute) // which a leader may stay away for
					r.Wait(100 * time.Millisecond)
					if r.bo.Arrival.Map != area || where(r.bo) != where(r.cy) ||
						area == "den" && !r.ada.Ended && where(r.ada) == where(r.bo) {
						t.Errorf("ada is in %s, bo in %s and cy in %s", where(r.ada), where(r.bo), where(r.cy))
					}
					for _, party := range r.Groups {
						if leader := party.Members[0]; leader.Name == "ada" || leader.Rank != proto.Member_LEADER {
							t.Errorf("the party is saved as %+v", party)
						}
					}
					return fmt.Sprint(len(r.Groups), " party")
				}, "1 party")
			})
		}
	}
}

func TestAWhisperAtEachStepOfAHandoff(t *testing.T) {
	whisper := func(r trio) { r.bo.Do(say("/w ada psst")) }
	atEachStepOf(t, func(r trio) { r.ada.Do(toCave) }, whisper, func(t *testing.T, r trio) string {
		var heard []string
		for _, m := range r.ada.Heard {
			if m.GetArrival() != nil {
				heard = append(heard, m.GetArrival().Map)
			} else if chat := m.GetSocial().GetChat(); chat != nil {
				heard = append(heard, chat.Text)
			}
		}
		if len(heard) != 3 {
			t.Errorf("ada heard %q", heard)
		}
		return fmt.Sprint(heard)
	}, "[town psst cave]", "[town cave psst]")
}

func TestALogoutAtEachStepOfASummons(t *testing.T) {
	for _, who := range []string{"the summoned", "the summoner"} {
		t.Run(who, func(t *testing.T) {
			var reply chan zoneio.Operated
			atEachStepOf(t, func(r trio) {
				r.bo.Do(worldtest.Command("teleport {map: 'den' x: 3}"))
				r.Wait(400 * time.Millisecond)
				reply = make(chan zoneio.Operated, 1)
				summon := zoneio.Operation{Verb: zoneio.Summon, Text: "bo"}
				r.Send(roster.Request{Name: "ada", Operation: summon, Reply: reply})
			}, func(r trio) {
				map[string]*rig.Client{"the summoned": r.ada, "the summoner": r.bo}[who].Logout()
			}, func(t *testing.T, r trio) string {
				saved := r.Saved[1]
				if len(reply) != 1 || r.InZones() != 2 || seatsTaken(r.Realm) != 2 ||
					saved.Map != r.ada.Arrival.Map || saved.Epoch != r.ada.Arrival.Epoch {
					t.Errorf("%d replies, %d in zones, %d seats; ada arrived with %v, and is saved as %+v",
						len(reply), r.InZones(), seatsTaken(r.Realm), r.ada.Arrival, saved)
				}
				return r.ada.Arrival.Map
			}, "town", "den")
		})
	}
}

func TestASummonsAtEachStepOfALogout(t *testing.T) {
	var reply chan zoneio.Operated
	atEachStepOf(t, func(r trio) { r.ada.Logout() }, func(r trio) {
		reply = make(chan zoneio.Operated, 1)
		r.Send(roster.Request{Name: "ada", Operation: zoneio.Operation{Verb: zoneio.Summon, Text: "bo"}, Reply: reply})
	}, func(t *testing.T, r trio) string {
		if !r.ada.Ended || len(reply) != 1 || (<-reply).Refusal != proto.Reason_NO_SUCH_CHARACTER ||
			seatsTaken(r.Realm) != 2 {
			t.Errorf("ada has ended: %v; %d seats are taken", r.ada.Ended, seatsTaken(r.Realm))
		}
		return "refused"
	}, "refused")
}

func TestTheLongestRollsFitInFrames(t *testing.T) {
	const members = 120
	w := worldtest.Sketch(t, withDen)
	realm := rig.New(t, w, roster.Size{Count: 1, Max: 1, Capacity: members})
	// The key of such a name is eleven times as long.
	name := func(i int) string { return fmt.Sprintf("%s%03d", strings.Repeat("\uFDFA", 29), i) }
	var clients []*rig.Client
	for i := range members {
		clients = append(clients, realm.Login(realm.Create(saved.NewCharacter(w, name(i), w.Start))))
	}
	realm.Tick()
	clients[0].Do(say("/guild create Many"))
	for i := 1; i < members; i++ {
		realm.Now += 1000
		clients[0].Do(say("/guild invite " + name(i)))
		realm.Tick()
		clients[i].Do(say("/guild accept"))
		realm.Tick()
	}
	listed, frames := 0, 0
	for _, m := range clients[members-1].Heard {
		if roll := m.GetSocial().GetRoll(); roll != nil {
			listed, frames = listed+len(roll.Members), frames+1
		}
	}
	if listed != members || frames < 2 {
		t.Errorf("the last to join was told of %d members, in %d frames", listed, frames)
	}
}
