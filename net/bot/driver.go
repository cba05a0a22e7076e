package bot

import (
	"time"

	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/nav"
)

// Driver decides for a living bot in place of a scenario. It may outlast the bot, and drive that of the next
// connection. A bot that dies gets back to life by itself.
type Driver interface {
	// Connected is called when a new bot is made. Commands are numbered from 1 again.
	Connected(*Controls)
	// Observe is shown each message of the server, which it must not keep, and reports whether to think at once.
	Observe(*proto.ServerMessage) bool
	// Think acts, and returns how long to wait before the next thought. The view has its map and the bot's own entity.
	Think() time.Duration
}

// SoloScenarios lists the scenarios that need nothing of whoever runs the bot, and so can be given to [Controls.Play].
func SoloScenarios() []Scenario {
	return []Scenario{Play, Quest, Social, Market, Warp, Crowd, Pileup, Idle}
}

// Controls is what a [Driver] may do with its bot: see what any client sees, and send what any client sends.
// Its methods are for [Driver.Think].
type Controls struct {
	bot *Bot
	// delegate is the behaviour of the scenario that has the bot for now, or nil.
	delegate behaviour
}

// Now returns the time of the step.
func (c *Controls) Now() time.Time { return c.bot.now }

// View returns what the bot sees.
func (c *Controls) View() *client.View { return c.bot.session.View }

// Maps returns the maps that have been downloaded.
func (c *Controls) Maps() *client.Maps { return c.bot.config.Maps }

// Welcome returns the limits of the server.
func (c *Controls) Welcome() *proto.Welcome { return c.bot.session.Welcome }

// PlaceOf returns where an entity is now.
func (c *Controls) PlaceOf(e *client.Entity) world.Point { return c.bot.sight().placeOf(e) }

// Cell returns the bot's own cell, which is never in a wall or off the map.
func (c *Controls) Cell() nav.Cell { return c.bot.sight().cell() }

// Nearest returns the nearest entity in sight that suits, or nil.
func (c *Controls) Nearest(suits func(*client.Entity) bool) *client.Entity {
	return c.bot.sight().nearest(suits)
}

// Reaches reports whether e is at most so many units away, with no wall between.
func (c *Controls) Reaches(e *client.Entity, units uint32) bool {
	return c.bot.sight().reaches(e, units)
}

// CellNear returns a random cell that the bot can walk to within a radius, or else its own.
func (c *Controls) CellNear(radius int32) nav.Cell {
	cell, _ := c.bot.random.cellNear(c.View().Area.Grid, c.bot.sight().cell(), radius)
	return cell
}

// Do sends a command, and returns its number.
func (c *Controls) Do(command *proto.Command) (seq uint32) {
	seq = c.bot.do(command)
	if command.GetPickUp() != 0 {
		c.bot.pickUpSeq = seq
	}
	return seq
}

// Note tells whoever runs the bot of something.
func (c *Controls) Note(n Note) { c.bot.note(n) }

// Play has one of the [SoloScenarios] think once, and returns how long it would wait. The scenario keeps its
// state until [Controls.StopPlaying].
func (c *Controls) Play(scenario Scenario) time.Duration {
	if c.delegate == nil {
		c.delegate = c.bot.config.builtIn(scenario)
		c.delegate.arrived(c.bot)
	}
	return c.delegate.think(c.bot)
}

// StopPlaying takes the bot back from a scenario.
func (c *Controls) StopPlaying() { c.delegate = nil }

// driven is the behaviour of a bot that has a driver.
type driven struct{ controls Controls }

func (d *driven) think(b *Bot) time.Duration { return b.config.Driver.Think() }

func (d *driven) arrived(b *Bot) {
	if to := d.controls.delegate; to != nil {
		to.arrived(b)
	}
}

func (d *driven) revived(b *Bot, n Note) {
	if to := d.controls.delegate; to != nil {
		to.revived(b, n)
	}
}

func (d *driven) failed(b *Bot, seq uint32, reason proto.Reason) {
	if to := d.controls.delegate; to != nil {
		to.failed(b, seq, reason)
	}
}

func (d *driven) onWaypoint(w *proto.Waypoint) {
	if to := d.controls.delegate; to != nil {
		to.onWaypoint(w)
	}
}
