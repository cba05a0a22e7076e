package game

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"unicode/utf8"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/zoneio"
)

// InstanceID names one item with data of its own, in the whole realm and for good.
type InstanceID = saved.InstanceID

// MaxInstanceData is the most bytes of JSON that handlers keep on an instance.
const MaxInstanceData = 512

var errNoInstance error = Refusal(proto.Reason_NOT_ENOUGH)

// Stack is a copy of one slot of a bag or a container.
type Stack struct {
	Item string
	// Name is what players call it, such as "Fine Iron Sword".
	Name  string
	Count int64
	Worn  bool
	Bound bool

	// Instance and the rest are zero for an item that is like any other.
	Instance                    InstanceID
	Description, Maker, Quality string
	Factor                      float64
	Rolls                       map[string]float64
	Durability, MaxDurability   int
	Data                        json.RawMessage
}

// InstanceFields is what a handler sets on an instance. One that is nil stays as it is.
type InstanceFields struct {
	// Name takes the place of the quality and the kind's name.
	Name        *string `json:"name"`
	Description *string `json:"description"`
	Maker       *string `json:"maker"`
	Quality     *string `json:"quality"`
	// Factor multiplies what it adds to stats, what it heals and what shops pay for it.
	Factor *float64 `json:"factor"`
	// Rolls replaces what it adds to stats beside what its kind does.
	Rolls map[string]float64 `json:"rolls"`
	// Durability is held to that of its kind.
	Durability *int  `json:"durability"`
	Bound      *bool `json:"bound"`
	// Data is the handlers' own, and no client is told it.
	Data json.RawMessage `json:"data"`
}

// hasText reports whether the fields put words before whoever sees the item.
func (f *InstanceFields) hasText() bool {
	if f == nil {
		return false
	}
	isText := func(text *string) bool { return text != nil && *text != "" }
	return slices.ContainsFunc([]*string{f.Name, f.Description, f.Maker, f.Quality}, isText)
}

func (r *Registry) kindOf(item string) *content.Item {
	return cmp.Or(r.z.World.Item(item), &content.Item{Kind: item, Name: item})
}

func (r *Registry) copyStack(s saved.Stack) Stack {
	kind, i := r.kindOf(s.Item), s.Instance
	c := Stack{Item: s.Item, Name: i.Title(kind), Count: s.Count, Worn: s.Worn, Bound: s.Goods().BoundIn(r.z.World)}
	if i != nil {
		c.Instance, c.Description, c.Maker, c.Quality, c.Factor = i.ID, i.Description, i.Maker, i.Quality, i.Worth()
		c.Rolls, c.Durability, c.MaxDurability = maps.Clone(i.Rolls), i.Durability(kind), kind.Durability
		c.Data = json.RawMessage(i.Data)
	}
	return c
}

// Items returns the slots and the gold of a character's container, or with "" of its bag.
func (tx *Tx) Items(id ID, container string) (stacks []Stack, gold int64, err error) {
	r := tx.open()
	kind, err := kindIn(r.z.World.Containers, "container", container)
	e := r.read(id)
	switch {
	case err != nil && container != "":
		return nil, 0, err
	case e == nil || e.Player == nil:
		return nil, 0, ErrGone
	}
	bag := e.Player.Bag
	if container != "" {
		bag = e.Player.Stored(kind)
	}
	for _, s := range bag.Stacks {
		stacks = append(stacks, r.copyStack(s))
	}
	return stacks, bag.Gold, nil
}

// Instance returns a copy of an instance, if a character has that in its bag.
func (tx *Tx) Instance(id ID, instance InstanceID) (_ Stack, found bool) {
	r := tx.open()
	if e := r.read(id); e != nil && e.Player != nil {
		if at := e.Player.Bag.Find(instance); at >= 0 {
			return r.copyStack(e.Player.Bag.Stacks[at]), true
		}
	}
	return Stack{}, false
}

// Make makes an instance of any item in a character's bag. It has the rolls of its kind, unless the fields have others.
func (tx *Tx) Make(id ID, item string, fields InstanceFields) (InstanceID, error) {
	r := tx.open()
	goods, err := r.newInstance(item, fields)
	err = cmp.Or(err, tx.checkPost(fields.hasText()))
	e := r.find(id, isCharacter)
	if err != nil || e == nil {
		return "", cmp.Or(err, ErrGone)
	}
	if err := errorOf(r.features.Items.Exchange(e, nil, []saved.Goods{goods}, ledgerCause)); err != nil {
		return "", err
	}
	return goods.Instance.ID, nil
}

func (r *Registry) newInstance(item string, fields InstanceFields) (saved.Goods, error) {
	goods, err := r.goods(item, 1, nil)
	if err != nil {
		return saved.Goods{}, err
	}
	one := goods[0]
	if one.Item == content.Gold {
		return one, errors.New("gold cannot be an instance")
	}
	kind := r.kindOf(one.Item)
	one.Instance, err = r.withFields(*r.features.Items.NewInstance(kind), kind, fields)
	return one, err
}

