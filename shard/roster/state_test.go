package roster

import (
	"strings"
	"testing"
)

func TestEveryStateCanBeReachedAndLeadsBackToOffline(t *testing.T) {
	var visit func(from state, seen map[state]bool) map[state]bool
	visit = func(from state, seen map[state]bool) map[state]bool {
		for _, next := range transitions[from].next {
			if !seen[next] {
				seen[next] = true
				visit(next, seen)
			}
		}
		return seen
	}
	for s := range state(len(transitions)) {
		if reached := visit(s, map[state]bool{}); len(reached) != len(transitions) {
			t.Errorf("from %v a character reaches only %v", s, reached)
		}
	}
}

func TestAChangeThatTheTableLacksPanics(t *testing.T) {
	defer func() {
		if cause, _ := recover().(string); !strings.Contains(cause, "character 7 cannot go from playing to deleting") {
			t.Errorf("the panic is %q", cause)
		}
	}()
	(&presence{id: 7, state: playing}).become(deleting)
}
