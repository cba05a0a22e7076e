// Package luatask gives the server's Lua, with its corrections, limits and messages, to code outside a zone. Its
// scripts run from top to bottom, and may wait on the way.
package luatask

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/internal/script"
	"github.com/tickhold/tickhold/world/tomlfile"
)

type (
	// API is the table of functions that a host gives its scripts.
	API = script.API
	// Host does the functions of an API.
	Host = script.Host
	// TaskHost is a host that also shares out the processor.
	TaskHost = script.TaskHost
	// Task is one running copy of a [Program].
	Task = script.Task
	// Args is the arguments of a function of an API.
	Args = script.Args
	// Table is names and values in turn, as a result for a script.
	Table = script.Table
	// JSON is data that is valid, or empty for nil.
	JSON = script.JSON
	// Fault is a mistake in a script.
	Fault = script.Fault
)

// Slice is how many instructions a task runs before it asks whether it may go on.
const Slice = script.TaskSlice

// maxFile is the size of the largest script, as in a world.
const maxFile = 1 << 20

// NewAPI returns the functions that annotations declare in a table.
func NewAPI(table, annotations string) *API {
	return script.NewAPI(table, annotations, "the script's folder")
}

// ParseJSON checks text that comes from outside.
func ParseJSON(text string) (data JSON, ok bool) { return script.ParseJSON(text) }

// Program is a compiled script. Any goroutine may use it.
type Program struct {
	*script.TaskProgram
	// Warnings has the mistakes in code that may never run, each with its place.
	Warnings []string
	// Text is that of all its files, to tell whether another program is the same.
	Text   string
	folder string
}

// Load compiles a file, and those in its folder that it requires. Its error has a line for each mistake.
func Load(api *API, path string) (*Program, error) {
	p := &Program{folder: filepath.Dir(path)}
	main, err := p.read(filepath.Base(path))
	switch {
	case err != nil:
		return nil, err
	case len(bytes.TrimSpace(main.Text)) == 0:
		return nil, fmt.Errorf("%s: the script is empty", path)
	case bytes.HasPrefix(main.Text, []byte("---@meta")):
		return nil, fmt.Errorf("%s:1: this file has annotations for editors, and is not a script to run", path)
	}
	var faults []Fault
	p.TaskProgram, faults = script.CompileTask(api, main, func(name string) (script.Source, bool) {
		if info, err := os.Stat(filepath.Join(p.folder, name)); err != nil || info.IsDir() {
			return script.Source{}, false
		}
		module, unread := p.read(name)
		err = errors.Join(err, unread)
		return module, true
	})
	for _, f := range faults {
		if f.Warning {
			p.Warnings = append(p.Warnings, p.Describe(f))
		} else {
			err = errors.Join(err, errors.New(p.Describe(f)))
		}
	}
	if err != nil {
		return nil, err
	}
	return p, nil
}

func (p *Program) read(name string) (source script.Source, err error) {
	path := filepath.Join(p.folder, name)
	file, err := os.Open(path)
	if err != nil {
		return source, fmt.Errorf("cannot read the script: %w", err)
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, maxFile+1))
	if err != nil {
		return source, fmt.Errorf("cannot read the script: %w", err)
	}
	if len(text) > maxFile {
		return source, fmt.Errorf("%s: a script may have %d MiB", path, maxFile>>20)
	}
	p.Text += string(text)
	return script.Source{File: name, Text: tomlfile.UTF8(text)}, nil
}

// Describe returns a fault as one line that is safe to print: its place, its message and the calls that led to it.
func (p *Program) Describe(f Fault) string {
	text := filepath.Join(p.folder, f.File)
	if f.Line > 0 {
		text += fmt.Sprint(":", f.Line)
	}
	text += ": " + f.Message
	if calls := strings.Split(f.Traceback, "\n"); len(calls) > 1 {
		text += " (called from " + strings.Join(calls[1:], ", ") + ")"
	}
	return content.Printable(text)
}
