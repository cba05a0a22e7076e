package load

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tickhold/tickhold/net/bot"
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/suggest"
	"github.com/tickhold/tickhold/world/tomlfile"
)

// planFile is the schema of a plan in TOML.
type planFile struct {
	Seed       int                `toml:"seed" range:"0,4294967295"`
	At         string             `toml:"at"`
	Bots       int                `toml:"bots" range:"1,100000"`
	Duration   time.Duration      `toml:"duration" range:"1ms,720h"`
	Thresholds []string           `toml:"thresholds"`
	Mix        map[string]float64 `toml:"mix" range:"0,1000000"`
	Stages     []Stage            `toml:"stages"`
}

// Read changes the plan by what a file sets. Its error has a line for each mistake.
func (p *Plan) Read(path string) (err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return fmt.Errorf("cannot read the plan: %w", err)
	}
	doc, syntax := tomlfile.Parse(data)
	if syntax != nil {
		return fmt.Errorf("%s:%d: %s", path, syntax.Line, syntax.Message)
	}
	if len(doc.Values) == 0 {
		return fmt.Errorf("%s: the plan is empty", path)
	}
	check := func(mistake error, at ...string) {
		if mistake != nil {
			err = errors.Join(err, fmt.Errorf("%s:%d: %w", path, doc.Line(at), mistake))
		}
	}
	joinScriptNames(doc.Values["mix"])
	file := planFile{Seed: int(p.Seed), Bots: p.Bots, Duration: p.Duration}
	for _, fault := range tomlfile.Decode(doc.Values, &file) {
		check(errors.New(fault.Message), fault.Path...)
	}
	if err != nil {
		return err
	}
	p.Seed, p.Bots, p.Duration, p.Stages = uint64(file.Seed), file.Bots, file.Duration, file.Stages
	for _, key := range []string{"bots", "duration"} {
		if doc.Values[key] != nil && len(file.Stages) > 0 {
			check(fmt.Errorf("%s cannot be used in a plan with stages", key), key)
		}
	}
	if file.At != "" {
		check(p.SetPlace(file.At), "at")
	}
	for _, text := range file.Thresholds {
		check(p.AddThreshold(text), "thresholds")
	}
	if file.Mix != nil {
		p.Mix = Mix{}
		for _, name := range slices.Sorted(maps.Keys(file.Mix)) {
			if IsScript(name) {
				check(p.AddScript(filepath.Dir(path), name, file.Mix[name]), "mix", name)
			} else {
				check(p.Mix.Add(name, file.Mix[name]), "mix", name)
			}
		}
		if len(p.Mix) == 0 && err == nil {
			check(errors.New("mix needs a scenario with a weight above 0"), "mix")
		}
	}
	return err
}

// Add gives weight to the scenario with a name.
func (m Mix) Add(name string, weight float64) error {
	var names []string
	for _, s := range bot.Scenarios() {
		names = append(names, string(s))
		if !strings.EqualFold(name, string(s)) {
			continue
		}
		if weight > 0 {
			m[s] += weight
		}
		return nil
	}
	return fmt.Errorf("the scenario must be one of %s, or a .lua file, not %q%s",
		strings.Join(names, ", "), name, suggest.Hint(name, names))
}

var placeText = regexp.MustCompile(`^\s*(.+?)[\s,]+(\d{1,4})[\s,]+(\d{1,4})\s*$`)

// SetPlace sets At from text such as "town,24,18".
func (p *Plan) SetPlace(text string) error {
	match := placeText.FindStringSubmatch(text)
	if match == nil {
		return fmt.Errorf(`a place is MAP,X,Y, such as "town,24,18", not %q`, text)
	}
	x, _ := strconv.Atoi(match[2]) // the pattern has checked both
	y, _ := strconv.Atoi(match[3])
	p.At = &proto.Place{Map: match[1], X: int32(x), Y: int32(y)}
	return nil
}
