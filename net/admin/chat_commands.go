package admin

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/tickhold/tickhold/shard/roster"
)

// chatCommand is a line of the staff's, and the request that it stands for.
type chatCommand struct {
	role, usage, purpose string
	request              func(*words) call
	report               func(answer json.RawMessage) []string
}

func (c chatCommand) word() string { return strings.Fields(c.usage)[0] }

var chatCommands = []chatCommand{
	{moderator, "who [MAP]", "list who is online", func(w *words) call {
		return call{method: http.MethodGet, path: "who?map=" + url.QueryEscape(w.rest(0))}
	}, reporting(reportWho)},
	{moderator, "find NAME", "show a character's place, state and account", func(w *words) call {
		return call{method: http.MethodGet, path: "characters/" + url.PathEscape(w.args[0])}
	}, saying(Character.String)},
	{moderator, "goto NAME", "go to a character, in any shard or dungeon", func(w *words) call {
		return on(w.self, "summon", Summons{To: w.args[0]})
	}, saying(DescribeAction("Moved"))},
	{moderator, "kick NAME", "log a character out", func(w *words) call {
		return on(w.args[0], "kick", nil)
	}, saying(Kicked.String)},
	{moderator, "mute NAME [DURATION] [REASON...]", "stop a character's account from chatting", func(w *words) call {
		return on(w.args[0], "mute", w.sanction())
	}, saying(DescribeSanction("muted"))},
	{moderator, "unmute NAME", "let it speak", func(w *words) call {
		return on(w.args[0], "unmute", nil)
	}, saying(DescribeSanction("muted"))},
	{moderator, "announce TEXT...", "tell everyone", func(w *words) call {
		return call{method: http.MethodPost, path: "announce", body: Announcement{w.rest(0)}}
	}, saying(Announcement.Describe)},
	{gameMaster, "summon NAME", "bring a character to you", func(w *words) call {
		return on(w.args[0], "summon", Summons{To: w.self})
	}, saying(DescribeAction("Moved"))},
	{gameMaster, "teleport MAP X Y [NAME]", "move yourself, or another", func(w *words) call {
		return on(w.name(3), "teleport", Place{w.args[0], w.coordinate(1, "X"), w.coordinate(2, "Y")})
	}, saying(DescribeAction("Moved"))},
	{gameMaster, "spawn MOB [COUNT]", "make mobs where you stand", func(w *words) call {
		return on(w.self, "spawn", Spawning{w.args[0], w.count(1)})
	}, saying(Spawned.String)},
	{gameMaster, "give ITEM [COUNT] [NAME]", "make items or gold", func(w *words) call {
		count, name := w.countAndName(1)
		return on(name, "give", Gift{w.args[0], count})
	}, saying(Given.String)},
	{gameMaster, "kill [NAME]", "kill a character, or the mob that you have selected", func(w *words) call {
		if len(w.args) == 0 {
			return on(w.self, "kill-target", nil)
		}
		return on(w.args[0], "kill", nil)
	}, saying(Killed.String)},
	{gameMaster, "revive [NAME]", "bring yourself, or another, back to life", func(w *words) call {
		return on(w.name(0), "revive", nil)
	}, saying(DescribeAction("Revived"))},
	{gameMaster, "ban NAME [DURATION] [REASON...]", "ban its account", func(w *words) call {
		return on(w.args[0], "ban", w.sanction())
	}, saying(DescribeSanction("banned"))},
	{gameMaster, "unban NAME", "lift the ban", func(w *words) call {
		return on(w.args[0], "unban", nil)
	}, saying(DescribeSanction("banned"))},
}

// sanctionWords are the commands that nobody may give about their own account.
var sanctionWords = []string{"ban", "unban", "mute", "unmute"}

// call is a request under /api. Its target is the character that it acts on, if any.
type call struct {
	method, path, target string
	body                 any
}

func on(character, action string, body any) call {
	return call{http.MethodPost, "characters/" + url.PathEscape(character) + "/" + action, character, body}
}

func reporting[Answer any](report func(Answer) []string) func(json.RawMessage) []string {
	return func(text json.RawMessage) []string {
		var answer Answer
		_ = json.Unmarshal(text, &answer) // this process has just encoded it
		return report(answer)
	}
}

// saying reports an answer in one line.
func saying[Answer any](describe func(Answer) string) func(json.RawMessage) []string {
	return reporting(func(answer Answer) []string { return []string{describe(answer)} })
}

// reportWho lists people before bots, as many as can be read.
func reportWho(all []roster.Whereabouts) []string {
	const shown, inALine = 50, 5
	botsLast := func(w roster.Whereabouts) int { return map[bool]int{true: 1}[w.Bot] }
	slices.SortStableFunc(all, func(a, b roster.Whereabouts) int { return cmp.Compare(botsLast(a), botsLast(b)) })
	lines := []string{fmt.Sprint(len(all), " online.")}
	for some := range slices.Chunk(all[:min(len(all), shown)], inALine) {
		var names []string
		for _, w := range some {
			names = append(names, fmt.Sprintf("%s (%s/%d)", w.Name, w.Map, w.Shard))
		}
		lines = append(lines, strings.Join(names, ", "))
	}
	if len(all) > shown {
		lines = append(lines, fmt.Sprint("And ", len(all)-shown, " more."))
	}
	return lines
}
