package game

import (
	"cmp"

	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/rules/recipes"
)

func (r *Registry) crafter(id ID, recipe string) (*entity.Entity, *content.Recipe, error) {
	kind, err := kindIn(r.z.World.Recipes, "recipe", recipe)
	e := r.find(id, isCharacter)
	if err != nil || e == nil {
		return nil, nil, cmp.Or(err, ErrGone)
	}
	return e, r.z.World.Recipes[kind], nil
}

// TeachRecipe has a character learn a recipe for good.
func (tx *Tx) TeachRecipe(id ID, recipe string) error { return tx.setLearnt(id, recipe, true) }

// ForgetRecipe undoes [Tx.TeachRecipe]. A recipe that needs no learning stays known.
func (tx *Tx) ForgetRecipe(id ID, recipe string) error { return tx.setLearnt(id, recipe, false) }

func (tx *Tx) setLearnt(id ID, kind string, learnt bool) error {
	e, recipe, err := tx.open().crafter(id, kind)
	if err == nil {
		tx.registry.features.Recipes.SetLearnt(e, recipe, learnt)
	}
	return err
}

// KnowsRecipe reports whether a character has learnt a recipe, or need not.
func (tx *Tx) KnowsRecipe(id ID, kind string) (bool, error) {
	e, recipe, err := tx.open().crafter(id, kind)
	return err == nil && recipes.Knows(e, recipe), err
}
