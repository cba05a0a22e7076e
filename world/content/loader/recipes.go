package loader

import (
	"cmp"
	"slices"
	"strconv"

	protobuf "google.golang.org/protobuf/proto"

	"github.com/tickhold/tickhold/world/content"
)

const (
	// maxIngredients, in each list of a recipe, keeps that within a frame.
	maxIngredients = 16
	// maxRecipeBytes is what all recipes and their products may take of the output that waits for a client.
	maxRecipeBytes = 128 << 10
)

func (r kindReader) readRecipes() {
	bytes := 0
	readKinds(r, "recipe", r.manifest.Recipes, func(kind string, one *content.Recipe, at locator) {
		r.names.noteOldNames("recipe", kind, one.Was, at("was"))
		one.Kind, one.Name = content.Key(kind), cmp.Or(one.Name, kind)
		r.report.checkLength(one.Name, maxKindSize, at("name"))
		r.report.checkLength(one.Description, content.MaxItemDescription, at("description"))
		r.checkRequirements(&one.Requires, at)
		r.checkIngredients(one.Takes, at, "takes")
		r.checkIngredients(one.Makes, at, "makes")
		if len(one.Makes) == 0 {
			r.report.add(Error, at("makes"), `%s makes nothing; write makes = [{ item = "..." }]`, kind)
		}
		r.checkEquipment(one, at)
		r.checkQualities(one, at)
		r.world.Recipes[one.Kind] = one
		if bytes <= maxRecipeBytes && !r.report.failed() {
			bytes += r.sizeOfRecipe(one)
			if bytes > maxRecipeBytes {
				r.report.add(Error, at(), "%s: with this one, the recipes take more than %d KiB to send to a client; "+
					"shorten their descriptions, or have fewer", kind, maxRecipeBytes>>10)
			}
		}
	})
}

func (r kindReader) sizeOfRecipe(recipe *content.Recipe) int {
	size := protobuf.Size(recipe.Message(r.world))
	for _, share := range recipe.Makes {
		if item := r.world.Item(share.Item); item != nil {
			size += protobuf.Size(item.Message(r.world))
		}
	}
	return size
}

func (r kindReader) checkIngredients(shares []content.Share, at locator, key string) {
	for i := range shares {
		r.names.checkReference("item", &shares[i].Item, at(key, strconv.Itoa(i+1), "item"))
	}
	if slots := r.slotsOf(shares); len(shares) > maxIngredients {
		r.report.add(Error, at(key), "%s lists %d items, and may list %d", key, len(shares), maxIngredients)
	} else if slots > r.world.Economy.BagSlots {
		r.report.add(Error, at(key), "what it %s needs %d slots, and a bag has %d; raise the stack of an item",
			key, slots, r.world.Economy.BagSlots)
	}
}

// checkEquipment checks a recipe's tool and its station.
func (r kindReader) checkEquipment(recipe *content.Recipe, at locator) {
	if recipe.Station != "" {
		r.names.checkReference("object", &recipe.Station, at("station"))
	}
	if recipe.Tool == "" {
		return
	}
	r.names.checkReference("item", &recipe.Tool, at("tool"))
	if recipe.Tool == content.Gold {
		r.report.add(Error, at("tool"), "%s: gold is no tool; to charge for crafting, put it in takes", recipe.Kind)
	} else if slices.ContainsFunc(recipe.Takes, func(s content.Share) bool { return s.Item == recipe.Tool }) {
		r.report.add(Error, at("tool"), "%s: a tool is not used up, so %q cannot be in takes too",
			recipe.Kind, recipe.Tool)
	}
}

func (r kindReader) checkQualities(recipe *content.Recipe, at locator) {
	for i := range recipe.Qualities {
		within := func(path ...string) source {
			return at(append([]string{"qualities", strconv.Itoa(i + 1)}, path...)...)
		}
		r.report.checkLength(recipe.Qualities[i].Name, content.MaxItemName, within("name"))
		r.checkRequirements(&recipe.Qualities[i].Requires, within)
	}
	mayHaveOne := func(s content.Share) bool {
		item := r.world.Item(s.Item)
		return s.Item != content.Gold && (item == nil || item.Stack == 1)
	}
	if len(recipe.Qualities) > 0 && !slices.ContainsFunc(recipe.Makes, mayHaveOne) {
		r.report.add(Error, at("qualities"), "%s: only an item that does not stack can have a quality, "+
			"and every product of this recipe stacks; remove stack from the item", recipe.Kind)
	}
}
