package load

import (
	"path/filepath"
	"strings"

	"github.com/tickhold/tickhold/net/bot"
	"github.com/tickhold/tickhold/net/botscript"
)

// IsScript reports whether a name in a mix is that of a script.
func IsScript(name string) bool { return strings.HasSuffix(strings.ToLower(name), ".lua") }

// AddScript compiles a script, whose name counts from a folder, and gives it weight in the mix.
func (p *Plan) AddScript(folder, name string, weight float64) error {
	path := strings.ReplaceAll(name, `\`, "/")
	if !filepath.IsAbs(path) {
		path = filepath.Join(folder, path)
	}
	script, err := botscript.Load(path)
	if err != nil || weight == 0 {
		return err
	}
	if !IsScript(name) { // so that a file which is called "wipe" is not taken for the scenario
		name += ".lua"
	}
	if p.Scripts == nil {
		p.Scripts = map[bot.Scenario]*botscript.Script{}
	}
	p.Scripts[bot.Scenario(name)] = script
	p.Mix[bot.Scenario(name)] += weight
	return nil
}

// joinScriptNames repairs the table [mix] of a plan, in which TOML reads bot.lua without quotes as a table.
func joinScriptNames(mix any) {
	weights, _ := mix.(map[string]any)
	for name, value := range weights {
		if inner, _ := value.(map[string]any); len(inner) == 1 && inner["lua"] != nil {
			delete(weights, name)
			weights[name+".lua"] = inner["lua"]
		}
	}
}

// startScript gives a bot its copy of its script, if it has one, for all its connections.
func (s *Swarm) startScript(m *member) (stop func()) {
	script := s.plan.Scripts[s.scenarios[m.index]]
	if script == nil {
		return func() {}
	}
	config := botscript.Config{Number: m.index + 1, Seed: s.plan.Seed<<32 + uint64(m.index)}
	if s.plan.Print != nil {
		config.Print = func(line string) { s.plan.Print(s.nameOf(m.index) + ": " + line) }
	}
	runner := script.NewRunner(config)
	m.driver = runner
	return runner.Close
}
