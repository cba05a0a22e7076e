package event

// Credit comes for each character that has earned a mob's death. Kind, its subject, is the mob's. Share is the part
// of the damage that the character or its party has dealt, from 0 to 1.
type Credit struct {
	ID    ID      `lua:"id"`
	Kind  string  `lua:"kind"`
	Share float64 `lua:"share"`
}

// Topic implements [Event].
func (e Credit) Topic() Topic { return Topic{"credit", e.Kind, HasSubject} }

// Class comes when a character has taken a class, which is its subject, in the world and not at its creation.
type Class struct {
	ID    ID     `lua:"id"`
	Class string `lua:"class"`
}

// Topic implements [Event].
func (e Class) Topic() Topic { return Topic{"class", e.Class, HasSubject} }

// Level comes when a character has gained a level.
type Level struct {
	ID    ID  `lua:"id"`
	Level int `lua:"level"`
}

// Topic implements [Event].
func (Level) Topic() Topic { return Topic{Name: "level"} }
