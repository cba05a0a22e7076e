package loader

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/tickhold/tickhold/world/content"
)

// These keep what clients are told of an object small. The size is in bytes.
const maxObjectStates, maxObjectWord = 16, 32

const (
	// maxObjectUses and maxYields bound the work of one command.
	maxObjectUses, maxYields = 32, 32
	minStateTime             = 100 * time.Millisecond
	defaultAction            = "Use"
)

// objectKindReader reads one kind of object.
type objectKindReader struct {
	kindReader
	object *content.Object
	at     locator
}

func (r kindReader) readObjects() {
	readKinds(r, "object", r.manifest.Objects, func(kind string, o *content.Object, at locator) {
		r.names.noteOldNames("object", kind, o.Was, at("was"))
		o.Kind, o.Name = content.Key(kind), cmp.Or(o.Name, kind)
		r.report.checkLength(o.Name, maxKindSize, at("name"))
		r.report.checkLength(o.Look, maxKindSize, at("look"))
		one := objectKindReader{r, o, at}
		one.readStates()
		one.readUses()
		one.chooseScope()
		r.world.Objects[o.Kind], r.names.sources[o] = o, at
	})
}

func (r objectKindReader) readStates() {
	o, typed := r.object, r.object.States
	names := slices.Sorted(maps.Keys(typed))
	o.States = map[string]content.ObjectState{}
	for _, name := range names {
		if _, twice := o.States[content.Key(name)]; twice || content.Key(name) == "" {
			r.report.add(Error, r.at("states", name),
				"%s: each state needs a name of its own, and not %q", o.Kind, name)
		}
		o.States[content.Key(name)] = typed[name]
	}
	for _, name := range names {
		o.States[content.Key(name)] = r.readState(name, typed[name])
	}
	switch {
	case len(names) == 0 && o.Start == "":
		o.States[""] = content.ObjectState{Look: o.Look}
	case len(names) > maxObjectStates:
		r.report.add(Error, r.at("states"), "%s has %d states, and may have %d", o.Kind, len(names), maxObjectStates)
	case o.Start == "":
		o.Start = content.Key(names[0])
		if len(names) > 1 {
			r.report.add(Error, r.at(), "%s has several states, so it needs one to start in, such as start = %q",
				o.Kind, o.Start)
		}
	default:
		r.checkState(&o.Start, r.at("start"))
	}
}

func (r objectKindReader) readState(name string, s content.ObjectState) content.ObjectState {
	at := func(key string) source { return r.at("states", name, key) }
	r.report.checkLength(name, maxObjectWord, r.at("states", name))
	r.report.checkLength(s.Look, maxKindSize, at("look"))
	switch {
	case s.To != "" && s.After < minStateTime:
		r.report.add(Error, at("to"), `%s: the state %q needs a time of %v or more to go to %q, such as after = "30s"`,
			r.object.Kind, name, minStateTime, s.To)
	case s.To != "":
		r.checkState(&s.To, at("to"))
	case s.After > 0:
		r.report.add(Error, at("after"), `%s: the state %q needs a state to go to after that time, such as to = %q`,
			r.object.Kind, name, cmp.Or(r.object.Start, name))
	}
	for i, old := range s.Was {
		s.Was[i] = content.Key(old)
		if _, still := r.object.States[s.Was[i]]; still && s.Was[i] != content.Key(name) {
			r.report.add(Error, at("was"), "%s lists %q in \"was\", but %s still has that state",
				name, old, r.object.Kind)
		}
	}
	s.Look = cmp.Or(s.Look, r.object.Look)
	return s
}

// checkState turns the name of a state into a [content.Key], and reports it if the kind lacks that state.
func (r objectKindReader) checkState(name *string, at source) {
	typed := *name
	*name = content.Key(typed)
	if _, found := r.object.States[*name]; !found {
		r.report.add(Error, at, "%s", r.names.noSuchState(r.object, typed))
	}
}

func (n *nameIndex) noSuchState(o *content.Object, typed string) string {
	hint := "; it has no states yet"
	if names := o.StateNames(); len(names) > 0 && names[0] != "" {
		hint = n.suggest(typed, names)
	}
	return o.Kind + " has no state " + strconv.Quote(typed) + hint
}

