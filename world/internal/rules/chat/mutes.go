package chat

import (
	"bytes"
	"encoding/json"
	"math"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/clock"
	"github.com/tickhold/tickhold/world/game/event"
	"github.com/tickhold/tickhold/world/internal/command"
	"github.com/tickhold/tickhold/world/internal/dispatch"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/zone"
)

// Author is the character whose words a handler may be passing on. They reach nobody else while it is muted, and
// never those who ignore it. The zero Author is the game itself.
type Author struct {
	ID entity.ID
	// InData is whether the data of messages may hold its words too, and not only lines of text.
	InData bool
}

// request is the chat command or the message whose handlers are running.
type request struct {
	author Author
	// muted is what the command itself says of its sender, which may have overtaken the roster's order.
	muted bool
	// silenced is whether a mute has kept something of it from others.
	silenced bool
}

// Requester returns the author of the chat command or the message whose handlers are running, if any are.
func (r *Rules) Requester() Author { return r.request.author }

// runHandlers gives the game's handlers something that a client has worded.
func runHandlers[E event.Event](r *Rules, by command.Request, e E, inData bool) zone.Refusal {
	r.request = request{author: Author{by.Actor.ID, inData}, muted: by.Sender.MutedFor > 0}
	_, refused := dispatch.Request(r.z.Handlers, e)
	if r.request.silenced && refused == zone.Accepted {
		r.z.Views.Notice(by.Actor, "You are muted, so nobody else was told.")
	}
	r.request = request{}
	return refused
}

// HasText reports whether valid JSON has a string that is not a key.
func HasText(data json.RawMessage) bool {
	for inString, i := false, 0; i < len(data); i++ {
		switch {
		case data[i] == '\\':
			i++
		case data[i] != '"':
		case inString && !bytes.HasPrefix(bytes.TrimSpace(data[i+1:]), []byte(":")):
			return true
		default:
			inString = !inString
		}
	}
	return false
}

func (r *Rules) setMute(e *entity.Entity, until clock.Time) {
	if until > r.z.Now || r.mutedUntil.Find(e.Body) != nil {
		*r.mutedUntil.Of(e) = until
	}
}

// Muted reports whether an entity is a character whose account may not chat.
func (r *Rules) Muted(e *entity.Entity) bool {
	if e.ID == r.request.author.ID {
		return r.request.muted
	}
	until := r.mutedUntil.Find(e.Body)
	return until != nil && *until > r.z.Now
}

// RefuseMuted refuses a command that would put text before another, if its sender is muted.
func (r *Rules) RefuseMuted(by command.Request) zone.Refusal {
	if left := clock.Time(by.Sender.MutedFor.Milliseconds()); left > 0 {
		return zone.Refusal{Reason: proto.Reason_MUTED, Wait: min(left, math.MaxUint32)}
	}
	return zone.Accepted
}

// silences reports whether e is muted, and notes that for the request that e may be making.
func (r *Rules) silences(e *entity.Entity) bool {
	muted := r.Muted(e)
	if muted && e.ID == r.request.author.ID {
		r.request.silenced = true
	}
	return muted
}

// Reaches reports whether an author's words may be shown to a character.
func (r *Rules) Reaches(author Author, reader *entity.Body) bool {
	e := r.z.Entities.Get(author.ID)
	return e == nil || e.ID == reader.ID || !r.silences(e) && !r.Ignores(reader, e)
}

// MayPost reports whether an author's words may be left where others will find them, as in the name of a pet.
func (r *Rules) MayPost(author Author) bool {
	e := r.z.Entities.Get(author.ID)
	return e == nil || !r.Muted(e)
}

// Speak has any entity say a line to all in sight, unless it is muted. The line may have another's words in it.
func (r *Rules) Speak(e *entity.Entity, text string, author Author) {
	if r.silences(e) {
		return
	}
	speech := &proto.Speech{Speaker: uint64(e.ID), Name: e.Name, Text: text}
	r.z.Views.Announce(e, &proto.Event{What: &proto.Event_Speech{Speech: speech}}, func(listener *entity.Body) bool {
		return r.Ignores(listener, e) || !r.Reaches(author, listener)
	})
}
