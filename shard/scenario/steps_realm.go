package scenario

import (
	"regexp"
	"strconv"
	"strings"
	"time"
)

// realmArea is the clock, and how characters come and go.
func realmArea() area {
	return area{
		title: "Time and characters",
		steps: []step{
			{"tick", "", "Lets 10 ms pass.", func(s *stage, _ []string) { s.wait(tick) }},
			{"wait", "TIME", "Lets time pass, such as `500ms` or `1h30m`, up to 48 hours.", wait},
			{"join", joinUsage, "Makes a character, and logs it in. It arrives in the next tick.",
				func(s *stage, args []string) { s.join(args, false) }},
			{"watch", joinUsage, "Joins, and also shows what enters and leaves the character's sight.",
				func(s *stage, args []string) { s.join(args, false).quiet = false }},
			{"bot", joinUsage, "Joins as a bot, which has other rules of death.",
				func(s *stage, args []string) { s.join(args, true) }},
			{"hide", "[TEXT...]", "From here on, leaves out each line that has this text. With none, shows all again.",
				hide},
			{"allow", "errors", "From here on, a script's error is a line of output, and does not end the test.",
				func(s *stage, _ []string) { s.options.AllowScriptErrors = true }},
		},
		actions: []action{
			{"look", "[NAME...]", "Shows everything in sight, or all that has one name.", look},
			{"saved", "", "Shows what the database has of the character.", tellSaved},
			{"logout", "", "Logs out.", func(_ *stage, a *actor, _ []string) { a.Logout() }},
			{"login", "", "Logs in again.", func(s *stage, a *actor, _ []string) { a.connect(s.Login(a.id)) }},
			{"vanish", "", "Loses the connection.", func(_ *stage, a *actor, _ []string) { a.Drop() }},
			{"resume", "", "Takes up a lost connection.",
				func(_ *stage, a *actor, _ []string) { a.connect(a.Resume()) }},
			{"delete", "", "Deletes the character.", func(s *stage, a *actor, _ []string) { s.Delete(a.id) }},
			{"do", "COMMAND...", "Sends any command in protobuf's text format, such as `walk {x: 3 y: 1}`. " +
				"`@wolf` stands for that entity's id.", doAnything},
		},
	}
}

func wait(s *stage, args []string) {
	d := s.duration(args[0])
	if d > maxWait {
		s.fail("one step may wait for at most %d hours", maxWait/time.Hour)
	}
	s.wait(d)
}

func hide(s *stage, args []string) {
	if len(args) == 0 {
		s.hidden = nil
		return
	}
	s.hidden = append(s.hidden, text(args))
}

func tellSaved(s *stage, a *actor, _ []string) {
	c := s.Saved[a.id]
	s.tell("%s is saved in %s/%d at %s, health %d, xp %d, revision %d; told %d is durable",
		a.name, c.Map, c.Shard, cells(c.Position.X, c.Position.Y), c.Health, c.Experience,
		c.Revision, a.Self.GetDurableRevision())
}

// stringOrName matches a quoted string, so as to pass over it, or an @ with a name.
var stringOrName = regexp.MustCompile(`"(\\.|[^"\\])*"|'(\\.|[^'\\])*'|@[^\s,;{}\[\]]+`)

func doAnything(s *stage, a *actor, args []string) {
	s.do(a, "%s", stringOrName.ReplaceAllStringFunc(strings.Join(args, " "), func(match string) string {
		if match[0] != '@' {
			return match
		}
		return strconv.FormatUint(s.find(a, match[1:]), 10)
	}))
}
