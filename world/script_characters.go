package world

import (
	"slices"
	"strings"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/internal/script"
)

// These are the functions of the table game that deal with what a character has and hears.

// maxFields is the bytes that a character's fields may take, with their names.
const maxFields = 16 << 10

// itemKind takes one that the world no longer has only if a character holds it.
func (in invocation) itemKind(i int, holder *entity) string {
	kind := in.name(i)
	if kind != content.Gold && in.world.Item(kind) == nil && (holder == nil || holder.player.Bag.Count(kind) == 0) {
		unknown(in, "item", kind, in.world.Items, func(item *content.Item) string { return item.Kind })
	}
	return kind
}

func (in invocation) moveGoods(giving bool) results {
	e, goods := in.character(1), Goods{Count: 1}
	if giving {
		goods.Item = in.itemKind(2, nil)
	} else {
		goods.Item = in.itemKind(2, e)
	}
	if in.args.Charge(actionCost); in.args.Has(3) {
		goods.Count = in.args.Whole(3, 1, MaxGold)
	}
	if e == nil {
		return gone
	}
	if in.remember(e); giving {
		return outcome(in.barter(e, nil, []Goods{goods}, scriptCause))
	}
	return outcome(in.barter(e, []Goods{goods}, nil, scriptCause))
}

func (in invocation) countGoods() results {
	e := in.character(1)
	kind := in.itemKind(2, e)
	if e == nil {
		return results{0, false}
	}
	bag := e.player.Bag
	return results{float64(bag.Count(kind)), slices.ContainsFunc(bag.Stacks, func(s Stack) bool { return s.Worn && s.Item == kind })}
}

func findField(fields []Field, name string) (at int, found bool) {
	return slices.BinarySearchFunc(fields, name, func(f Field, name string) int { return strings.Compare(f.Name, name) })
}

func (in invocation) getField() results {
	if e, name := in.character(1), in.args.Text(2, maxName); e != nil {
		if at, found := findField(e.player.Fields, name); found {
			return results{script.JSON(e.player.Fields[at].Value)}
		}
	}
	return results{nil}
}

func (in invocation) setField() results {
	e, field := in.character(1), Field{in.args.Text(2, maxName), string(in.args.Data(3, maxData))}
	if e == nil {
		return gone
	}
	in.args.Charge(len(e.player.Fields))
	fields, size := slices.Clone(e.player.Fields), 0
	at, found := findField(fields, field.Name)
	if found && fields[at] == field || !found && field.Value == "" {
		return results{true}
	}
	if found {
		fields = slices.Delete(fields, at, at+1)
	}
	if field.Value != "" {
		fields = slices.Insert(fields, at, field)
	}
	for _, f := range fields {
		size += len(f.Name) + len(f.Value)
	}
	if size > maxFields {
		in.args.Fail("the character's fields would take %d bytes, and may take %d", size, maxFields)
	}
	in.remember(e)
	e.player.Fields = fields
	in.save(e)
	return results{true}
}

func (in invocation) questKind(i int) *content.Quest {
	q := in.world.Quest(in.name(i))
	if q == nil {
		unknown(in, "quest", in.name(i), in.world.Quests, func(q *content.Quest) string { return q.Kind })
	}
	return q
}

func (in invocation) questState() results {
	if e, q := in.character(1), in.questKind(2); e != nil {
		if t, ok := in.task(e, q.Kind); ok {
			return results{"active", t.Step}
		} else if e.player.Progress(q.Kind).Finished > 0 {
			return results{"finished"}
		}
	}
	return results{nil}
}

func (in invocation) beginQuest() results {
	e, q := in.character(1), in.questKind(2)
	if e == nil {
		return gone
	}
	return outcome(in.begin(e, q))
}

func (in invocation) advanceQuest() results {
	e, q := in.character(1), in.questKind(2)
	if e == nil {
		return gone
	}
	t, ok := in.task(e, q.Kind)
	if !ok || t.step.Talk != "" {
		return outcome(refuse(proto.Reason_INVALID))
	}
	in.moveQuest(e, t.Advanced(t.quest), "active")
	return results{true}
}

func (in invocation) speak() results {
	e, text := in.entity(1), in.args.Text(2, maxSpeech)
	if in.args.Charge(actionCost); e == nil {
		return gone
	}
	in.utter(e, oneLine(text))
	return results{true}
}

func (in invocation) tellLine() results {
	e, text := in.character(1), in.args.Text(2, content.MaxSpeech)
	return results{e != nil && in.tellNotice(e, text)}
}

func (in invocation) sendMessage() results {
	e, m := in.character(1), &proto.GameMessage{Name: in.args.Text(2, maxName), Json: string(in.args.Data(3, maxData))}
	return results{e != nil && in.tellIfRoom(e, &proto.Event{What: &proto.Event_Message{Message: m}})}
}
