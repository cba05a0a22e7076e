package bot

import (
	"time"

	"github.com/tickhold/tickhold/proto"
)

// Scenario is a way to play.
type Scenario string

const (
	// Play roams, fights and travels.
	Play Scenario = "play"
	// Warp changes map or shard as fast as it may.
	Warp Scenario = "warp"
)

// Scenarios lists every scenario.
func Scenarios() []Scenario { return []Scenario{Play, Warp} }

func (s Scenario) brain() brain {
	if s == Warp {
		return &warper{}
	}
	return &player{}
}

// thinkPause is the usual time between thoughts, about a person's reaction time.
const thinkPause = 250 * time.Millisecond

// brain decides what a living bot does.
type brain interface {
	// think acts, and returns how long to wait before the next thought. The view
	// has its map and the bot's own entity.
	think(b *Bot) time.Duration
	// arrived is called at each fresh view.
	arrived(b *Bot)
	// failed is called when a command is refused or comes to nothing.
	failed(b *Bot, reason proto.Reason)
	shownWay(*proto.Waypoint)
}
