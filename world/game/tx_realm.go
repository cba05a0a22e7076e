package game

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/game/event"
	"github.com/tickhold/tickhold/world/realmio"
	"github.com/tickhold/tickhold/world/saved"
)

// Reply asks for the outcome of something that is done beyond the shard, as an event. The zero value asks for none.
type Reply struct {
	// Event is the subject of that event.
	Event string
	// ID is a character of this shard that gets it, wherever that is by then. Name is any character, online or not.
	// With neither, it is for the realm.
	ID   ID
	Name string
	// Data comes back in the event.
	Data any
}

// address returns a character of this shard, or one with a name, or with neither the realm.
func (r *Registry) address(id ID, name string) (to realmio.Address, err error) {
	switch e := r.read(id); {
	case id != 0 && name != "":
		return to, errors.New("give a character's id or its name, and not both")
	case name != "":
		return realmio.Address{Name: name}, checkText(name, MaxName)
	case id == 0:
		return to, nil
	case e == nil || e.Player == nil:
		return to, ErrGone
	default:
		return realmio.Address{Character: e.Player.ID}, nil
	}
}

// encodeForEvent checks that a subject of an event has a handler, and returns the event's data as JSON.
func (r *Registry) encodeForEvent(e event.Event, subject string, data any) (realmio.Reply, error) {
	topic := e.Topic()
	topic.Subject = content.Key(subject)
	text, err := encode(topic.Subject, data)
	if err == nil && !r.z.Handlers.Handles(topic) {
		err = fmt.Errorf(`no script handles the %s %q; add game.on(%[1]q, %[2]q, function(event) ... end)`,
			topic.Name, topic.Subject)
	}
	return realmio.Reply{Event: topic.Subject, Data: string(text)}, err
}

// encodeForKey is encode with the keys of each object in order, so that equal values have the same text.
func (tx *Tx) encodeForKey(key string, data any) (string, error) {
	text, err := encode(key, data)
	if err != nil || text == "" {
		return "", err
	}
	tx.work += len(text) / 2
	var value any
	decoder := json.NewDecoder(strings.NewReader(string(text)))
	decoder.UseNumber()
	if err := decoder.Decode(&value); err != nil || value == nil {
		return "", err
	}
	sorted, err := json.Marshal(value)
	return string(sorted), err
}

// RealmGet unmarshals one of the realm's keys into a variable. If there is no such key, it leaves that alone.
// It reads the shard's copy, which a change reaches a moment after its handler has ended.
func (tx *Tx) RealmGet(key string, into any) error {
	if value := tx.open().features.Realm.Value(realmio.KeySpace, key); value != "" {
		return json.Unmarshal([]byte(value), into)
	}
	return nil
}

// RealmSet changes one of the realm's keys, and with nil removes it. The change is saved in the same commit as all
// else that the handler does, and applied once. The reply is an [event.RealmResult].
//
// It refuses as SAVES_BEHIND while too much waits for the database, and as BUSY if the tick has made too many changes.
func (tx *Tx) RealmSet(key string, data any, reply Reply) error {
	return tx.changeKey(realmio.Set, key, nil, data, reply)
}

// RealmAdd is [Tx.RealmSet] for adding to a number. A key that has no value counts as 0.
func (tx *Tx) RealmAdd(key string, amount float64, reply Reply) error {
	if math.IsNaN(amount) || math.Abs(amount) > realmio.MaxSum {
		return fmt.Errorf("the amount must be from -%d to %[1]d, not %v", int64(realmio.MaxSum), amount)
	}
	return tx.changeKey(realmio.Add, key, nil, amount, reply)
}

// RealmCompareAndSet is [Tx.RealmSet] if the key then has the expected value, which is nil for none.
func (tx *Tx) RealmCompareAndSet(key string, expected, data any, reply Reply) error {
	return tx.changeKey(realmio.CompareAndSet, key, expected, data, reply)
}

