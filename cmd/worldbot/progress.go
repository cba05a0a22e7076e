package main

import (
	"fmt"
	"io"

	"github.com/tickhold/tickhold/cmd/worldbot/internal/load"
)

// logEvery is how many seconds of progress get one line in a log.
const logEvery = 5

// progress shows a run as it goes: as one changing line on a terminal, and as
// plain lines anywhere else.
type progress struct {
	w        io.Writer
	terminal bool
	shown    int
}

func (p *progress) show(r *load.Report) {
	line := fmt.Sprintf("%4.0fs  %d/%d online  %d kills  %d handoffs  %d deaths  %d revived  command p99 %.0f ms",
		r.Seconds, r.Bots.Online, r.Bots.Requested,
		r.Kills, r.Handoffs, r.Deaths, r.Resurrections, r.Latency.Command.P99)
	p.shown++
	if p.terminal {
		fmt.Fprintf(p.w, "\r\x1b[K%s", line)
	} else if p.shown%logEvery == 0 {
		fmt.Fprintln(p.w, line)
	}
}

func (p *progress) end() {
	if p.terminal {
		fmt.Fprint(p.w, "\r\x1b[K")
	}
}
