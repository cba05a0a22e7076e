package script

import (
	"io/fs"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickhold/tickhold/world/internal/fold"
)

// Finder returns the world's file with a path, if there is one that can be read.
type Finder func(path string) (source Source, found bool)

// modulePaths lists where the module with a name may be, in the order that they are tried. It is empty if the name
// leads out of the world.
func modulePaths(name string) []string {
	path := strings.ReplaceAll(name, ".", "/")
	if !fs.ValidPath(path) || strings.ContainsAny(path, "\\:\x00") {
		return nil
	}
	return []string{path + ".lua", "scripts/" + path + ".lua", path + "/init.lua", "scripts/" + path + "/init.lua"}
}

// missingModule says why there is no module with a name.
func (api *API) missingModule(name string) string {
	paths := modulePaths(name)
	if stem, ok := strings.CutSuffix(name, ".lua"); ok {
		return "require takes a name without .lua, as in require(" + quoted(stem) + ")"
	} else if paths == nil {
		return "require cannot take " + quoted(name) + "; it takes a path within " + api.folder + `, such as "lib.dice"`
	}
	return "require finds no " + quoted(paths[0]) + " or " + quoted(paths[1]) + " in " + api.folder
}

// module returns the file that has a module, or nil.
func (p *Program) module(name string) *lua.FunctionProto {
	for _, path := range modulePaths(name) {
		if chunk, known := p.files[fold.Key(path)]; known {
			return chunk
		}
		if p.compileFile != nil && p.compileFile(path) {
			return p.files[fold.Key(path)]
		}
	}
	return nil
}

func require(c call) int {
	name := c.text(1)
	c.charge(functionCost + len(name))
	chunk := c.vm.program.module(name)
	switch api := c.vm.program.api; {
	case chunk != nil:
	case c.vm.loading:
		c.RaiseError("%s", api.missingModule(name))
	case c.vm.budget.task != nil:
		c.RaiseError("%s; the name must be written in full", api.missingModule(name))
	default:
		c.RaiseError("%s; a handler can only require a file that some script names in full", api.missingModule(name))
	}
	return c.result(c.vm.runFile(c, chunk, name))
}

// loadedFile is what a file returned.
type loadedFile struct {
	chunk *lua.FunctionProto
	value lua.LValue
}

// runFile runs a file, unless it has been run, and returns what it returned or else true. So a file that is both among
// the world's scripts and required gives its handlers once.
func (vm *VM) runFile(c call, chunk *lua.FunctionProto, name string) lua.LValue {
	if at, ok := vm.loadedAt[chunk]; ok {
		return vm.loaded[at].value
	}
	if i := slices.Index(vm.running, chunk.SourceName); i >= 0 {
		c.RaiseError("these files require each other: %s → %s", strings.Join(vm.running[i:], " → "), chunk.SourceName)
	}
	vm.running = append(vm.running, chunk.SourceName)
	defer func() { vm.running = vm.running[:len(vm.running)-1] }()
	left := vm.budget.left
	if vm.loading { // each file has a budget of its own, whichever file asks for it first
		vm.budget.left = Budget
	}
	value := c.invoke(c.NewFunctionFromProto(chunk), lua.LString(name))
	if vm.loading {
		vm.budget.left = left
	}
	if value == lua.LNil {
		value = lua.LTrue
	}
	vm.loadedAt[chunk], vm.loaded = len(vm.loaded), append(vm.loaded, loadedFile{chunk, value})
	return value
}

// moduleName returns the name by which a file would be required, which it gets as "...".
func moduleName(file string) string {
	return strings.ReplaceAll(strings.TrimPrefix(strings.TrimSuffix(file, ".lua"), "scripts/"), "/", ".")
}
