package realmio

import "github.com/tickhold/tickhold/world/saved"

// FindCharacter is the question of who has a name, online or not. Its outcome has a [FoundCharacter].
type FindCharacter struct {
	Name  string
	Reply Reply
}

// Kind implements [Message].
func (FindCharacter) Kind() string { return "find_character" }

// FoundCharacter has the name as its owner spells it.
type FoundCharacter struct {
	Character saved.CharacterID
	Name      string
}

// CharacterDeleted is the operation that the deletion of a character adds to its commit.
type CharacterDeleted struct{ Character saved.CharacterID }

// Kind implements [Message].
func (CharacterDeleted) Kind() string { return "character_deleted" }
