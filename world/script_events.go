package world

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/internal/script"
	"github.com/tickhold/tickhold/world/nav"
)

// Each event is raised here, with what game.lua says that it carries.

const (
	maxDamage = 1_000_000_000
	// A script that thinks for a mob does so this often, at most and at least.
	minThought, maxThought = 50 * time.Millisecond, time.Minute
)

// value returns an id as scripts get it, which is nil for none.
func idValue(id EntityID) any {
	if id == 0 {
		return nil
	}
	return float64(id)
}

// seconds reads an answer that is a time, and cuts it to fit.
func seconds(answer any, least, most time.Duration) (d time.Duration, wanted string) {
	n, ok := answer.(float64)
	if !ok || !(n >= 0) {
		return 0, "a number of seconds"
	}
	return max(time.Duration(min(n, most.Seconds())*float64(time.Second)), least), ""
}

func (z *Zone) notifyStart(reloaded bool) {
	z.scripts.timers.restart()
	z.notifyFor(new(timerCause), script.Start, "", func() script.Table { return script.Table{"reloaded", reloaded} })
}

// notifyEnter is given the timers that have come with the character.
func (z *Zone) notifyEnter(e *entity, how string, timers []*pendingTimer) {
	cause := &timerCause{character: e.player.ID, older: timers}
	z.notifyFor(cause, script.Enter, "", func() script.Table { return script.Table{"id", idValue(e.id), "how", how} })
}

func (z *Zone) consultOnLeave(e *entity, logout bool) {
	for _, h := range z.world.Scripts.For(script.Leave, "") {
		z.consult([]script.Handler{h}, script.Table{"id", idValue(e.id), "logout", logout}, func(any) string { return "" })
	}
}

// offMap is where someone comes from who is new to a zone.
var offMap = nav.Cell{X: -1}

// crossRegions notes the regions that a living character has entered since it was in a cell.
func (z *Zone) crossRegions(e *entity, from nav.Cell) {
	for i := range z.area.Regions {
		if r := &z.area.Regions[i]; r.Area.Holds(e.position.Cell(), r.Gaps) && !r.Area.Holds(from, r.Gaps) && e.alive() {
			z.notify(script.Region, r.Name, func() script.Table {
				properties := script.Table{}
				for _, p := range slices.Backward(r.Properties) { // the first of a name counts
					properties = append(properties, content.Key(p.Name), p.Value)
				}
				return script.Table{"id", idValue(e.id), "name", r.Name, "properties", properties}
			})
		}
	}
}

// request asks handlers about something that a client wants. One that returns false refuses it.
func (z *Zone) request(handlers []script.Handler, event script.Table, take func(answer any) (wanted string)) (outcome refusal) {
	if !z.ask(handlers, event, func(answer any) string {
		if answer == false {
			outcome = refuse(proto.Reason_CANCELLED)
		} else if answer != true {
			return take(answer)
		}
		return ""
	}) {
		return refuse(proto.Reason_SCRIPT_ERROR)
	}
	return outcome
}

// runCommand gives scripts a line of chat that starts with '/' and a name.
func (z *Zone) runCommand(e *entity, name, text string) refusal {
	if !e.alive() {
		return refuse(proto.Reason_DEAD)
	}
	if refused := z.spendBreath(e, 1); refused != accepted {
		return refused
	}
	handlers, words := z.world.Scripts.For(script.Command, name), []any{}
	if len(handlers) == 0 {
		return refuse(proto.Reason_UNKNOWN_COMMAND)
	}
	for word := range strings.FieldsSeq(text) {
		words = append(words, word)
	}
	return z.request(handlers, script.Table{"id", idValue(e.id), "name", name, "text", text, "words", words}, func(answer any) string {
		reply, ok := answer.(string)
		if !ok || len(reply) > content.MaxSpeech {
			return fmt.Sprintf("false, or a text of at most %d bytes", content.MaxSpeech)
		}
		z.tellNotice(e, reply)
		return ""
	})
}

func (z *Zone) hearMessage(e *entity, name, text string) refusal {
	name = content.Key(name)
	handlers := z.world.Scripts.For(script.Message, name)
	if len(handlers) == 0 {
		return refuse(proto.Reason_UNKNOWN_COMMAND)
	}
	if len(text) > maxData {
		return refuse(proto.Reason_INVALID)
	}
	data, ok := script.ParseJSON(text)
	if !ok {
		return refuse(proto.Reason_INVALID)
	}
	return z.request(handlers, script.Table{"id", idValue(e.id), "name", name, "data", data}, func(any) string { return "false" })
}

