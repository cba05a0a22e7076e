// Command mercy is a game's own server: worldserver with one hook, which lets a
// character of level 1 survive its first deadly blow in a shard every minute.
//
//	go run ./cmd/worldserver/examples/mercy --set residents.count=100
//	bin/worldserver sql "SELECT name, detail FROM bot_metrics WHERE metric = 'death_cancelled'"
package main

import (
	"maps"
	"time"

	"github.com/tickhold/tickhold/cmd/worldserver/app"
	"github.com/tickhold/tickhold/world"
)

func main() {
	app.Main(app.WithHooks(func() world.Hooks { return &mercy{until: map[world.CharacterID]world.Time{}} }))
}

// mercy belongs to one shard, so its map needs no lock.
type mercy struct {
	world.NoHooks
	until map[world.CharacterID]world.Time
}

func (m *mercy) BeforeDeath(event world.DeathEvent) world.Fate {
	maps.DeleteFunc(m.until, func(_ world.CharacterID, until world.Time) bool { return until <= event.Now })
	c := &event.Character
	if _, spared := m.until[c.ID]; spared || c.Level > 1 {
		return world.Die
	}
	m.until[c.ID] = event.Now.Add(time.Minute)
	return world.Spare
}
