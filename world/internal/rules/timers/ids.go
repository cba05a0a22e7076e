package timers

import (
	"encoding/json"
	"strconv"
	"strings"

	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/script"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/zoneio"
)

// A timer's data often holds the id of an entity, which in another shard would name somebody else. The data cannot
// be corrected, as nothing tells an id from any other number. So while the handlers of such a timer run, they read
// and write those ids as the old shard did.

// shadowed is added to the id of an entity of this zone while a foreign id hides it.
const shadowed entity.ID = 1 << 52

// aliases is the foreign ids of one timer. The zero value has none.
type aliases struct {
	characters map[entity.ID]saved.CharacterID
	ids        map[saved.CharacterID]entity.ID
}

func aliasesOf(entities []zoneio.NamedEntity) (a aliases) {
	for _, n := range entities {
		if !n.Foreign {
			continue
		}
		if a.ids == nil {
			a = aliases{map[entity.ID]saved.CharacterID{}, map[saved.CharacterID]entity.ID{}}
		}
		a.characters[n.ID], a.ids[n.Character] = n.Character, n.ID
	}
	return a
}

// aliases returns those of the handler that is running. One that runs within it has none.
func (r *Rules) aliases() aliases {
	if r.cause != nil && r.z.Handlers.Depth() == 1 {
		return r.cause.aliases
	}
	return aliases{}
}

// Resolve returns the body that the running handler means by an id, or nil.
func (r *Rules) Resolve(id entity.ID) *entity.Body {
	character, foreign := r.aliases().characters[id]
	if !foreign {
		return r.z.Entities.Body(id &^ shadowed)
	}
	if e := r.z.Character(character); e != nil {
		return e.Body
	}
	return nil
}

// Alias returns what the running handler is to call an entity.
func (r *Rules) Alias(id entity.ID) entity.ID {
	a := r.aliases()
	if a.ids == nil {
		return id
	}
	if b := r.z.Entities.Body(id); b != nil && b.IsCharacter && a.ids[b.Entity.Player.ID] != 0 {
		return a.ids[b.Entity.Player.ID]
	}
	if _, hidden := a.characters[id]; hidden {
		return id | shadowed
	}
	return id
}

// MayHoldIDs reports whether a timer's data has to be searched for ids.
func MayHoldIDs(data script.JSON) bool { return strings.ContainsAny(string(data), "123456789") }

// entitiesIn finds the numbers in data that may stand for entities. The characters that the handler is about come
// first, as an amount of gold may well be another's id by chance.
func (r *Rules) entitiesIn(data script.JSON, isAbout func(entity.ID) bool) (found []zoneio.NamedEntity) {
	if !MayHoldIDs(data) {
		return nil
	}
	var others []zoneio.NamedEntity
	decoder := json.NewDecoder(strings.NewReader(string(data)))
	decoder.UseNumber()
	for token, err := decoder.Token(); err == nil; token, err = decoder.Token() {
		number, _ := token.(json.Number)
		id, notWhole := strconv.ParseUint(string(number), 10, 64)
		if notWhole != nil {
			continue
		}
		n := zoneio.NamedEntity{ID: entity.ID(id)}
		n.Character, n.Foreign = r.aliases().characters[n.ID]
		b := r.Resolve(n.ID)
		if b != nil && b.IsCharacter {
			n.Character = b.Entity.Player.ID
		}
		rungFor := r.cause != nil && r.cause.rung != nil && r.cause.rung.character() == n.Character
		if n.Character != 0 && (rungFor || b != nil && isAbout(b.ID)) {
			found = append(found, n)
		} else if b != nil || n.Foreign {
			others = append(others, n)
		}
	}
	return append(found, others...)
}
