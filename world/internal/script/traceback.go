package script

import (
	"regexp"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

// A traceback has at most maxFrames lines, which are looked for among the innermost maxLevels calls.
const maxFrames, maxLevels = 12, 200

// frame is a call of a Lua function that is under way.
type frame struct {
	File string
	Line int
	// name is what the caller called the function, if that is known.
	name string
}

func (f frame) place() string { return f.File + ":" + strconv.Itoa(f.Line) }

// frameAt returns the call that is so many levels out, unless that is of the library, or a tail call has replaced it.
func frameAt(l *lua.LState, level int) (f frame, found bool) {
	info, ok := l.GetStack(level)
	if !ok {
		return f, false
	}
	if _, err := l.GetInfo("Sln", info, nil); err != nil || info.Source == "" {
		return f, false
	}
	f = (frame{File: info.Source, Line: info.CurrentLine})
	if identifier.MatchString(info.Name) {
		f.name = info.Name
	}
	return f, true
}

// innermostFrame returns the place in a script that is running, on this thread or on one that waits for it.
func innermostFrame(l *lua.LState) (f frame, found bool) {
	vm := l.Context().(*budget).vm
	for depth := vm.depth - 1; depth >= 0 && !found; depth-- {
		for level := 0; level < maxFrames && !found; level++ {
			f, found = frameAt(vm.threads[depth], level)
		}
	}
	return f, found
}

// traceback lists the calls that are under way on a thread, from the innermost out.
func traceback(l *lua.LState) string {
	var lines []string
	for level := 0; ; level++ {
		if _, ok := l.GetStack(level + 1); !ok { // the outermost is VM.enter
			break
		}
		if len(lines) == maxFrames || level == maxLevels {
			lines = append(lines, "...")
			break
		}
		if f, found := frameAt(l, level); found && f.name != "" {
			lines = append(lines, f.place()+" in "+f.name)
		} else if found {
			lines = append(lines, f.place())
		}
	}
	return strings.Join(lines, "\n")
}

// faultOf places an error where it says that it is, or else where it was raised, or else at a file and a line.
func faultOf(err *lua.ApiError, file string, line int) Fault {
	f := Fault{File: file, Line: line, Message: plain(err.Object)}
	if err.StackTrace != noTraceback {
		f.Traceback = err.StackTrace
	}
	innermost, _, _ := strings.Cut(f.Traceback, "\n")
	if ownFile, ownLine, message := split(f.Message); ownLine > 0 {
		f.File, f.Line, f.Message = ownFile, ownLine, message
	} else if ownFile, ownLine, _ := split(callName.ReplaceAllString(innermost, "") + ": "); ownLine > 0 {
		f.File, f.Line = ownFile, ownLine
	}
	return f
}

var (
	position = regexp.MustCompile(`(?s)^([^:\n]+):(\d+): (.*)`)
	callName = regexp.MustCompile(` in \w+$`)
)

// split takes apart a text that begins as the interpreter begins its errors.
func split(text string) (file string, line int, rest string) {
	match := position.FindStringSubmatch(text)
	if match == nil {
		return "", 0, text
	}
	line, _ = strconv.Atoi(match[2])
	return match[1], line, match[3]
}