func (r objectKindReader) readUses() {
	o := r.object
	if len(o.Uses) > maxObjectUses {
		r.report.add(Error, r.at("uses"), "%s has %d uses, and may have %d", o.Kind, len(o.Uses), maxObjectUses)
	}
	for i := range o.Uses {
		r.readUse(&o.Uses[i], func(path ...string) source {
			return r.at(append([]string{"uses", strconv.Itoa(i + 1)}, path...)...)
		})
	}
	if len(o.Uses) == 0 {
		o.Idle = true // until markHosts
		for _, state := range o.StateNames() {
			o.Uses = append(o.Uses, content.ObjectUse{Action: defaultAction, From: state, To: state})
		}
	}
}

func (r objectKindReader) readUse(use *content.ObjectUse, at locator) {
	use.Action = cmp.Or(use.Action, defaultAction)
	r.report.checkLength(use.Action, maxObjectWord, at("action"))
	if use.From != "" {
		r.checkState(&use.From, at("from"))
	}
	if use.To != "" {
		r.checkState(&use.To, at("to"))
	}
	use.From = cmp.Or(use.From, r.object.Start)
	use.To = cmp.Or(use.To, use.From)
	if use.Needs != "" {
		r.names.checkReference("item", &use.Needs, at("needs"))
	}
	r.checkRequirements(&use.Requires, at)
	for i := range use.Takes {
		r.names.checkReference("item", &use.Takes[i].Item, at("takes", strconv.Itoa(i+1), "item"))
	}
	r.checkLoot(use.Gives, func(path ...string) source { return at(append([]string{"gives"}, path[1:]...)...) })
	if max(len(use.Takes), len(use.Gives)) > maxYields {
		r.report.add(Error, at(), "a use takes at most %d things, and gives at most as many", maxYields)
	}
}

// chooseScope saves with each character the state of what gives only once, unless the kind says otherwise. In a
// shard's scope every other shard and every restart would give it again.
func (r objectKindReader) chooseScope() {
	o := r.object
	o.GivesOnce = slices.ContainsFunc(o.Uses, func(use content.ObjectUse) bool {
		return len(use.Gives)+use.Experience > 0 && !statesAfter(o, use.To)[use.From]
	})
	why := ""
	if o.Scope == "" && o.GivesOnce {
		o.Scope = content.CharacterScope
		why = `; it has that because it gives only once, so set scope = "shard" if each shard may give it anew`
	}
	if !o.Personal() {
		return
	}
	if o.CanBlock() && !o.Solid {
		r.report.add(Error, r.at("scope"),
			`%s cannot block in only some states, as its scope is "character" and all share the map%s`, o.Kind, why)
	}
	if o.States[o.Start].After > 0 {
		r.report.add(Error, r.at("start"),
			`%s cannot start in a state that ends by itself, as its scope is "character"%s`, o.Kind, why)
	}
}

// statesAfter returns some states, and all to which uses and time lead from them.
func statesAfter(o *content.Object, states ...string) map[string]bool {
	reached := map[string]bool{}
	for i := 0; i < len(states); i++ {
		state := states[i]
		if reached[state] {
			continue
		}
		reached[state] = true
		if s := o.States[state]; s.After > 0 {
			states = append(states, s.To)
		}
		for _, use := range o.Uses[:min(len(o.Uses), maxObjectUses)] {
			if use.From == state {
				states = append(states, use.To)
			}
		}
	}
	return reached
}

// markHosts notes that the objects which other kinds name are not idle.
func (r kindReader) markHosts() {
	w := r.world
	hosts := slices.Concat(w.Mail.Objects, w.Market.Objects)
	for _, container := range w.Containers {
		hosts = append(hosts, container.Objects...)
	}
	for _, recipe := range w.Recipes {
		hosts = append(hosts, recipe.Station)
	}
	for _, kind := range hosts {
		if o := w.Objects[content.Key(kind)]; o != nil {
			o.Idle = false
		}
	}
}