func (tx *Tx) changeKey(verb realmio.KeyVerb, key string, expected, data any, reply Reply) error {
	r, change := tx.open(), realmio.ChangeKey{Verb: verb, Key: key}
	var expectedErr, valueErr, replyErr error
	change.Expected, expectedErr = tx.encodeForKey(key, expected)
	change.Value, valueErr = tx.encodeForKey(key, data)
	change.Reply, replyErr = r.encodeReply(event.RealmResult{}, reply)
	to, addressErr := r.address(reply.ID, reply.Name)
	if err := cmp.Or(expectedErr, valueErr, replyErr, addressErr); err != nil {
		return err
	}
	op := realmio.Operation{Payload: realmio.Pack(change), For: to, WantsResult: reply.Event != ""}
	return errorOf(r.features.Realm.Submit(op))
}

// encodeReply is encodeForEvent for a reply that may be left out.
func (r *Registry) encodeReply(e event.Event, reply Reply) (none realmio.Reply, err error) {
	switch {
	case reply.Event != "":
		return r.encodeForEvent(e, reply.Event, reply.Data)
	case reply.ID != 0 || reply.Name != "" || reply.Data != nil:
		return none, errNoEvent
	}
	return none, nil
}

var errNoEvent = errors.New("the reply needs the name of its event")

// Signal raises [event.Signal] in every shard of the realm that has started, this one included, once the handler's
// changes are saved. It refuses as [Tx.RealmSet] does.
func (tx *Tx) Signal(name string, data any) error { return tx.signal(realmio.Signal{}, name, data) }

// SignalMap is [Tx.Signal] for the shards of one map. It starts those that nobody has entered yet.
func (tx *Tx) SignalMap(area, name string, data any) error {
	w := tx.open().z.World
	m := w.Map(area)
	if m == nil {
		return fmt.Errorf("there is no map %q%s", area, w.SuggestMap(area))
	}
	return tx.signal(realmio.Signal{Map: m.Name}, name, data)
}

// SignalCharacter is [Tx.Signal] for the shard that has the character with a name, if that is online.
func (tx *Tx) SignalCharacter(character, name string, data any) error {
	if err := checkText(character, MaxName); err != nil {
		return err
	}
	return tx.signal(realmio.Signal{To: realmio.Address{Name: character}}, name, data)
}

func (tx *Tx) signal(s realmio.Signal, name string, data any) error {
	r := tx.open()
	encoded, err := r.encodeForEvent(event.Signal{}, name, data)
	if err != nil {
		return err
	}
	s.Name, s.Data = encoded.Event, encoded.Data
	return errorOf(r.features.Realm.Submit(realmio.Operation{Payload: realmio.Pack(s)}))
}

// FindCharacter asks whether any character of the realm has a name. The reply is an [event.CharacterFound], for a
// character of this shard or else for this shard. A crash may lose it.
func (tx *Tx) FindCharacter(name string, reply Reply) error {
	r := tx.open()
	asker, encoded, replyErr := r.questionReply(event.CharacterFound{}, reply)
	if err := cmp.Or(checkText(name, MaxName), replyErr); err != nil {
		return err
	}
	return errorOf(r.features.Realm.Ask(asker, realmio.FindCharacter{Name: name, Reply: encoded}))
}

// questionReply checks and encodes the reply to a question. The asker is 0 for the shard.
func (r *Registry) questionReply(e event.Event, reply Reply) (asker saved.CharacterID, _ realmio.Reply, _ error) {
	if reply.Event == "" {
		return 0, realmio.Reply{}, errNoEvent
	} else if reply.Name != "" {
		return 0, realmio.Reply{},
			errors.New("this reply cannot have a name; give the id of a character in this shard")
	}
	encoded, replyErr := r.encodeForEvent(e, reply.Event, reply.Data)
	to, addressErr := r.address(reply.ID, "")
	return to.Character, encoded, cmp.Or(replyErr, addressErr)
}
