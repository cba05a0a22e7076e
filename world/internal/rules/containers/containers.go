// Package containers is the places other than its bag where a character keeps items. Their contents are saved with
// the character, so a transfer and its entries of the ledger are in one commit.
package containers

import (
	"maps"
	"slices"
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/geom"
	"github.com/tickhold/tickhold/world/internal/command"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/rules"
	"github.com/tickhold/tickhold/world/internal/rules/items"
	"github.com/tickhold/tickhold/world/internal/view"
	"github.com/tickhold/tickhold/world/internal/zone"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/zoneio"
)

const (
	// reach is how far, in cells, a character may go from where it has opened a container.
	reach = content.TalkReach
	// watchPeriod is how often that is checked, beside at each transfer.
	watchPeriod = 250 * time.Millisecond
)

// Rules is the containers of one zone.
type Rules struct {
	z       *rules.Zone
	items   *items.Rules
	visits  *entity.Component[visit]
	watch   *entity.Timer
	section view.Section
}

// visit is the containers that a character has opened, all at one place.
type visit struct {
	open []string
	at   geom.Point
	host entity.ID // or 0
	// due is the containers that its client has yet to be told of.
	due []string
}

// New adds containers to a zone.
func New(z *rules.Zone, items *items.Rules) *Rules {
	r := &Rules{z: z, items: items, visits: entity.NewComponent[visit](z.Entities)}
	r.watch, r.section = entity.NewTimer(z.Entities, r.check), z.Views.NewSection(r.write)
	command.Handle(z.Commands, r.transfer, command.WhileAlive|command.MovesValue)
	z.On.Visited.Subscribe(r.openAt)
	z.On.LifeChanged.Subscribe(r.close)
	z.On.Interrupted.Subscribe(r.close)
	z.On.ClientAttached.Subscribe(func(e *entity.Entity) { r.showCarried(e, z.World) })
	z.On.EntityReloaded.Subscribe(func(reload zone.EntityReload) {
		if e := reload.Entity; e.Player != nil {
			r.close(e)
			r.showCarried(e, reload.From)
			r.showCarried(e, z.World)
		}
	})
	return r
}

func sorted(w *content.World) (all []*content.Container) {
	for _, kind := range slices.Sorted(maps.Keys(w.Containers)) {
		all = append(all, w.Containers[kind])
	}
	return all
}

// showCarried tells e's client of the containers that a world has open everywhere.
func (r *Rules) showCarried(e *entity.Entity, w *content.World) {
	for _, c := range sorted(w) {
		if c.Everywhere {
			r.items.Describe(e, e.Player.Stored(c.Kind).Goods()...)
			r.show(e, c.Kind)
		}
	}
}

func (r *Rules) openAt(v zone.Visit) {
	for _, c := range sorted(r.z.World) {
		hosts := c.Objects
		if v.Host.NPC != nil {
			hosts = c.NPCs
		}
		if slices.Contains(hosts, v.Host.ContentKind()) {
			r.Open(v.Visitor, c, v.Host)
		}
	}
}

// Open opens a container until e walks away from where it stands, or its host goes. There may be no host.
func (r *Rules) Open(e *entity.Entity, c *content.Container, host *entity.Entity) {
	if !e.Alive() {
		return
	}
	v, hostID := r.visits.Of(e), entity.ID(0)
	if host != nil {
		hostID = host.ID
	}
	if !c.Everywhere {
		if v.host != hostID || v.at != e.Position {
			r.close(e)
		}
		v.open, v.at, v.host = with(v.open, c.Kind), e.Position, hostID
		r.watch.Set(e, r.z.Now.Add(watchPeriod))
	}
	r.items.Describe(e, e.Player.Stored(c.Kind).Goods()...)
	r.show(e, c.Kind)
}

func with(kinds []string, kind string) []string {
	if slices.Contains(kinds, kind) {
		return kinds
	}
	return append(kinds, kind)
}

func (r *Rules) close(e *entity.Entity) {
	if v := r.visits.Find(e.Body); v != nil {
		for _, kind := range v.open {
			r.show(e, kind)
		}
		v.open = nil
		r.watch.Cancel(e)
	}
}