// withFields returns a changed copy of an instance, or what is wrong with the fields.
func (r *Registry) withFields(i saved.Instance, kind *content.Item, f InstanceFields) (*saved.Instance, error) {
	rolls, err := r.checkModifiers(Modifiers{Plus: f.Rolls})
	data, dataErr := encode("data", f.Data)
	err = cmp.Or(err, dataErr,
		setLine(&i.Name, f.Name, "name", content.MaxItemName),
		setLine(&i.Description, f.Description, "description", content.MaxItemDescription),
		setLine(&i.Maker, f.Maker, "maker", MaxName),
		setLine(&i.Quality, f.Quality, "quality", content.MaxItemName))
	switch {
	case err != nil:
		return nil, err
	case len(data) > MaxInstanceData:
		return nil, fmt.Errorf("the data takes %d bytes as JSON, and may take %d", len(data), MaxInstanceData)
	case len(f.Rolls) > content.MaxRolls:
		return nil, fmt.Errorf("an instance has at most %d rolls, not %d", content.MaxRolls, len(f.Rolls))
	case f.Factor != nil && !(*f.Factor >= content.MinQuality && *f.Factor <= content.MaxQuality):
		return nil, fmt.Errorf("the factor must be from %v to %v, not %v",
			content.MinQuality, content.MaxQuality, *f.Factor)
	case f.Durability != nil && kind.Durability == 0:
		return nil, fmt.Errorf("the item %q has no durability; give it one in its file", kind.Kind)
	}
	if f.Rolls != nil {
		i.Rolls = rolls.Plus
	}
	if f.Data != nil {
		i.Data = string(data)
	}
	if f.Durability != nil {
		i.Wear = kind.Durability - min(max(*f.Durability, 0), kind.Durability)
	}
	i.Factor, i.Bound = *cmp.Or(f.Factor, &i.Factor), *cmp.Or(f.Bound, &i.Bound)
	return &i, nil
}

func setLine(field, to *string, name string, most int) error {
	switch {
	case to == nil:
	case len(*to) > most || !utf8.ValidString(*to) || *to != zoneio.OneLine(*to):
		return fmt.Errorf("an instance's %s is one line of at most %d bytes", name, most)
	default:
		*field = *to
	}
	return nil
}

// holder returns a character for an action, and the slot of its bag that has an instance.
func (r *Registry) holder(id ID, instance InstanceID) (e *entity.Entity, at int, err error) {
	e, err = r.act(id, isCharacter, 0)
	if err != nil {
		return nil, 0, err
	}
	at = e.Player.Bag.Find(instance)
	if at < 0 {
		return nil, 0, errNoInstance
	}
	return e, at, nil
}

// SetInstance changes an instance in a character's bag.
func (tx *Tx) SetInstance(id ID, instance InstanceID, fields InstanceFields) error {
	r := tx.open()
	e, at, err := r.holder(id, instance)
	if err != nil {
		return err
	}
	s := e.Player.Bag.Stacks[at]
	changed, err := r.withFields(*s.Instance, r.kindOf(s.Item), fields)
	err = cmp.Or(err, tx.checkPost(fields.hasText()))
	if err == nil {
		r.features.Items.SetInstance(e, at, changed)
	}
	return err
}

// TakeInstance destroys an instance in a character's bag, worn or not.
func (tx *Tx) TakeInstance(id ID, instance InstanceID) error {
	r := tx.open()
	e, at, err := r.holder(id, instance)
	switch {
	case err != nil:
		return err
	case r.z.Settings.Frozen:
		return Refusal(proto.Reason_SAVES_BEHIND)
	}
	r.features.Items.Destroy(e, at, ledgerCause)
	return nil
}

// Wear takes durability from a character's item of a kind: the one that it wears, or else the first that is not
// broken. It refuses if there is none. An item with no durability is left as it is.
func (tx *Tx) Wear(id ID, item string, points int) error {
	r := tx.open()
	goods, err := r.goods(item, 1, nil)
	if err != nil {
		return err
	}
	e, err := r.act(id, isCharacter, points)
	if err != nil {
		return err
	}
	return errorOf(r.features.Items.WearTool(e, goods[0].Item, points))
}

// Repair gives back all durability to an instance in a character's bag, or with "" to all.
// It returns how much that was.
func (tx *Tx) Repair(id ID, instance InstanceID) (points int, err error) {
	r := tx.open()
	e, err := r.act(id, isCharacter, 0)
	if err != nil {
		return 0, err
	}
	if instance != "" && e.Player.Bag.Find(instance) < 0 {
		return 0, errNoInstance
	}
	for at, s := range e.Player.Bag.Stacks {
		if s.Instance != nil && s.Instance.Wear > 0 && (instance == "" || s.Instance.ID == instance) {
			repaired := *s.Instance
			points, repaired.Wear = points+min(repaired.Wear, r.kindOf(s.Item).Durability), 0
			r.features.Items.SetInstance(e, at, &repaired)
		}
	}
	return points, nil
}
