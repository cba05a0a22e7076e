package load

import (
	"errors"
	"fmt"

	"github.com/tickhold/tickhold/net/client"
)

// Report is what a run measured. docs/worldbot.md explains each field.
type Report struct {
	Scenario string  `json:"scenario"`
	Seconds  float64 `json:"seconds"`
	Bots     Bots    `json:"bots"`

	Handoffs      int      `json:"handoffs"`
	Crossings     int      `json:"crossings"`
	Kills         int      `json:"kills"`
	Deaths        int      `json:"deaths"`
	Resurrections int      `json:"resurrections"`
	PickUps       int      `json:"pick_ups"`
	Trades        int      `json:"trades"`
	Quests        int      `json:"quests"`
	Returns       Returns  `json:"returns"`
	Casts         int      `json:"casts"`
	LinesHeard    int      `json:"lines_heard"`
	Dungeons      Dungeons `json:"dungeons,omitzero"`
	// DeathsInOneTick is the most that one tick of one shard had, in a wipe.
	DeathsInOneTick int `json:"deaths_in_one_tick,omitempty"`
	// Unfinished marks a wipe that ended before every bot was back.
	Unfinished bool `json:"unfinished,omitempty"`

	UpdatesPerSecond float64 `json:"updates_per_s"`
	BytesPerSecond   float64 `json:"bytes_per_s"`
	// MeanSeen is how many others a bot has in sight, and Delivered the share of their
	// turns that it hears of, in a crowd or a pileup.
	MeanSeen  float64   `json:"mean_seen"`
	Delivered float64   `json:"delivered_share,omitempty"`
	Latency   Latencies `json:"latency_ms"`

	// Timings, Counts and Checks are the scripts' own figures, by name.
	Timings map[string]Latency `json:"timings_ms,omitempty"`
	Counts  map[string]int     `json:"counts,omitempty"`
	Checks  map[string]Check   `json:"checks,omitempty"`

	HandoffsByMap map[string]int `json:"handoffs_by_map"`
	KillsByMap    map[string]int `json:"kills_by_map"`
	RevivalsByWay map[string]int `json:"resurrections_by_way"`
	Refusals      map[string]int `json:"refusals"`
	Failures      map[string]int `json:"failures"`

	ViolationCount int         `json:"violation_count"`
	Violations     []Violation `json:"violations"`

	Thresholds []Outcome `json:"thresholds,omitempty"`
	// Server is nil if its admin API could not be asked.
	Server   *Server  `json:"server,omitempty"`
	Timeline []Sample `json:"-"`

	Lag            Latency `json:"own_lag_ms"`
	OwnCores       float64 `json:"own_cores"`
	Valid          bool    `json:"valid"`
	InvalidBecause string  `json:"invalid_because,omitempty"`
}

// Bots counts the bots at the end of a run.
type Bots struct {
	Requested int `json:"requested"`
	Online    int `json:"online"`
	Active    int `json:"active"`
	Failed    int `json:"failed"`
	Queued    int `json:"queued"`
	// Peak is the most that were requested at once.
	Peak int `json:"peak"`
}

// Dungeons counts what the bots of that scenario did.
type Dungeons struct {
	Parties int `json:"parties"`
	// Shards is how many different ones they entered.
	Shards int `json:"shards"`
	// Finished is those of the Bots that came out again with their party.
	Bots     int `json:"bots"`
	Finished int `json:"finished"`
}

// Returns counts the times that a bot got its character back on a new connection.
type Returns struct {
	// Checked counts returns whose bag matched what the bot knew of that revision. SetBack counts those of
	// them in which a crash had lost later revisions.
	Checked int `json:"checked"`
	SetBack int `json:"set_back"`
	// Unseen counts returns with a bag that was saved just before the bot could hear of it.
	Unseen int `json:"unseen"`
}

// Latencies is how long each kind of thing took.
type Latencies struct {
	Login       Latency `json:"login"`
	Command     Latency `json:"command"`
	Handoff     Latency `json:"handoff"`
	DeathToLife Latency `json:"death_to_life"`
	Turn        Latency `json:"mover_to_observer"`
	// Crossing is of the handoffs to another node, and Recovery from a lost link to being back in the world.
	Crossing Latency `json:"crossing"`
	Recovery Latency `json:"recovery"`
}

// NamedLatency is a latency with its name in a report.
type NamedLatency struct {
	Name string
	Latency
}

// Named lists the latencies.
func (l *Latencies) Named() []NamedLatency {
	return []NamedLatency{
		{"login", l.Login}, {"command", l.Command}, {"handoff", l.Handoff},
		{"crossing", l.Crossing}, {"recovery", l.Recovery},
		{"death_to_life", l.DeathToLife}, {"mover_to_observer", l.Turn},
	}
}

// Latency sums up durations, in milliseconds.
type Latency struct {
	Count int64   `json:"count"`
	Mean  float64 `json:"mean"`
	P50   float64 `json:"p50"`
	P99   float64 `json:"p99"`
	Max   float64 `json:"max"`
}

// Violation is a broken rule, and the bot that saw it.
type Violation struct {
	Bot string `json:"bot"`
	client.Violation
}

// Verdict returns why the run failed, or nil.
func (r *Report) Verdict() (err error) {
	if missing := max(r.Bots.Requested-r.Bots.Online, r.Bots.Failed); missing > 0 {
		err = fmt.Errorf("%d of %d bots failed or were not online at the end", missing, r.Bots.Requested)
	}
	if r.Bots.Queued > 0 {
		err = errors.Join(err,
			fmt.Errorf("%d were still queued for a full map; raise shards.capacity or shards.max", r.Bots.Queued))
	}
	for _, o := range r.Thresholds {
		if !o.Held {
			err = errors.Join(err, fmt.Errorf("broke %s", o))
		}
	}
	for _, failure := range r.failedChecks() {
		err = errors.Join(err, errors.New(failure))
	}
	if r.Unfinished {
		err = errors.Join(err, errors.New("the wipe ended before every bot had died and come back"))
	}
	if d := r.Dungeons; d.Finished < d.Bots {
		err = errors.Join(err, fmt.Errorf("%d of %d bots did not finish their dungeon", d.Bots-d.Finished, d.Bots))
	}
	if r.ViolationCount > 0 {
		err = errors.Join(err, fmt.Errorf("the server broke the protocol's rules %d times", r.ViolationCount))
	}
	return err
}
