package items

import (
	"maps"
	"slices"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/view"
	"github.com/tickhold/tickhold/world/internal/zone"
	"github.com/tickhold/tickhold/world/saved"
)

// Descriptions and instances travel beside the bag, and not in it. So a full bag still fits in a frame, a description
// is sent once, and wear sends only the item that has worn.

// told is what a client knows of kinds and instances. Only due changes during a transaction.
type told struct {
	kinds map[string]bool
	bag   []saved.Stack
	// due is goods outside the bag that it is about to be shown.
	due []saved.Goods
}

// resend tells e's client of its bag as if for the first time. What is due stays so, as an event may still name it.
func (r *Rules) resend(e *entity.Entity) {
	t := r.told.Of(e)
	*t = told{due: t.due}
	r.section.Resend(e)
	r.details.Resend(e)
}

// describeAgain follows a reload. It also replaces what the client knows of kinds that now have nothing to say.
func (r *Rules) describeAgain(e *entity.Entity) {
	known := slices.Sorted(maps.Keys(r.told.Of(e).kinds))
	r.resend(e)
	for _, kind := range known {
		r.Describe(e, saved.Goods{Item: kind})
	}
}

// Describe has e's client told of the kinds and the instances among goods that are not in its bag.
func (r *Rules) Describe(e *entity.Entity, all ...saved.Goods) {
	t := r.told.Of(e)
	for _, goods := range all {
		if goods.Instance != nil || !t.kinds[goods.Item] {
			t.due = append(t.due, goods)
		}
	}
	r.details.Resend(e)
}

func (r *Rules) describeWares(visit zone.Visit) {
	if npc := visit.Host.NPC; npc != nil {
		for _, ware := range slices.Concat(npc.Sells, npc.Buys) {
			if !r.simple(ware.Item) {
				r.Describe(visit.Visitor, saved.Goods{Item: ware.Item})
			}
		}
	}
}

func (r *Rules) writeDetails(f view.Frame) {
	t, stacks := r.told.Of(f.Entity), f.Entity.Player.Bag.Stacks
	for _, s := range stacks {
		if !r.simple(s.Item) {
			r.writeKind(f, t, s.Item)
		}
		known := func(old saved.Stack) bool { return old.Instance == s.Instance }
		if s.Instance != nil && !slices.ContainsFunc(t.bag, known) {
			r.writeInstance(f, s.Goods())
		}
	}
	written := map[*saved.Instance]bool{}
	for _, goods := range t.due {
		r.writeKind(f, t, goods.Item)
		// One that is in the bag by now may have changed there.
		if i := goods.Instance; i != nil && !written[i] && f.Entity.Player.Bag.Find(i.ID) < 0 {
			written[i] = true
			r.writeInstance(f, goods)
		}
	}
	t.bag, t.due = stacks, nil
}

func (r *Rules) writeKind(f view.Frame, t *told, kind string) {
	if item := r.z.World.Item(kind); item != nil && !t.kinds[kind] {
		if t.kinds == nil {
			t.kinds = map[string]bool{}
		}
		t.kinds[kind] = true
		f.Add(&proto.View{ItemKinds: []*proto.ItemKind{item.Message(r.z.World)}})
	}
}

func (r *Rules) simple(kind string) bool {
	item := r.z.World.Item(kind)
	return item == nil || item.Simple()
}

func (r *Rules) writeInstance(f view.Frame, goods saved.Goods) {
	f.Add(&proto.View{Instances: []*proto.Instance{r.InstanceMessage(goods)}})
}
