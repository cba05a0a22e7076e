package bot

import (
	"cmp"
	"strings"
	"time"

	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
)

// Scenario is a way to play.
type Scenario string

const (
	// Play roams, fights, loots and travels.
	Play Scenario = "play"
	// Warp changes map or shard as fast as it may.
	Warp Scenario = "warp"
	// Wipe gathers the bots of a [Raid], kills them all in one tick, and follows
	// each back to life.
	Wipe Scenario = "wipe"
	// Crowd walks all over one map, and turns a little ten times a second.
	Crowd Scenario = "crowd"
	// Pileup does the same on one spot.
	Pileup Scenario = "pileup"
	// Churn plays. Whoever runs the bot ends its connection, again and again.
	Churn Scenario = "churn"
	// Market trades, drops and picks up on one map, while it changes shards.
	Market Scenario = "market"
	// Quest follows its journal, and plays when that has nothing for it.
	Quest Scenario = "quest"
	// Social plays with its skills, and joins parties and guilds, chats and visits dungeons at random.
	Social Scenario = "social"
	// Dungeon takes the bots of a [Band] through a dungeon as a party, with one wipe.
	Dungeon Scenario = "dungeon"
	// Idle logs in and stands there.
	Idle Scenario = "idle"
)

// Scenarios lists every scenario.
func Scenarios() []Scenario {
	return []Scenario{Play, Warp, Wipe, Crowd, Pileup, Churn, Market, Quest, Idle, Social, Dungeon}
}

// behaviour returns that of the driver, or with nil that of the scenario.
func (c *Config) behaviour(d *driven) behaviour {
	switch {
	case d == nil:
		return c.builtIn(c.Scenario)
	case c.At != nil:
		return &confined{behaviour: d}
	}
	return d
}

func (c *Config) builtIn(scenario Scenario) behaviour {
	var plain behaviour = &player{}
	switch scenario {
	case Warp:
		plain = &warper{}
	case Wipe:
		plain = &wiper{}
	case Quest:
		plain = &quester{postponed: map[string]time.Time{}}
	case Social:
		plain = &socializer{}
	case Dungeon:
		return &dungeonRunner{}
	case Idle:
		plain = &idler{}
	case Market:
		return &confined{behaviour: &trader{}}
	case Crowd:
		return &confined{behaviour: &crowdWalker{}}
	case Pileup:
		return &confined{behaviour: &crowdWalker{tethered: true}, piled: true}
	}
	if c.At != nil && scenario != Wipe {
		return &confined{behaviour: plain}
	}
	return plain
}

// thinkPause is the usual time between thoughts, about a person's reaction time.
const thinkPause = 250 * time.Millisecond

// controller decides what a bot does.
type controller interface {
	// think acts, and returns how long to wait before the next thought. The view
	// has its map and the bot's own entity.
	think(b *Bot) time.Duration
	// arrived is called at each fresh view.
	arrived(b *Bot)
	// failed is called when a command is refused or comes to nothing.
	failed(b *Bot, seq uint32, reason proto.Reason)
	onWaypoint(*proto.Waypoint)
}

// behaviour is the controller of a living bot.
type behaviour interface {
	controller
	// revived is called with the note of a return to life.
	revived(b *Bot, n Note)
}

// idler is the behaviour of the scenario Idle.
type idler struct{ ignoresEvents }

func (idler) think(*Bot) time.Duration { return 5 * time.Second }

// ignoresEvents is the part of a behaviour that ignores all events.
type ignoresEvents struct{}

func (ignoresEvents) arrived(*Bot)                      {}
func (ignoresEvents) revived(*Bot, Note)                {}
func (ignoresEvents) failed(*Bot, uint32, proto.Reason) {}
func (ignoresEvents) onWaypoint(*proto.Waypoint)        {}

// home returns the place that a bot which keeps to one map starts from.
func (b *Bot) home() *proto.Place { return cmp.Or(b.config.At, b.session.Welcome.GetStart()) }

// confined keeps another behaviour on the map of its home, by teleport.
type confined struct {
	behaviour
	// piled keeps it at the very place. Otherwise it scatters over the map.
	piled    bool
	unplaced bool
	retryAt  time.Time
}

func (h *confined) think(b *Bot) time.Duration {
	home, view := b.home(), b.session.View
	switch {
	case !b.session.Account.GetTestCommands():
	case h.unplaced || !strings.EqualFold(view.Map, home.GetMap()) || h.piled && !b.sight().within(4*pileRadius, home):
		if b.now.After(h.retryAt) { // the map may be full
			h.retryAt = b.now.Add(time.Second)
			h.goHome(b)
		}
		return thinkPause
	}
	return h.behaviour.think(b)
}

func (h *confined) goHome(b *Bot) {
	to := b.home()
	area := b.config.Maps.Named(to.GetMap())
	// The first bots must go there to see the map, and only then can they scatter.
	h.unplaced = !h.piled && area == nil
	if !h.piled && area != nil && area.Grid.Free(cellOf(to)) {
		cell := b.random.anyCell(area.Grid, cellOf(to))
		to = &proto.Place{Map: to.Map, X: cell.X, Y: cell.Y}
	}
	b.startTrip(client.Teleport(to))
}
