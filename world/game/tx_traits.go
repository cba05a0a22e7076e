package game

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"unicode/utf8"

	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/rules/chat"
	"github.com/tickhold/tickhold/world/saved"
)

// Modifiers is what something adds to stats, and multiplies them by.
type Modifiers = content.Modifiers

// MaxShown is the most bytes of JSON that an entity shows.
const MaxShown = 256

func isAnything(*entity.Entity) bool { return true }

// kindIn returns the key of a kind, or the mistake of naming one that is not among all.
func kindIn[T any](all map[string]T, thing, typed string) (string, error) {
	kind := content.Key(typed)
	if _, found := all[kind]; !found {
		return "", unknown(thing, kind, slices.Sorted(maps.Keys(all)), content.Key)
	}
	return kind, nil
}

func (r *Registry) statNamed(typed string) (content.StatID, error) {
	table := &r.z.World.Stats
	id, found := table.Find(content.Key(typed))
	if !found {
		return 0, unknown("stat", content.Key(typed), table.All, func(s *content.Stat) string { return s.Kind })
	}
	return id, nil
}

// Stat returns one of the stats of a character or a mob, with all that modifies it.
func (tx *Tx) Stat(id ID, stat string) (float64, error) {
	r := tx.open()
	which, err := r.statNamed(stat)
	e := r.read(id)
	switch {
	case err != nil:
		return 0, err
	case e == nil || !e.CanFight():
		return 0, ErrGone
	}
	return r.features.Stats.Value(e, which), nil
}

// Modify replaces what a source, such as "blessing", does to the stats of a character or a mob. With no modifiers it
// removes the source. Those of a character or a pet are saved. It refuses a 33rd source.
func (tx *Tx) Modify(id ID, source string, modifiers Modifiers) error {
	r := tx.open()
	checked, err := r.checkModifiers(modifiers)
	if err != nil {
		return err
	}
	if source == "" || len(source) > MaxName || !utf8.ValidString(source) {
		return fmt.Errorf("the name of a source is text of 1 to %d bytes", MaxName)
	}
	e, err := r.act(id, (*entity.Entity).CanFight, 0)
	if err != nil {
		return err
	}
	return errorOf(r.features.Stats.Modify(e, saved.Modifier{Source: source, Modifiers: checked}))
}

// checkModifiers returns a copy that has the kinds of its stats for keys.
func (r *Registry) checkModifiers(m Modifiers) (Modifiers, error) {
	var mistake error
	check := func(amounts map[string]float64, least, most float64) (checked map[string]float64) {
		for _, typed := range slices.Sorted(maps.Keys(amounts)) {
			amount := amounts[typed]
			_, err := r.statNamed(typed)
			if err == nil && !(amount >= least && amount <= most) {
				err = fmt.Errorf("the amount for %s must be from %.0f to %.0f, not %v", typed, least, most, amount)
			}
			if checked == nil {
				checked = map[string]float64{}
			}
			checked[content.Key(typed)], mistake = amount, cmp.Or(mistake, err)
		}
		return checked
	}
	m = Modifiers{Plus: check(m.Plus, -content.MaxStat, content.MaxStat), Times: check(m.Times, 0, content.MaxFactor)}
	return m, mistake
}

// SetClass gives a character a class in place of any that it has for the same choice. It gets no kit.
func (tx *Tx) SetClass(id ID, class string) error {
	r := tx.open()
	kind, err := kindIn(r.z.World.Classes, "class", class)
	if err != nil {
		return err
	}
	e, err := r.act(id, isCharacter, 0)
	if err == nil {
		r.features.Traits.SetClass(e, r.z.World.Classes[kind])
	}
	return err
}

// SetFaction puts a character or a mob in a faction, or with "" back in its usual one. A character's is saved, and
// a pet is always on its owner's side.
func (tx *Tx) SetFaction(id ID, faction string) error {
	r := tx.open()
	kind, err := kindIn(r.z.World.Factions, "faction", faction)
	e := r.find(id, func(e *entity.Entity) bool { return e.CanFight() && e.Owner == 0 })
	switch {
	case err != nil && faction != "":
		return err
	case e == nil:
		return ErrGone
	}
	r.features.Traits.SetFaction(e, kind)
	return nil
}

// SetLook gives any entity a look, or with "" its usual one. That of a character or a pet is saved.
func (tx *Tx) SetLook(id ID, look string) error {
	r := tx.open()
	e := r.find(id, isAnything)
	switch {
	case len(look) > MaxName || !utf8.ValidString(look):
		return fmt.Errorf("a look is text of at most %d bytes", MaxName)
	case e == nil:
		return ErrGone
	}
	r.features.Traits.SetLook(e, look)
	return nil
}

// Show gives any entity data that all who see it are told as JSON, or with nil none. That of a character or a pet
// is saved.
func (tx *Tx) Show(id ID, data any) error {
	r := tx.open()
	shown, err := encode("shown", data)
	e := r.find(id, isAnything)
	switch {
	case err != nil:
		return err
	case len(shown) > MaxShown:
		return fmt.Errorf("the data takes %d bytes as JSON, and may take %d", len(shown), MaxShown)
	case e == nil:
		return ErrGone
	}
	if err := tx.checkPost(chat.HasText([]byte(shown))); err != nil {
		return err
	}
	r.features.Traits.SetShown(e, string(shown))
	return nil
}
