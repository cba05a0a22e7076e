package loader

import (
	"bytes"
	"io/fs"
	"strings"

	"github.com/tickhold/tickhold/world/internal/script"
	"github.com/tickhold/tickhold/world/tomlfile"
)

// scriptReader compiles a world's scripts, and checks what their handlers refer to.
type scriptReader struct{ *state }

// choiceEvent is a script event that a dialogue choice raises.
type choiceEvent struct {
	name string
	at   source
}

// findModule reads a file that a script requires.
func (r scriptReader) findModule(file string) (module script.Source, found bool) {
	if info, err := fs.Stat(r.files.fs, file); err != nil || info.IsDir() {
		return module, false
	}
	text, _ := r.files.read(file, maxScript) // which reports a file that cannot be read
	module = script.Source{File: file, Text: tomlfile.UTF8(text)}
	r.scripts = append(r.scripts, module)
	return module, true
}

func (r scriptReader) readScripts() {
	for _, file := range r.files.glob("scripts", r.manifest.Scripts) {
		text, ok := r.files.read(file, maxScript)
		if ok && !bytes.HasPrefix(text, []byte("---@meta")) { // such a file has only annotations for editors
			r.scripts = append(r.scripts, script.Source{File: file, Text: tomlfile.UTF8(text)})
		}
	}
	sources := r.scripts // without the modules that findModule adds
	program, faults := script.Compile(sources, r.findModule)
	for _, f := range faults {
		severity := Error
		if f.Warning {
			severity = Warning
		}
		if calls := strings.Split(f.Traceback, "\n"); len(calls) > 1 {
			f.Message += " (called from " + strings.Join(calls[1:], ", ") + ")"
		}
		r.report.add(severity, source{f.File, f.Line}, "%s", f.Message)
	}
	if program == nil {
		return
	}
	if len(sources) > 0 {
		r.world.Scripts = program
	}
	r.names.add("npc", r.names.kinds["sign"]...)
	for _, h := range program.Handlers {
		thing := h.Event.Subject()
		if h.Subject != "" && thing != "name" { // any other subject is a kind of the world's
			r.names.checkReference(thing, &h.Subject, source{h.File, h.Line})
		}
	}
	for _, choice := range r.choices {
		if !program.Handles("choice", choice.name) {
			r.report.add(Warning, choice.at,
				"no script handles this choice; add game.on(\"choice\", %q, function(event) ... end)", choice.name)
		}
	}
}
