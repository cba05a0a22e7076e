package differential

import (
	"bytes"
	_ "embed"
	"flag"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tickhold/tickhold/world/internal/script"
)

var (
	firstSeed = flag.Int("seed", 1, "the seed of the first program")
	programs  = flag.Int("programs", 400, "how many programs to compare")
)

//go:embed testdata/prelude.lua
var prelude string

const (
	batchSize = 200
	// Programs can print any byte, but not these sequences.
	endOfLine, endOfProgram = "<end of line>", "<end of program>"
)

func TestProgramsComputeWhatLua51Computes(t *testing.T) {
	if _, err := exec.LookPath("lua5.1"); err != nil {
		t.Skip("needs lua5.1")
	}
	for first, end := *firstSeed, *firstSeed+*programs; first < end; first += batchSize {
		t.Run(fmt.Sprint(first), func(t *testing.T) {
			t.Parallel()
			var batch []string
			for seed := first; seed < min(first+batchSize, end); seed++ {
				batch = append(batch, generate(seed))
			}
			finished := 0
			for i, want := range reference(t, batch) {
				if got := here(t, batch[i]); got != want {
					diff := cmp.Diff(strings.Split(want, endOfLine), strings.Split(got, endOfLine))
					t.Fatalf("seed %d (-lua5.1 +here):\n%.1000s\n%s", first+i, diff, batch[i])
				}
				finished += strings.Count(want, "done"+endOfLine)
			}
			if len(batch) == batchSize && finished < batchSize*3/4 {
				t.Errorf("only %d of %d programs ran to their end, which shows too little", finished, batchSize)
			}
		})
	}
}

// reference returns the output of each program in one run of lua5.1.
func reference(t *testing.T, batch []string) []string {
	var input, complaints bytes.Buffer
	fmt.Fprintf(&input, "function emit(line) io.write(line, %q) end\n%s", endOfLine, prelude)
	for _, program := range batch {
		fmt.Fprintf(&input, "run(function()\n%s\nend) io.write(%q)\n", program, endOfProgram)
	}
	command := exec.CommandContext(t.Context(), "lua5.1", "-")
	command.Stdin, command.Stderr, command.Env = &input, &complaints, []string{"LC_ALL=C"}
	output, err := command.Output()
	outputs := strings.Split(string(output), endOfProgram)
	if err != nil || len(outputs) != len(batch)+1 {
		t.Fatalf("lua5.1 ran %d of %d programs: %v: %s", len(outputs)-1, len(batch), err, &complaints)
	}
	return outputs[:len(batch)]
}

func here(t *testing.T, text string) string {
	program, faults := script.Compile([]script.Source{
		{File: "prelude.lua", Text: []byte("emit = print " + prelude)},
		{File: "a.lua", Text: []byte("game.on('start', function() run(function()\n" + text + "\nend) end)")},
	}, nil)
	if program == nil {
		t.Fatalf("%v\n%s", faults, text)
	}
	var output strings.Builder
	vm := program.New(script.Host{Print: func(_ string, _ int, line string) { output.WriteString(line + endOfLine) }})
	if _, fault := vm.Call(program.Handlers[0], nil); fault != nil {
		output.WriteString(fault.Message)
	}
	return output.String()
}
