package load

import (
	"strings"
	"time"

	hdr "github.com/HdrHistogram/hdrhistogram-go"

	"github.com/tickhold/tickhold/net/client"
)

// Report is what a run measured. docs/worldbot.md explains each field.
type Report struct {
	Verdict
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

	// Timings, Counts and Checks are the scripts' own figures, by name. Counts also has mail and the market.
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

	// Started is when the figures began to count, which was after WarmUp seconds of play.
	Started time.Time `json:"started,omitzero"`
	WarmUp  float64   `json:"warm_up_seconds,omitempty"`
	// CutShort marks a run that was stopped before the end of its plan.
	CutShort bool `json:"cut_short,omitempty"`
	// Ramp is nil unless the plan has stages.
	Ramp *Ramp `json:"ramp,omitempty"`
	// QuestBots is the most bots that played the scenario quest at once.
	QuestBots    int              `json:"quest_bots,omitempty"`
	QuestsByName map[string]Quest `json:"quests_by_name,omitempty"`
	// Runs lists those that a merged report is made of.
	Runs []Part `json:"runs,omitempty"`
	// Histograms has those of Durations that are not empty, by the same names. Only [Run] sets it.
	Histograms map[string]*hdr.Histogram `json:"-"`
}

// Durations returns each latency and timing under its name in thresholds, and worldbot's own lag.
func (r *Report) Durations() map[string]Latency {
	all := map[string]Latency{ownLag: r.Lag}
	for _, l := range r.Latency.Named() {
		all[l.Name] = l.Latency
	}
	for name, l := range r.Timings {
		all[timingPrefix+name] = l
	}
	return all
}

// SetDurations sets all that [Report.Durations] returns, from histograms by the same names.
func (r *Report) SetDurations(histograms map[string]*hdr.Histogram) {
	of := func(name string) Latency { return (&histogram{histograms[name]}).summary() }
	r.Lag, r.Timings = of(ownLag), map[string]Latency{}
	r.Latency = Latencies{
		Login: of("login"), Command: of("command"), Handoff: of("handoff"), Crossing: of("crossing"),
		Recovery: of("recovery"), DeathToLife: of("death_to_life"), Turn: of("mover_to_observer"),
	}
	for name := range histograms {
		if own, ok := strings.CutPrefix(name, timingPrefix); ok {
			r.Timings[own] = of(name)
		}
	}
}

const (
	ownLag       = "own_lag"
	timingPrefix = "timing "
)

// Part is one of the runs of a merged report.
type Part struct {
	// Name is what its bots were called.
	Name    string    `json:"name"`
	Started time.Time `json:"started"`
	Seconds float64   `json:"seconds"`
	Bots    int       `json:"bots"`
}

// End returns when the run's figures ended.
func (p Part) End() time.Time { return p.Started.Add(time.Duration(p.Seconds * float64(time.Second))) }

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
