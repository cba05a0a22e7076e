package load

import (
	"fmt"
	"net"
	"net/url"
	"runtime"
)

// Limit is what kept a server from carrying more.
type Limit string

// The limits.
const (
	NoLimit  Limit = "none"
	HotShard Limit = "one hot shard"
	AllCores Limit = "all cores"
	Network  Limit = "the network"
	Database Limit = "the database"
	Pauses   Limit = "pauses of the server"
	Overload Limit = "overload"
	Tool     Limit = "the tool itself"
)

// The symptoms of each limit.
const (
	busyCores = 0.8
	// Views are built in one tick of several, so a shard is late well before it is always busy.
	busyShard = 0.5
	// A shard that is less busy than this cannot be what makes ticks late.
	idleShard = 0.05
	lateTicks = 0.02
	saveLagMS = 2000
)

// Diagnose names the limit that the server at address met in a measured interval, and gives the evidence in
// words. Of the interval's report it reads Server, OwnCores, BytesPerSecond, Valid and InvalidBecause.
func Diagnose(interval *Report, address string) (limit Limit, evidence string) {
	return diagnose(interval, sharedCores(address))
}

// sharedCores returns this machine's cores if the server runs on it too, or else 0.
func sharedCores(address string) int {
	host, _, _ := net.SplitHostPort(address)
	if u, err := url.Parse(address); err == nil && u.Host != "" {
		host = u.Hostname()
	}
	if host == "localhost" || net.ParseIP(host).IsLoopback() {
		return runtime.NumCPU()
	}
	return 0
}

func diagnose(r *Report, shared int) (Limit, string) {
	s := r.Server
	if s == nil {
		return AllCores, "the server was too busy to answer its admin API"
	}
	machineFull := shared > 0 && s.CoresUsed+r.OwnCores >= busyCores*float64(shared)
	hot := s.Busiest
	switch {
	case s.CoresUsed >= busyCores*s.Cores:
		return AllCores, fmt.Sprintf("the server used %.1f of its %.0f cores", s.CoresUsed, s.Cores)
	case machineFull && r.OwnCores > s.CoresUsed:
		return Tool, fmt.Sprintf("worldbot used %.1f of the machine's %d cores and the server %.1f; "+
			"run it on another machine to go further", r.OwnCores, shared, s.CoresUsed)
	case machineFull:
		return AllCores, fmt.Sprintf("the server used %.1f of the machine's %d cores and worldbot %.1f; "+
			"run worldbot on another machine to go further", s.CoresUsed, shared, r.OwnCores)
	case !r.Valid:
		return Tool, r.InvalidBecause
	case s.MaxSaveLagMS >= saveLagMS:
		return Database, fmt.Sprintf("saves fell %d ms behind", s.MaxSaveLagMS)
	case s.LateTicks >= lateTicks && hot.Busy < idleShard:
		return Pauses, fmt.Sprintf("%.0f%% of ticks were late although no shard was busy, "+
			"so look for other programs on its machine, a CPU quota or swapping", 100*s.LateTicks)
	case hot.Busy >= busyShard || s.LateTicks >= lateTicks:
		return HotShard, fmt.Sprintf("%s was busy %.0f%% of the time with %d characters, "+
			"while the server had cores to spare",
			hot.Name(), 100*hot.Busy, hot.Characters)
	case s.Degraded() != "": // The lower view rate has saved the work that would show the cause.
		return Overload, fmt.Sprintf("%s, and then used %.1f of its %.0f cores", s.Degraded(), s.CoresUsed, s.Cores)
	}
	return Network, fmt.Sprintf("shards, cores and saves all kept up, with %.1f MB a second going to the bots. "+
		"If that is low, the threshold may be stricter than the tick and view rates allow", r.BytesPerSecond/1e6)
}
