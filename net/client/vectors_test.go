package client

import (
	"encoding/json"
	"os"
	"slices"
	"testing"
	"time"

	"google.golang.org/protobuf/encoding/protojson"
	protobuf "google.golang.org/protobuf/proto"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world"
)

func readVectors[Case any](t *testing.T, name string) (cases []Case) {
	text, err := os.ReadFile("../../proto/vectors/" + name)
	if err == nil {
		err = json.Unmarshal(text, &cases)
	}
	if err != nil || len(cases) == 0 {
		t.Fatalf("%s has %d cases: %v", name, len(cases), err)
	}
	return cases
}

// encodedFrom returns the binary form of a message that is given in JSON.
func encodedFrom(t *testing.T, text []byte, m protobuf.Message) (frame, body []byte) {
	if err := protojson.Unmarshal(text, m); err != nil {
		t.Fatal(err)
	}
	frame, _ = proto.AppendFrame(nil, m)
	body, _, _ = proto.SplitFrame(frame, len(frame))
	return frame, body
}

func point(pair [2]int32) world.Point { return world.Point{X: pair[0], Y: pair[1]} }

func TestABodyPassesTheMovementVectors(t *testing.T) {
	for _, c := range readVectors[struct {
		Name     string
		Map      json.RawMessage
		Barriers []uint32
		Ghost    bool
		Speed    int32
		Start    [2]int32
		Steps    []struct {
			Steer              *[2]int32
			MS                 world.Time
			Position, Velocity [2]int32
		}
	}](t, "movement.json") {
		var maps Maps
		_, encoded := encodedFrom(t, c.Map, new(proto.MapData))
		if err := maps.add(proto.MapHash(encoded), encoded); err != nil {
			t.Fatal(err)
		}
		me := &proto.Entity{Status: &proto.Status{Id: 1}}
		if c.Ghost {
			me.Status.State = proto.State_GHOST
		}
		view := View{Arrival: &proto.Arrival{Self: 1}, Area: maps.get(proto.MapHash(encoded))}
		first := &proto.View{Enters: []*proto.Entity{me}, Barriers: &proto.Barriers{Blocked: c.Barriers}}
		view.apply(time.Time{}, first, new(checks))

		body := NewBody(view.Walls(), point(c.Start), world.Point{})
		for i, step := range c.Steps {
			if step.Steer != nil {
				body.Steer(point(*step.Steer), c.Speed)
			}
			body.Advance(step.MS)
			if body.Position() != point(step.Position) || body.Velocity() != point(step.Velocity) {
				t.Errorf("%s, step %d: it is at %v with %v, want %v", c.Name, i, body.Position(), body.Velocity(), step)
				break
			}
		}
	}
}

type entityOfVector struct {
	ID, Target                uint64 `json:",string"`
	Name, Kind, State, Object string
	Health                    uint32
	Held                      bool
	Position, Velocity        [2]int32
}

func TestASessionPassesTheViewVectors(t *testing.T) {
	for _, c := range readVectors[struct {
		Steps []struct {
			Note     string
			Messages []json.RawMessage
			Time     world.Time
			Scene    struct {
				Speed    uint32
				Gold     uint64
				Barriers []uint32
				Entities []entityOfVector
			}
		}
	}](t, "views.json") {
		session := NewSession(new(Maps), 0)
		for _, step := range c.Steps {
			for _, text := range step.Messages {
				frame, _ := encodedFrom(t, text, new(proto.ServerMessage))
				err := session.Consume(time.Time{}, frame, func(*proto.ServerMessage) error { return nil })
				if err != nil {
					t.Fatal(err)
				}
			}
			v, want := session.View, step.Scene
			if v.Private.GetSpeed() != want.Speed || v.Bag.GetGold() != want.Gold ||
				!slices.Equal(v.barriers, want.Barriers) || len(v.Entities) != len(want.Entities) {
				t.Fatalf("%s The view is %+v, want %+v", step.Note, v, want)
			}
			for _, wanted := range want.Entities {
				if got := describeAsVector(v, wanted, step.Time); got != wanted {
					t.Errorf("%s An entity is %+v, want %+v", step.Note, got, wanted)
				}
			}
		}
	}
}

// describeAsVector returns the entity with the id of another. A position that is off by one unit counts as right.
func describeAsVector(v *View, wanted entityOfVector, at world.Time) entityOfVector {
	e := v.Entity(wanted.ID)
	if e == nil {
		return entityOfVector{}
	}
	position := e.Position(at)
	if position.InSquare(point(wanted.Position), 1) {
		position = point(wanted.Position)
	}
	return entityOfVector{
		ID: e.ID, Target: e.Target, Name: e.Name, Kind: e.Kind.String(), State: e.State.String(),
		Object: v.StateOf(e).GetName(), Health: e.Health, Held: e.Held(),
		Position: [2]int32{position.X, position.Y}, Velocity: [2]int32{e.Velocity.X, e.Velocity.Y},
	}
}