// scriptedUse lets scripts have their say on the use of an item.
func (z *Zone) scriptedUse(e *entity, kind string) (keep bool, refused refusal) {
	refused = z.request(z.world.Scripts.For(script.Use, kind), script.Table{"id", idValue(e.id), "item", kind}, func(answer any) string {
		if keep = answer == "keep"; !keep {
			return `false, or "keep"`
		}
		return ""
	})
	return keep, refused
}

// scriptedPage returns what an NPC says, which is the usual page unless a script has another.
func (z *Zone) scriptedPage(event script.Event, subject string, e, npc *entity, usual content.Page) (page content.Page, refused refusal) {
	page, fields := usual, script.Table{"id", idValue(e.id), "npc", idValue(npc.id), "kind", npc.npc.Kind}
	if event == script.Choice {
		fields = append(fields, "name", subject)
	}
	refused = z.request(z.world.Scripts.For(event, subject), fields, func(answer any) string {
		says, ok := answer.(string)
		if page.Says = strings.ToValidUTF8(says, "\uFFFD"); !ok {
			page, ok = pageOf(answer)
		}
		long := func(c content.Choice) bool { return len(c.Text) > content.MaxLine }
		if !ok || len(page.Says) > content.MaxSpeech || len(page.Choices) > content.MaxChoices || slices.ContainsFunc(page.Choices, long) {
			return fmt.Sprintf("false, a text of at most %d bytes, or {says = text, choices = {{text = text, event = name}}} with at most %d choices of %d bytes",
				content.MaxSpeech, content.MaxChoices, content.MaxLine)
		}
		return ""
	})
	return page, refused
}

func pageOf(answer any) (page content.Page, ok bool) {
	data, _ := answer.(script.JSON)
	decoder := json.NewDecoder(strings.NewReader(strings.Replace(string(data), `"choices":{}`, `"choices":[]`, 1))) // Lua has one empty table
	decoder.DisallowUnknownFields()
	ok = decoder.Decode(&page) == nil
	for i := range page.Choices {
		c := &page.Choices[i]
		c.Page, c.Event, c.After = content.Key(c.Page), content.Key(c.Event), content.Key(c.After)
	}
	return page, ok
}

// scriptedThought lets scripts think for a mob, and reports whether that was its whole thought.
func (z *Zone) scriptedThought(e *entity) bool {
	handlers := z.world.Scripts.For(script.Think, e.mob.kind.Kind)
	if len(handlers) == 0 {
		return false
	}
	pause := time.Millisecond
	if !z.scripts.busy() {
		pause = 0
		z.ask(handlers, script.Table{"id", idValue(e.id), "kind", e.mob.kind.Kind}, func(answer any) (wanted string) {
			pause, wanted = seconds(answer, minThought, maxThought)
			return wanted
		})
	}
	if e.gone || !e.alive() {
		return true
	}
	if pause >= minThought && e.target == 0 {
		e.mob.mood = idle // so that the next blow gives it a target
	}
	if pause > 0 {
		z.schedule(e, thinkTimer, z.now.Add(pause))
	}
	return pause > 0
}

// scriptedDamage returns the damage of a blow, for which the usual formula has rolled.
func (z *Zone) scriptedDamage(attacker, target *entity, damage int) int {
	if handlers := z.world.Scripts.For(script.Blow, ""); len(handlers) > 0 {
		striker, struck := z.portrait(attacker, idValue), z.portrait(target, idValue)
		event := script.Table{"attacker", striker, "target", struck, "damage", damage}
		z.consult(handlers, event, func(answer any) string {
			n, ok := answer.(float64)
			if !ok || math.IsNaN(n) {
				return "a number"
			}
			damage = int(min(max(n, 0), maxDamage))
			return ""
		})
	}
	return damage
}

func (z *Zone) notifyDamage(attacker EntityID, target *entity, damage int) {
	subject := ""
	if target.mob != nil {
		subject = target.mob.kind.Kind
	}
	describe := func() script.Table {
		return script.Table{"attacker", idValue(attacker), "target", idValue(target.id), "kind", target.kindValue(), "damage", damage}
	}
	if z.notify(script.Damage, subject, describe); !target.alive() {
		z.notify(script.Kill, subject, describe)
	}
}
