package world

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/tickhold/tickhold/world/internal/script"
)

// A timer's data often holds the id of an entity, which in another shard would name somebody
// else. The data cannot be corrected, as nothing tells an id from any other number. So while the
// handlers of such a timer run, the API reads and writes those ids as the old shard did.

// shadowed is added to the id of an entity of this zone while a foreign id hides it.
const shadowed EntityID = 1 << 52

// aliases is the foreign ids of one timer. The zero value has none.
type aliases struct {
	characters map[EntityID]CharacterID
	ids        map[CharacterID]EntityID
}

func aliasesOf(entities []NamedEntity) (a aliases) {
	for _, n := range entities {
		if !n.Foreign {
			continue
		}
		if a.ids == nil {
			a = aliases{map[EntityID]CharacterID{}, map[CharacterID]EntityID{}}
		}
		a.characters[n.ID], a.ids[n.Character] = n.Character, n.ID
	}
	return a
}

// aliases returns those of the handler that is running. One that runs within it has none.
func (in invocation) aliases() aliases {
	if cause := in.scripts.timers.cause; cause != nil && in.scripts.depth == 1 {
		return cause.aliases
	}
	return aliases{}
}

// resolve returns the entity that a script means by an id, or nil.
func (in invocation) resolve(id EntityID) *entity {
	if character, foreign := in.aliases().characters[id]; foreign {
		return in.Zone.character(character)
	}
	return in.entities.get(id &^ shadowed)
}

// idFor returns what the running handler is to call an entity.
func (in invocation) idFor(id EntityID) any {
	a := in.aliases()
	if a.ids == nil {
		return idValue(id)
	}
	if e := in.entities.get(id); e != nil && e.player != nil && a.ids[e.player.ID] != 0 {
		return idValue(a.ids[e.player.ID])
	}
	if _, hidden := a.characters[id]; hidden {
		id |= shadowed
	}
	return idValue(id)
}

// entitiesIn finds the numbers in data that may stand for entities. The characters that the call
// is about come first, as an amount of gold may well be another's id by chance.
func (in invocation) entitiesIn(data script.JSON) (found []NamedEntity) {
	if !strings.ContainsAny(string(data), "123456789") {
		return nil
	}
	in.args.Charge(len(data) / 4)
	var others []NamedEntity
	decoder := json.NewDecoder(strings.NewReader(string(data)))
	decoder.UseNumber()
	for token, err := decoder.Token(); err == nil; token, err = decoder.Token() {
		number, _ := token.(json.Number)
		id, notWhole := strconv.ParseUint(string(number), 10, 64)
		if notWhole != nil {
			continue
		}
		n := NamedEntity{ID: EntityID(id)}
		n.Character, n.Foreign = in.aliases().characters[n.ID]
		e := in.resolve(n.ID)
		if e != nil && e.player != nil {
			n.Character = e.player.ID
		}
		if n.Character != 0 && in.isAbout(n, e) {
			found = append(found, n)
		} else if e != nil || n.Foreign {
			others = append(others, n)
		}
	}
	return append(found, others...)
}

// isAbout reports whether the running call was told of a character, or has dealt with it. e is nil
// if that is in another shard.
func (in invocation) isAbout(n NamedEntity, e *entity) bool {
	if cause := in.scripts.timers.cause; cause != nil && cause.rung != nil && cause.rung.character() == n.Character {
		return true
	}
	for field := range slices.Chunk(in.scripts.event, 2) {
		if (field[0] == "id" || field[0] == "attacker" || field[0] == "target") && field[1] == idValue(n.ID) {
			return true
		}
	}
	return e != nil && e.player.scriptCall == in.scripts.calls
}
