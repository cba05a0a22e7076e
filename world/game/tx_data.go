package game

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/game/event"
	"github.com/tickhold/tickhold/world/internal/rules/chat"
	"github.com/tickhold/tickhold/world/internal/rules/timers"
	"github.com/tickhold/tickhold/world/internal/script"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/zoneio"
)

// Data is any value that package json can marshal, or a [json.RawMessage]. nil is none.

const (
	// MaxName is the bytes in a name that a game chooses.
	MaxName = 200
	// MaxData is the bytes in its data, as JSON.
	MaxData = chat.MaxData
	// MaxWait is the longest that a timer may be set for.
	MaxWait = event.MaxWait
	// maxFields is the bytes that a character's fields may take, with their names.
	maxFields = 16 << 10
)

func checkText(text string, most int) error {
	if text == "" || len(text) > most || !utf8.ValidString(text) {
		return fmt.Errorf("%.40q must be UTF-8 of 1 to %d bytes", text, most)
	}
	return nil
}

// encode checks a name, and returns the data that goes with it as JSON.
func encode(name string, data any) (script.JSON, error) {
	if text, fromLua := data.(script.JSON); fromLua { // the VM has checked it while it wrote it
		return text, checkText(name, MaxName)
	}
	raw, isRaw := data.(json.RawMessage)
	if !isRaw && data != nil {
		var err error
		if raw, err = json.Marshal(data); err != nil {
			return "", err
		}
	}
	if len(raw) > MaxData {
		return "", fmt.Errorf("the data takes %d bytes as JSON, and may take %d", len(raw), MaxData)
	}
	text, ok := script.ParseJSON(string(raw))
	if !ok || !utf8.Valid(raw) {
		return "", errors.New("the data is not JSON, or is nested too deeply")
	}
	return text, checkText(name, MaxName)
}

func findField(fields []saved.Field, name string) (at int, found bool) {
	byName := func(f saved.Field, name string) int { return cmp.Compare(f.Name, name) }
	return slices.BinarySearchFunc(fields, name, byName)
}

// Get unmarshals one of a character's saved fields into a variable. If there is no such field, it leaves that alone.
func (tx *Tx) Get(id ID, field string, into any) error {
	e := tx.open().read(id)
	if e == nil || e.Player == nil {
		return ErrGone
	}
	if at, found := findField(e.Player.Fields, field); found {
		return json.Unmarshal([]byte(e.Player.Fields[at].Value), into)
	}
	return nil
}

// Set saves a field with a character, as JSON and in the same commit as its bag. nil removes it.
func (tx *Tx) Set(id ID, field string, data any) error {
	r := tx.open()
	value, err := encode(field, data)
	e := r.find(id, isCharacter)
	if err != nil || e == nil {
		return cmp.Or(err, ErrGone)
	}
	tx.work += len(e.Player.Fields)
	fields, size := slices.Clone(e.Player.Fields), 0
	at, found := findField(fields, field)
	if found {
		fields = slices.Delete(fields, at, at+1)
	}
	if value != "" {
		fields = slices.Insert(fields, at, saved.Field{Name: field, Value: string(value)})
	}
	if slices.Equal(fields, e.Player.Fields) {
		return nil
	}
	for _, f := range fields {
		size += len(f.Name) + len(f.Value)
	}
	if size > maxFields {
		return fmt.Errorf("the character's fields would take %d bytes, and may take %d", size, maxFields)
	}
	e.Player.Fields = fields
	r.z.Saves.ThisStep(e)
	return nil
}

// TimerID names a timer.
type TimerID int64

// After raises [event.Timer] in this shard, later, with the data as JSON. The timer outlasts a reload and a drain.
// If [event.Start] sets it again then, the two become one.
func (tx *Tx) After(wait time.Duration, name string, data any) (TimerID, error) {
	r, name := tx.open(), content.Key(name)
	value, err := encode(name, data)
	switch {
	case err != nil:
		return 0, err
	case wait < 0 || wait > MaxWait:
		return 0, fmt.Errorf("the wait must be from 0 to %v, not %v", MaxWait, wait)
	case !r.z.Handlers.Handles(event.Timer{Name: name}.Topic()):
		return 0, fmt.Errorf(
			`no script handles the timer %q; add game.on("timer", %[1]q, function(event) ... end)`, name)
	case r.features.Timers.Full():
		return 0, fmt.Errorf("the shard already has %d timers", timers.Max)
	}
	if timers.MayHoldIDs(value) {
		tx.work += len(value) / 4
	}
	return TimerID(r.features.Timers.Set(wait, name, value, r.isAbout)), nil
}

// Cancel cancels a timer, and reports whether it was still to ring.
func (tx *Tx) Cancel(timer TimerID) bool { return tx.open().features.Timers.Cancel(int64(timer)) }

// CancelAll cancels all of this shard's timers that have a name, and reports whether there were any.
func (tx *Tx) CancelAll(name string) bool {
	timers := tx.open().features.Timers
	tx.work += timers.Len()
	return timers.CancelAll(content.Key(name))
}

// Say has any entity speak a line to all in sight. A muted character says nothing. See [Tx.OnBehalfOf] too.
func (tx *Tx) Say(id ID, text string) error {
	r := tx.open()
	e, err := r.read(id), checkText(text, zoneio.MaxChatLine)
	if length := utf8.RuneCountInString(text); length > zoneio.MaxChatLength {
		err = fmt.Errorf("the line has %d characters, and may have %d", length, zoneio.MaxChatLength)
	}
	if err != nil || e == nil {
		return cmp.Or(err, ErrGone)
	}
	r.features.Chat.Speak(e, zoneio.OneLine(text), tx.author)
	return nil
}

// Tell shows a line to one character. It refuses as BUSY if too much already waits for that client.
func (tx *Tx) Tell(id ID, text string) error {
	if err := checkText(text, content.MaxSpeech); err != nil {
		return err
	}
	return tx.open().explain(id, tx.author, &proto.Event{What: &proto.Event_Notice{Notice: zoneio.OneLine(text)}})
}

// Send sends a GameMessage to one character's client, with the data as JSON. It refuses as [Tx.Tell] does.
func (tx *Tx) Send(id ID, name string, data any) error {
	value, err := encode(name, data)
	if err != nil {
		return err
	}
	message := &proto.GameMessage{Name: name, Json: string(value)}
	return tx.open().explain(id, tx.authorOfData(), &proto.Event{What: &proto.Event_Message{Message: message}})
}

// explain tells a client something that it still gets if the handler then refuses. It is no error that the
// author's words are kept from the reader, so that the rest of the handler runs as usual.
func (r *Registry) explain(id ID, author chat.Author, told *proto.Event) error {
	e := r.find(id, isCharacter)
	if e == nil {
		return ErrGone
	}
	if !r.features.Chat.Reaches(author, e.Body) {
		return nil
	}
	if sent := r.z.Views.TellIfRoom(e, told); !sent {
		return Refusal(proto.Reason_BUSY)
	}
	r.z.Handlers.KeepOnRefusal(func() { r.z.Views.TellIfRoom(e, told) })
	return nil
}
