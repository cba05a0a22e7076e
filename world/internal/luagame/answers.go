package luagame

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/game"
	"github.com/tickhold/tickhold/world/game/event"
	"github.com/tickhold/tickhold/world/internal/script"
)

// takeAnswer puts what a handler has returned, which is not nil, into its event. If that is of no use, it returns what
// was wanted.
func takeAnswer(tx *game.Tx, e event.Event, answer any) (wanted string, outcome error) {
	if allowed, ok := answer.(bool); ok && e.Topic().Traits&event.Refusable != 0 {
		if allowed {
			return "", game.Answered
		}
		return "", game.Refuse
	}
	switch e := e.(type) {
	case *event.Message, *event.BeforeResurrection:
		wanted = "false"
	case *event.Command:
		wanted = reply(tx, e.ID, answer)
	case *event.Use:
		e.Keep = answer == "keep"
		if !e.Keep {
			wanted = `false, or "keep"`
		}
	case *event.Talk:
		wanted = takePage(e, answer)
	case *event.Choice:
		wanted = takePage(&e.Talk, answer)
	case *event.Think:
		wanted = takeSeconds(&e.Pause, answer, time.Nanosecond)
	case *event.CorpseCreated:
		wanted = takeSeconds(&e.Hold, answer, e.Hold)
	case *event.BeforeCorpseRemoval:
		wanted = takeSeconds(&e.Hold, answer, e.Hold)
	case *event.Blow:
		wanted = takeDamage(&e.Damage, answer)
	case *event.BeforeDeath:
		wanted = takeFate(&e.Fate, answer)
	case event.Answerable:
		wanted = e.TakeAnswer(jsonOf(answer))
	default:
		return "", nil
	}
	return wanted, game.Answered
}

func reply(tx *game.Tx, to game.ID, answer any) (wanted string) {
	text, ok := answer.(string)
	if !ok || len(text) > content.MaxSpeech {
		return fmt.Sprintf("false, or a text of at most %d bytes", content.MaxSpeech)
	}
	_ = tx.Tell(to, strings.ToValidUTF8(text, "?")) // an empty reply is none, and a client with no room is spared it
	return ""
}

func takeSeconds(into *time.Duration, answer any, least time.Duration) (wanted string) {
	seconds, ok := answer.(float64)
	if !ok || !(seconds >= 0) {
		return "a number of seconds"
	}
	*into = max(time.Duration(min(seconds, game.MaxWait.Seconds())*float64(time.Second)), least)
	return ""
}

func takeDamage(into *int, answer any) (wanted string) {
	n, ok := answer.(float64)
	if !ok || math.IsNaN(n) {
		return "a number"
	}
	*into = int(min(max(n, 0), game.MaxAmount))
	return ""
}

func takeFate(into *event.Fate, answer any) (wanted string) {
	fate, ok := map[any]event.Fate{"spare": event.Spare, "haunt": event.Haunt}[answer]
	if !ok {
		return `"spare" or "haunt"`
	}
	*into = fate
	return ""
}

// takePage takes a text for what the usual page says, and a table for the whole page.
func takePage(talk *event.Talk, answer any) (wanted string) {
	var err error
	if says, ok := answer.(string); ok {
		talk.Page.Says = says
	} else {
		data, _ := answer.(script.JSON)
		text := strings.Replace(string(data), `"choices":{}`, `"choices":[]`, 1) // Lua has one empty table
		decoder := json.NewDecoder(strings.NewReader(text))
		decoder.DisallowUnknownFields()
		talk.Page = event.Page{}
		err = decoder.Decode(&talk.Page)
	}
	if err != nil || talk.CheckAnswer() != nil {
		const table = "{says = text, choices = {{text = text, event = name}}}"
		return fmt.Sprintf("false, a text of at most %d bytes, or "+table+" with at most %d choices of %d bytes",
			content.MaxSpeech, content.MaxChoices, content.MaxLine)
	}
	return ""
}

// jsonOf returns what a handler has returned as JSON, or nil for a number that JSON lacks.
func jsonOf(answer any) json.RawMessage {
	if table, ok := answer.(script.JSON); ok {
		return json.RawMessage(table)
	}
	text, _ := json.Marshal(answer)
	return text
}
