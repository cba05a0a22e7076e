package content

import (
	"bytes"
	"slices"

	"github.com/tickhold/tickhold/world/internal/script"
	"github.com/tickhold/tickhold/world/tomlfile"
)

// raised is an event that a choice of an NPC raises.
type raised struct {
	name string
	at   source
}

func (l *loader) readScripts() {
	var sources []script.Source
	for _, file := range l.glob("scripts", l.manifest.Scripts) {
		if text, ok := l.read(file, maxScript); ok && !bytes.HasPrefix(text, []byte("---@meta")) { // which marks annotations
			sources = append(sources, script.Source{File: file, Text: tomlfile.UTF8(text)})
		}
	}
	l.scripts = sources
	program, faults := script.Compile(sources)
	for _, f := range faults {
		severity := Error
		if f.Warning {
			severity = Warning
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
