// Package reportfile is a report as JSON: it writes one, reads one back, and merges several.
package reportfile

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"slices"
	"strings"
	"time"

	hdr "github.com/HdrHistogram/hdrhistogram-go"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tickhold/tickhold/cmd/worldbot/internal/load"
)

// maxPoints bounds the timeline of a file, however long the run.
const maxPoints = 300

// File is a report with what merging needs.
type File struct {
	*load.Report
	// Name is what the bots were called. A merged report has none.
	Name string `json:"name,omitempty"`
	// Encoded has the report's histograms in HdrHistogram's compressed form. Older versions wrote none.
	Encoded map[string]string `json:"histograms"`
	Points  []Point           `json:"timeline"`
	// Path is where it was read from.
	Path string `json:"-"`
}

// Point is a sample without the server's side. Its latencies are missing if there were none.
type Point struct {
	Second         float64            `json:"second"`
	Online         int                `json:"online"`
	Queued         int                `json:"queued,omitempty"`
	BytesPerSecond float64            `json:"bytes_per_s"`
	CommandP50     float64            `json:"command_p50,omitempty"`
	CommandP99     float64            `json:"command_p99,omitempty"`
	HandoffP50     float64            `json:"handoff_p50,omitempty"`
	HandoffP99     float64            `json:"handoff_p99,omitempty"`
	TimingP99      map[string]float64 `json:"timings_p99,omitempty"`
}

// Of returns the file of a report whose bots had a name.
func Of(r *load.Report, name string) *File {
	f := &File{Report: r, Name: name, Encoded: map[string]string{}, Points: []Point{}}
	for name, h := range r.Histograms {
		text, _ := h.Encode(hdr.V2CompressedEncodingCookieBase) // it fails only for another version
		f.Encoded[name] = string(text)
	}
	// A long run keeps the slowest sample of each stretch, so that it loses no spike.
	for stretch := range slices.Chunk(r.Timeline, 1+(len(r.Timeline)-1)/maxPoints) {
		s := slices.MaxFunc(stretch, func(a, b load.Sample) int { return cmp.Compare(a.Command.P99, b.Command.P99) })
		f.Points = append(f.Points, Point{
			Second: math.Round(s.Second*100) / 100, Online: s.Online, Queued: s.Queued,
			BytesPerSecond: math.Round(s.BytesPerSecond), TimingP99: s.TimingP99,
			CommandP50: s.Command.P50, CommandP99: s.Command.P99, HandoffP50: s.Handoff.P50, HandoffP99: s.Handoff.P99,
		})
	}
	return f
}

// Read reads a report of this version or an older one. Its errors start with the path.
func Read(path string) (*File, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read a report: %w", err)
	}
	data, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), data) // PowerShell's ">" writes UTF-16
	f := &File{Report: new(load.Report), Path: path}
	if err := f.decode(data); err != nil {
		return nil, err
	}
	if err := f.decodeHistograms(); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	// Older versions wrote no verdict, and no peak after a warm-up.
	f.Bots.Peak = max(f.Bots.Peak, f.Bots.Requested)
	f.Verdict = f.Reach()
	return f, nil
}

func (f *File) decode(data []byte) error {
	const source = `"worldbot run --json"`
	line := func(offset int64) int { return 1 + bytes.Count(data[:min(int(offset), len(data))], []byte("\n")) }
	if len(bytes.TrimSpace(data)) == 0 {
		return fmt.Errorf("%s: the file is empty, as it is until its run has ended", f.Path)
	}
	var fields map[string]json.RawMessage
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(data, &fields)); ok {
		return fmt.Errorf("%s:%d: this is not the JSON of %s: %w", f.Path, line(syntax.Offset), source, syntax)
	}
	if fields["trials"] != nil {
		return fmt.Errorf(`%s: this is the result of "worldbot tune", and not a report of %s`, f.Path, source)
	}
	for _, name := range []string{"scenario", "seconds", "bots", "latency_ms", "valid"} {
		if fields[name] == nil || string(fields[name]) == "null" {
			return fmt.Errorf("%s: this is not a report of %s, as it has no %q", f.Path, source, name)
		}
	}
	err := json.Unmarshal(data, f)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		field := strings.TrimPrefix(wrong.Field, "Report.")
		return fmt.Errorf("%s:%d: %s cannot be this %s", f.Path, line(wrong.Offset), field, wrong.Value)
	} else if wrong, ok := errors.AsType[*time.ParseError](err); ok {
		return fmt.Errorf("%s: started must be a time such as 2026-05-01T12:00:00Z, not %q", f.Path, wrong.Value)
	} else if err != nil {
		return fmt.Errorf("%s: %w", f.Path, err)
	}
	if f.Seconds <= 0 || f.Seconds > maxSeconds {
		return fmt.Errorf("%s: seconds must be above 0 and at most %d, not %g", f.Path, maxSeconds, f.Seconds)
	}
	return nil
}

// maxSeconds is longer than any run, and short enough for a time.Duration.
const maxSeconds = 1_000_000_000

func (f *File) decodeHistograms() error {
	if f.Encoded == nil {
		return nil
	}
	f.Histograms = map[string]*hdr.Histogram{}
	durations := f.Durations()
	for _, name := range slices.Sorted(maps.Keys(durations)) {
		want := durations[name].Count
		if want == 0 {
			continue
		}
		if f.Encoded[name] == "" {
			return fmt.Errorf("the histogram of %q is missing", name)
		}
		h, err := hdr.Decode([]byte(f.Encoded[name]))
		if err != nil {
			return fmt.Errorf("the histogram of %q is damaged: %w", name, err)
		}
		if h.TotalCount() != want {
			return fmt.Errorf("the histogram of %q has %d values, but its count is %d", name, h.TotalCount(), want)
		}
		f.Histograms[name] = h
	}
	return nil
}
