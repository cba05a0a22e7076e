package event

import "github.com/tickhold/tickhold/world/saved"

// Craft is a request that comes when a character has finished a recipe, which is its subject, Count times over.
// What it has made is in its bag. A refusal undoes that, and costs it only its time.
type Craft struct {
	ID     ID     `lua:"id"`
	Recipe string `lua:"recipe"`
	Count  int    `lua:"count"`
	// Instances has those among the products.
	Instances []saved.InstanceID `lua:"instances"`
}

// Topic implements [Event].
func (e Craft) Topic() Topic { return Topic{"craft", e.Recipe, HasSubject | Refusable} }

// Break comes when an item, whose kind is its subject, has lost the last of its durability. A fragile one is gone.
type Break struct {
	ID       ID               `lua:"id"`
	Item     string           `lua:"item"`
	Instance saved.InstanceID `lua:"instance"`
}

// Topic implements [Event].
func (e Break) Topic() Topic { return Topic{"break", e.Item, HasSubject} }
