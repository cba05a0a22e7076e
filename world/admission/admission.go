// Package admission lets a game's own code, in Go or in Lua, refuse a login or a new name. Neither belongs to a
// shard, so the checks run on the goroutines that serve accounts, and never hold up a tick.
package admission

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/netip"
	"runtime/debug"
	"sync"
	"time"

	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/internal/script"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/zoneio"
)

// Login is a person's login, whose password, key or JWT is right. Bots, resumes and redirects are not checked.
type Login struct {
	// Account is its name. A new guest has none yet, and nor has the first login with a JWT.
	Account string
	// New is whether the login would make the account.
	New bool
	// Method is "password", "key", "guest" or "jwt".
	Method string
	// Role is "player", "moderator" or "gm".
	Role    string
	Address netip.Addr
	Time    time.Time
	// Claims is those of the JWT.
	Claims map[string]any
}

// Name is one that a person wants, and that has passed the server's own rules.
type Name struct {
	Name string
	// Kind is "account" or "character".
	Kind string
	// Account is the one that asks, if it has been made. Role is as in [Login].
	Account, Role string
}

// Key returns what is the same for all ways to write the name. It is in lower case.
func (n Name) Key() string { return saved.NameKey(n.Name) }

// Refusal is the error by which a check refuses. The player reads it, so it must be one plain line of at most 256
// characters. Any other error refuses too, but is a mistake, and is only logged.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// Checks is a game's checks. Those in Go come first, and may be called from several goroutines at once.
// Set the fields before the first call of a method. The methods are safe for concurrent use.
type Checks struct {
	Logins []func(Login) error
	Names  []func(Name) error
	// Print, if set, gets what scripts print.
	Print func(file string, line int, text string)

	mu      sync.Mutex
	program *script.Program
	vm      *script.VM // of program
}

// Login returns nil if the game allows a login, and otherwise a [Refusal] or a check's mistake.
func (c *Checks) Login(w *content.World, l Login) error {
	if err := runAll(c.Logins, l); err != nil || !w.Scripts.Handles("login", "") {
		return err
	}
	var claims script.JSON
	if l.Claims != nil {
		text, _ := json.Marshal(l.Claims) // They have been decoded from JSON.
		if parsed, ok := script.ParseJSON(string(text)); ok {
			claims = parsed
		}
	}
	return c.runScripts(w.Scripts, "login", "the game does not allow this login", script.Table{
		"account", orNil(l.Account), "new", l.New, "method", l.Method, "role", l.Role,
		"address", l.Address.String(), "time", int(l.Time.Unix()), "claims", claims,
	})
}

// Name is [Checks.Login] for a name.
func (c *Checks) Name(w *content.World, n Name) error {
	if err := runAll(c.Names, n); err != nil || !w.Scripts.Handles("name", "") {
		return err
	}
	return c.runScripts(w.Scripts, "name", "the game does not allow that name", script.Table{
		"name", n.Name, "key", n.Key(), "kind", n.Kind, "account", orNil(n.Account), "role", n.Role,
	})
}

func orNil(text string) any {
	if text == "" {
		return nil
	}
	return text
}

func runAll[T any](checks []func(T) error, subject T) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("a check has panicked: %v\n%s", cause, debug.Stack())
		}
	}()
	for _, check := range checks {
		err := check(subject)
		if reason, ok := errors.AsType[Refusal](err); ok && !zoneio.ValidChatLine(string(reason)) {
			return fmt.Errorf("a refusal must be one plain line of 1 to %d characters", zoneio.MaxChatLength)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// runScripts calls the handlers of an event until one refuses. One that returns false refuses with the usual reason.
func (c *Checks) runScripts(program *script.Program, name script.Event, usual Refusal, event script.Table) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.program != program {
		c.program, c.vm = program, program.New(script.Host{
			Call: needsShard, Print: c.print, Random: rand.New(rand.NewPCG(rand.Uint64(), rand.Uint64())),
		})
	}
	if fault := c.vm.RestartIfFull(); fault != nil {
		c.print(fault.File, fault.Line, fault.Message)
	}
	for _, h := range program.For(name, "") {
		answer, fault := c.vm.Call(h, event)
		reason, _ := answer.(string)
		switch {
		case fault != nil:
			return fmt.Errorf("%s:%d: %s", fault.File, fault.Line, fault.Message)
		case answer == nil, answer == true:
		case answer == false, zoneio.ValidChatLine(reason):
			return cmp.Or(Refusal(reason), usual)
		default:
			return fmt.Errorf(
				"%s:%d: a handler of %s must return nothing, false, or one plain line of 1 to %d characters",
				h.File, h.Line, name, zoneio.MaxChatLength)
		}
	}
	return nil
}

func (c *Checks) print(file string, line int, text string) {
	if c.Print != nil {
		c.Print(file, line, text)
	}
}

func needsShard(_ string, args script.Args) []any {
	args.Fail(`it needs a shard, and the handlers of "login" and "name" run outside any`)
	return nil
}
