// Package load runs bots over sockets, and measures what they see.
package load

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tickhold/tickhold/net/admin"
	"github.com/tickhold/tickhold/net/bot"
	"github.com/tickhold/tickhold/net/botscript"
	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
)

// MaxBots is more than one machine has ports for.
const MaxBots = 100_000

// Plan is one run.
type Plan struct {
	client.Endpoint
	Key string
	// Realm is the nodes that [Probe] has heard of, or nil.
	Realm *proto.Realm
	// Admin, if set, lets the report show the server's side too.
	Admin *admin.Client
	// Admins, if set, returns those to try when that one no longer answers.
	Admins func() []admin.Client
	// Reconnect, if set, has a bot that loses the server try again until it is back.
	// It returns where the server is by then.
	Reconnect func() client.Endpoint

	Mix Mix
	// Scripts has the script of each entry of the mix that is a file, and Print, if set, is given what they print.
	Scripts map[bot.Scenario]*botscript.Script
	Print   func(line string)
	// At, if set, keeps the bots on the map of that place.
	At *proto.Place
	// Name starts each bot's name.
	Name string
	Seed uint64

	// Without Stages, Bots log in as fast as they can, and play for Duration from
	// when the last is in and WarmUp is over. With Stages, WarmUp is the first part of their time.
	Stages           []Stage
	Bots             int
	WarmUp, Duration time.Duration
	Thresholds       []Threshold
}

// Stage changes the number of bots evenly to Bots, over its Duration.
type Stage struct {
	Bots     int           `toml:"bots,required" range:"0,100000"`
	Duration time.Duration `toml:"duration,required" range:"0s,720h"`
}

// Peak returns the most bots that the plan has at once.
func (p Plan) Peak() int {
	if len(p.Stages) == 0 {
		return p.Bots
	}
	return slices.MaxFunc(p.Stages, func(a, b Stage) int { return a.Bots - b.Bots }).Bots
}

func (p Plan) botName(index int) string { return fmt.Sprintf("%s-%d", p.Name, index+1) }

// Mix is the weight of each scenario. A script is there under the name of its file.
type Mix map[bot.Scenario]float64

// String returns the one scenario, or each with its share.
func (m Mix) String() string {
	var parts []string
	for _, s := range slices.Sorted(maps.Keys(m)) {
		if len(m) == 1 {
			return string(s)
		}
		parts = append(parts, fmt.Sprintf("%.0f%% %s", 100*m[s]/m.total(), s))
	}
	return strings.Join(parts, ", ")
}

// entries lists every built-in scenario, and then the scripts of the mix.
func (m Mix) entries() []bot.Scenario {
	all := bot.Scenarios()
	for _, s := range slices.Sorted(maps.Keys(m)) {
		if IsScript(string(s)) {
			all = append(all, s)
		}
	}
	return all
}

func (m Mix) total() (sum float64) {
	for _, s := range m.entries() {
		sum += m[s]
	}
	return sum
}

// assign returns the scenario of each of n bots, so that any first few are mixed
// as nearly as they can be.
func (m Mix) assign(n int) (dealt []bot.Scenario) {
	owed, total, all := Mix{}, m.total(), m.entries()
	for range n {
		next := all[0]
		for _, s := range all {
			owed[s] += m[s]
			if owed[s] > owed[next] {
				next = s
			}
		}
		owed[next] -= total
		dealt = append(dealt, next)
	}
	return dealt
}