// check closes e's containers if it has left them, or their host has.
func (r *Rules) check(e *entity.Entity) {
	switch v := r.visits.Of(e); {
	case !e.Position.Within(reach, v.at) || v.host != 0 && r.z.Seen(e, v.host) == nil:
		r.close(e)
	case len(v.open) > 0:
		r.watch.Set(e, r.z.Now.Add(watchPeriod))
	}
}

func (r *Rules) isOpen(e *entity.Entity, c *content.Container) bool {
	return c != nil && (c.Everywhere || slices.Contains(r.visits.Of(e).open, c.Kind))
}

func (r *Rules) transfer(by command.Request, c *proto.Command_Transfer) zone.Refusal {
	e, w, container := by.Actor, r.z.World, r.z.World.Containers[c.Transfer.GetContainer()]
	r.check(e)
	switch {
	case container == nil, c.Transfer.Goods.GetItem() == content.Gold && !container.Gold && !c.Transfer.Withdraw:
		return zone.Refuse(proto.Reason_INVALID)
	case !r.isOpen(e, container):
		return zone.Refuse(proto.Reason_NO_STATION)
	case e.Player.Edition > w.Edition(): // what it stored under a name that it has left behind would never be found
		return zone.Refuse(proto.Reason_BUSY)
	}
	bag, stored := e.Player.Bag, e.Player.Stored(container.Kind)
	from := &side{&bag, w.Economy.BagSlots, zone.BagOf(e), proto.Reason_BAG_FULL}
	to, cause := &side{&stored, container.Slots, items.ContainersOf(e), proto.Reason_CONTAINER_FULL}, "deposit"
	if c.Transfer.Withdraw {
		from, to, cause = to, from, "withdraw"
	}
	moved, reason := from.move(w, items.GoodsIn(*from.contents, c.Transfer.Goods), to)
	if reason != proto.Reason_NONE {
		return zone.Refuse(reason)
	}
	e.Player.Store(container.Kind, stored)
	r.items.SetBag(e, bag)
	r.items.Book(moved, from.account, to.account, cause)
	r.items.Identify(e)
	r.items.Describe(e, moved...)
	r.show(e, container.Kind)
	return zone.Accepted
}

// side is one end of a transfer.
type side struct {
	contents *saved.Bag
	slots    int
	account  zoneio.Holder
	full     proto.Reason
}

// move changes the contents of both sides, which are of no use after a refusal.
func (s *side) move(w *content.World, goods saved.Goods, to *side) (moved []saved.Goods, reason proto.Reason) {
	*s.contents, moved, reason = s.contents.Take(goods)
	if reason != proto.Reason_NONE {
		return nil, reason
	}
	*to.contents, reason = to.contents.WithinSlots(w, to.slots, moved...)
	if reason != proto.Reason_NONE {
		return nil, to.full
	}
	return moved, reason
}

func (r *Rules) show(e *entity.Entity, kind string) {
	v := r.visits.Of(e)
	v.due = with(v.due, kind)
	r.section.Flush(e)
}

func (r *Rules) write(f view.Frame) {
	v := r.visits.Of(f.Entity)
	for _, kind := range v.due {
		event := &proto.Event{What: &proto.Event_Container{Container: r.message(f.Entity, kind)}}
		f.Add(&proto.View{Events: []*proto.Event{event}})
	}
	v.due = nil
}

func (r *Rules) message(e *entity.Entity, kind string) *proto.Container {
	c, stored := r.z.World.Containers[kind], e.Player.Stored(kind)
	if !r.isOpen(e, c) {
		return &proto.Container{Kind: kind, Closed: true}
	}
	m := &proto.Container{
		Kind: kind, Name: c.Name, Slots: uint32(c.Slots), Gold: uint64(stored.Gold), TakesGold: c.Gold,
		Everywhere: c.Everywhere,
	}
	if !c.Everywhere {
		m.Host = uint64(r.visits.Of(e).host)
	}
	// One that an edit has made of two may have more than fits in a frame. The rest show as it empties.
	for _, s := range stored.Stacks[:min(len(stored.Stacks), content.MaxSlots)] {
		m.Stacks = append(m.Stacks, r.items.StackMessage(s))
	}
	return m
}
