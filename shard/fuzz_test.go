package shard_test

import (
	"fmt"
	"strconv"
	"testing"

	"google.golang.org/protobuf/encoding/prototext"
	protobuf "google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard/internal/rig"
	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/worldtest"
	"github.com/tickhold/tickhold/world/zoneio"
)

// FuzzACommand covers lines of chat and the JSON of messages too. No shard may panic, and the command gets one answer.
func FuzzACommand(f *testing.F) {
	w := worldtest.Sketch(f, `
-- world.toml --
economy.kit = [{ item = "gold", count = 9 }, { item = "potion", count = 2 }]
-- items.toml --
potion = { stack = 4, heals = 3 }
-- skills.toml --
burn = { range = 4, radius = 2, min_damage = 3 }
-- scripts/a.lua --
game.on("message", "note", function(event) game.set(event.character, "note", event.data) end)
-- town --
..#.
....
spawn 3,0 rat 1
graveyard 0,1`)
	seeds := []string{`say: "/guild create A"`, `message {name: "note" json: '{"a": [1e308, null, "\\ud800"]}'}`}
	for _, values := range []seedValues{{1, -1 << 31, "potion"}, {-1 << 63, 1<<31 - 1, "town"}} {
		for i := range actions.Len() {
			seeds = append(seeds, values.field(actions.Get(i))...)
		}
	}
	for i, seed := range seeds {
		m := new(proto.Command)
		if err := prototext.Unmarshal([]byte(seed), m); err != nil {
			f.Fatal(seed, err)
		}
		encoded, _ := protobuf.Marshal(m)
		f.Add(encoded, uint8(0))
		f.Add(encoded, uint8(1+i%2))
	}
	f.Fuzz(func(t *testing.T, encoded []byte, deaths uint8) {
		m := new(proto.Command)
		if protobuf.Unmarshal(encoded, m) != nil {
			return
		}
		realm := rig.New(t, w, roster.Size{Count: 1, Max: 2, Capacity: 9})
		ada := realm.Login(realm.Create(saved.NewCharacter(w, "ada", w.Start)))
		realm.Tick()
		if deaths%3 > 0 {
			realm.Send(roster.Request{Name: "ada", Operation: zoneio.Operation{Verb: zoneio.Kill}})
		}
		realm.Tick()
		if deaths%3 > 1 {
			ada.Do(worldtest.Command("release {}"))
		}
		realm.Tick()
		c := zoneio.CommandOf(m)
		c.Sender.Tester = true
		ada.Do(c)
		for range 10 {
			realm.Tick()
		}
		answers := 0
		for _, m := range ada.Heard {
			answers += len(m.GetView().GetAnswers())
		}
		if answers != int(ada.Sent) || ada.Ended {
			t.Errorf("%d commands got %d answers", ada.Sent, answers)
		}
	})
}

var actions = new(proto.Command).ProtoReflect().Descriptor().Oneofs().ByName("action").Fields()

// seedValues is what to put in each field of a command.
type seedValues struct {
	long  int64
	short int32
	text  string
}

// field returns a field that is filled with the values, in protobuf's text format. One with alternatives in it
// comes once for each of those.
func (v seedValues) field(f protoreflect.FieldDescriptor) (texts []string) {
	m := f.Message()
	if m == nil {
		value := map[protoreflect.Kind]any{
			protoreflect.StringKind: strconv.Quote(v.text), protoreflect.BoolKind: true, protoreflect.EnumKind: 1,
			protoreflect.Int64Kind: v.long, protoreflect.Sint64Kind: v.long, protoreflect.Uint64Kind: uint64(v.long),
			protoreflect.Int32Kind: v.short, protoreflect.Sint32Kind: v.short, protoreflect.Uint32Kind: uint32(v.short),
		}[f.Kind()]
		return []string{fmt.Sprint(f.Name(), ": ", value, " ")}
	}
	common, alternatives := "", []string{""}
	for i := range m.Fields().Len() {
		if inner := m.Fields().Get(i); inner.ContainingOneof() != nil {
			alternatives = append(alternatives, v.field(inner)...)
		} else {
			common += v.field(inner)[0]
		}
	}
	for _, alternative := range alternatives {
		texts = append(texts, fmt.Sprintf("%s: {%s%s} ", f.Name(), common, alternative))
	}
	return texts
}
