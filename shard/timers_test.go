package shard_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/tickhold/tickhold/shard/internal/rig"
	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/worldtest"
)

// Each of these prints "ring" once a second, in one of the ways that people write that.
var repeaters = map[string]string{
	"plain": `game.on("start", function() game.after(1, "tick") end)
		game.on("timer", "tick", function() print("ring") game.after(1, "tick") end)`,
	"checks reloaded": `game.on("start", function(e) if not e.reloaded then game.after(1, "tick") end end)
		game.on("timer", "tick", function() print("ring") game.after(1, "tick") end)`,
	"counts in its data": `game.on("start", function() game.after(1, "tick", { n = 0 }) end)
		game.on("timer", "tick", function(e) print("ring") game.after(1, "tick", { n = e.data.n + 1 }) end)`,
	"day and night": `game.on("start", function() game.after(1, "day") end)
		game.on("timer", "day", function() print("ring") game.after(1, "night") end)
		game.on("timer", "night", function() print("ring") game.after(1, "day") end)`,
	"after a setup": `game.on("start", function() game.after(0, "setup") end)
		game.on("timer", "setup", function() ready = true game.after(1, "tick") end)
		game.on("timer", "tick", function() assert(ready) print("ring") game.after(1, "tick") end)`,
	"two of one name": `game.on("start", function() game.after(1, "tick", "a") game.after(2, "tick", "b") end)
		game.on("timer", "tick", function(e) print("ring") game.after(2, "tick", e.data) end)`,
	"with an offshoot": `game.on("start", function() game.after(0.3, "tick") end)
		game.on("timer", "tick", function() game.after(0.7, "boom") game.after(1, "tick") end)
		game.on("timer", "boom", function() print("ring") end)`,
	"for each who enters": `game.on("enter", function(e) game.after(1, "tick", e.id) end)
		game.on("timer", "tick", function(e)
			if game.entity(e.data).name == "ada" then print("ring") end
			game.after(1, "tick", e.data)
		end)`,
	"for each, and again at a reload": `game.on("enter", function(e) game.after(1, "tick", e.id) end)
		game.on("start", function(e)
			for _, id in ipairs(e.reloaded and game.characters() or {}) do game.after(1, "tick", id) end
		end)
		game.on("timer", "tick", function(e)
			if game.entity(e.data).name == "ada" then print("ring") end
			game.after(1, "tick", e.data)
		end)`,
}

// hoarder keeps more than a VM may within so many hoards.
const hoards, hoarder = 16, `
kept = {}
game.on("message", "hoard", function() for i = 1, 330 do kept[#kept + 1] = ("x"):rep(16000) end end)`

func TestARepeatingTimerRingsOnce(t *testing.T) {
	sketch := func(lua string, width int) string {
		return "-- a.lua --\n" + lua + hoarder + "\n-- town --\n" + strings.Repeat(".", width)
	}
	var ada *rig.Client
	upsets := map[string]func(r *rig.Realm, lua string, round int){
		"restarts of the VM": func(*rig.Realm, string, int) {
			for range hoards {
				ada.Do(worldtest.Command("message {name: 'hoard'}"))
			}
		},
		"reloads": func(r *rig.Realm, lua string, _ int) {
			r.World = worldtest.Sketch(t, sketch(lua, 3))
			r.Reconfigure(r.Config())
		},
		"reloads that drain": func(r *rig.Realm, lua string, round int) {
			r.World = worldtest.Sketch(t, sketch(lua, 4+round))
			r.Reconfigure(r.Config())
		},
		"drains": func(r *rig.Realm, _ string, _ int) {
			r.Send(roster.Drain{Map: "town", Number: r.Roster.Who()[0].Shard})
		},
	}
	for name, lua := range repeaters {
		for upset, strike := range upsets {
			t.Run(name+"/"+upset, func(t *testing.T) {
				w := worldtest.Sketch(t, sketch(lua, 3))
				r := rig.New(t, w, roster.Size{Count: 1, Max: 1, Capacity: 9})
				ada = r.Login(r.Create(saved.NewCharacter(w, "ada", w.Start)))
				var rings []string
				restarted := false
				for tick := range 1250 {
					if tick > 300 && tick < 900 && tick%100 == 55 && !restarted {
						strike(r, lua, tick/100)
					}
					r.Tick()
					for _, l := range r.ScriptLogs {
						if l.Failed && upset == "restarts of the VM" && strings.Contains(l.Text, "MiB") {
							restarted = true
							continue
						}
						rings = append(rings, fmt.Sprint(l.Text, " ", r.Now.Sub(rig.Start).Truncate(time.Second/2)))
					}
					r.ScriptLogs = nil
				}
				if upset == "restarts of the VM" && !restarted {
					t.Error("the VM never started again")
				}
				var want []string
				for second := range 12 {
					want = append(want, fmt.Sprintf("ring %ds", second+1))
				}
				if !slices.Equal(want, rings) {
					t.Errorf("(-want +got):\n%s", cmp.Diff(want, rings))
				}
			})
		}
	}
}
