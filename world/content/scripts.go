package content

import (
	"bytes"
	"io/fs"
	"slices"
	"strings"

	"github.com/tickhold/tickhold/world/internal/script"
	"github.com/tickhold/tickhold/world/tomlfile"
)

// raised is an event that a choice of an NPC raises.
type raised struct {
	name string
	at   source
}

// findModule reads a file that a script requires.
func (l *loader) findModule(file string) (module script.Source, found bool) {
	if info, err := fs.Stat(l.files, file); err != nil || info.IsDir() {
		return module, false
	}
	text, _ := l.read(file, maxScript) // which reports a file that cannot be read
	module = script.Source{File: file, Text: tomlfile.UTF8(text)}
	l.scripts = append(l.scripts, module)
	return module, true
}

func (l *loader) readScripts() {
	var sources []script.Source
	for _, file := range l.glob("scripts", l.manifest.Scripts) {
		if text, ok := l.read(file, maxScript); ok && !bytes.HasPrefix(text, []byte("---@meta")) { // which marks annotations
			sources = append(sources, script.Source{File: file, Text: tomlfile.UTF8(text)})
		}
	}
	l.scripts = sources
	program, faults := script.Compile(sources, l.findModule)
	for _, f := range faults {
		severity := Error
		if f.Warning {
			severity = Warning
		}
		if calls := strings.Split(f.Traceback, "\n"); len(calls) > 1 {
			f.Message += " (called from " + strings.Join(calls[1:], ", ") + ")"
		}
		l.report.add(severity, source{f.File, f.Line}, "%s", f.Message)
	}
	if program == nil {
		return
	}
	if len(sources) > 0 {
		l.world.Scripts = program
	}
	l.kinds["npc"] = append(l.kinds["npc"], l.kinds["sign"]...)
	for _, h := range program.Handlers {
		if thing := h.Event.Subject(); h.Subject != "" && slices.Contains([]string{"mob", "item", "skill", "npc", "quest", "region"}, thing) {
			l.refer(thing, &h.Subject, source{h.File, h.Line})
		}
	}
	for _, choice := range l.choices {
		if !program.Handles(script.Choice, choice.name) {
			l.report.add(Warning, choice.at, "no script handles this choice; add game.on(\"choice\", %q, function(event) ... end)", choice.name)
		}
	}
}
