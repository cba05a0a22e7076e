package loader

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/suggest"
)

// The words in the name of a figure's animation, each with its usual form.
var (
	actionWords = map[string]string{
		"stand": "stand", "idle": "stand", "walk": "walk", "run": "walk", "move": "walk",
		"strike": "strike", "attack": "strike", "cast": "cast", "spell": "cast", "work": "work", "use": "work",
		"hurt": "hurt", "hit": "hurt", "die": "die", "death": "die", "dead": "die",
	}
	upOrDown = map[string]string{
		"down": "down", "south": "down", "front": "down", "up": "up", "north": "up", "back": "up",
	}
	leftOrRight = map[string]string{"left": "left", "west": "left", "right": "right", "east": "right", "side": "right"}

	innerCapital = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)
	separators   = regexp.MustCompile(`[\s_./-]+`)
)

// animationName returns the form in which the names of animations are compared, such as "walk_left".
func animationName(typed string) string {
	return strings.Trim(separators.ReplaceAllString(content.Key(innerCapital.ReplaceAllString(typed, "${1}_$2")), "_"), "_")
}

// poseName returns the page's name for a figure's animation, or else a word of it that has no meaning.
func poseName(name string) (pose, unknown string) {
	var action, vertical, horizontal string
	for word := range strings.SplitSeq(name, "_") {
		switch {
		case actionWords[word] != "" && action == "":
			action = actionWords[word]
		case upOrDown[word] != "" && vertical == "":
			vertical = upOrDown[word]
		case leftOrRight[word] != "" && horizontal == "":
			horizontal = leftOrRight[word]
		default:
			return "", word
		}
	}
	if action == "" {
		action = "walk" // many sheets have only a row for each direction
	}
	return strings.Join(strings.Fields(action+" "+vertical+" "+horizontal), "_"), ""
}

// choice is what a name such as "beasts:wolf" picks from a sheet.
type choice struct {
	sheet *sheet
	// animations is by the rest of each one's name. One that is picked by its whole name is under "".
	animations map[string]content.Animation
}

func (c choice) names() []string { return slices.Sorted(maps.Keys(c.animations)) }

// choose reports false for no name, and for one that it has reported.
func (r *artReader) choose(name string, key artKey) (c choice, ok bool) {
	if name == "" {
		return c, false
	}
	sheetName, part := name, ""
	if colon := strings.LastIndex(name, ":"); colon >= 0 && !isAbsolute(name) {
		sheetName, part = strings.TrimSpace(name[:colon]), strings.TrimSpace(name[colon+1:])
	}
	s := r.sheetNamed(sheetName, key)
	if s == nil {
		return c, false
	}
	c = choice{s, map[string]content.Animation{}}
	prefix := animationName(part)
	for name, animation := range s.animations {
		if rest, found := strings.CutPrefix(name+"_", prefix+"_"); found {
			c.animations[strings.TrimSuffix(rest, "_")] = animation
		} else if prefix == "" {
			c.animations[name] = animation
		}
	}
	number, notNumber := strconv.Atoi(part)
	switch {
	case len(c.animations) > 0:
	case part == "":
		c.animations[""] = s.animationOf(countFrom(0, len(s.frames)), false)
	case notNumber != nil:
		r.problem(Error, key, "%q has no animation %q%s", s.name, part,
			r.names.suggest(prefix, slices.Sorted(maps.Keys(s.animations))))
	case number < 1 || number > len(s.frames):
		r.problem(Error, key, "%q has no frame %d; it has 1 to %d", s.name, number, len(s.frames))
	default:
		c.animations[""] = s.animationOf([]int{number - 1}, false)
	}
	return c, len(c.animations) > 0
}

// plain returns the animation that a choice has for something that only stands.
func (c choice) plain() (content.Animation, bool) {
	names := []string{"", "stand", "idle"}
	if len(c.animations) == 1 {
		names = c.names()
	}
	for _, name := range names {
		if animation, ok := c.animations[name]; ok {
			return animation, true
		}
	}
	return content.Animation{}, false
}

// addSprite gives equal sprites one number.
func (r *artReader) addSprite(s *sheet, animations map[string]content.Animation) content.SpriteID {
	sprite := content.Sprite{Sheet: s.index, Animations: animations}
	encoded, _ := json.Marshal(sprite) // it has only text and whole numbers
	if r.sprites[string(encoded)] == 0 {
		r.art.Sprites = append(r.art.Sprites, sprite)
		r.sprites[string(encoded)] = content.SpriteID(len(r.art.Sprites))
	}
	return r.sprites[string(encoded)]
}

func (r *artReader) addStanding(s *sheet, animation content.Animation) content.SpriteID {
	return r.addSprite(s, map[string]content.Animation{"stand": animation})
}

// single returns the sprite of an icon, an effect, or anything else with one animation.
func (r *artReader) single(name string, key artKey) content.SpriteID {
	c, ok := r.choose(name, key)
	if !ok {
		return 0
	}
	animation, ok := c.plain()
	if !ok {
		example := name + ":" + c.names()[0]
		if strings.Contains(name, ":") {
			example = name + "_" + c.names()[0]
		}
		r.problem(Error, key, "%q has %d animations; name one, such as %q", name, len(c.animations), example)
		return 0
	}
	return r.addStanding(c.sheet, animation)
}

// objectState returns the sprite of an object in a state.
func (r *artReader) objectState(name, state string, key artKey) content.SpriteID {
	if state == "" {
		return r.single(name, key)
	}
	c, ok := r.choose(name, key)
	if !ok {
		return 0
	}
	animation, ok := c.animations[animationName(state)]
	if !ok {
		animation, ok = c.plain()
	}
	if !ok {
		r.problem(Error, key, "%q has no animation for the state %q, and none called \"stand\"%s",
			name, state, r.names.suggest(state, c.names()))
		return 0
	}
	return r.addStanding(c.sheet, animation)
}

// figure returns the sprite of a body or a worn layer. Animations for which the page has no use are left out.
func (r *artReader) figure(name string, key artKey) content.SpriteID {
	c, ok := r.choose(name, key)
	if !ok {
		return 0
	}
	poses := map[string]content.Animation{}
	for _, animation := range c.names() {
		pose, unknown := poseName(animation)
		if _, taken := poses[pose]; pose != "" && (!taken || pose == animation) {
			poses[pose] = c.animations[animation]
		}
		if meant, near := nearestPoseWord(unknown); near {
			r.problem(Warning, key, "the animation %q of %q is never played; did you mean %q for %q?",
				animation, name, meant, unknown)
		}
	}
	rests := slices.ContainsFunc(slices.Collect(maps.Keys(poses)), func(pose string) bool {
		return strings.HasPrefix(pose, "stand") || strings.HasPrefix(pose, "walk")
	})
	plain, hasPlain := c.plain()
	switch {
	case rests:
	case hasPlain:
		poses["stand"] = plain
	case key[0] != "items" || len(poses) == 0: // a weapon may be seen only while it strikes
		r.problem(Error, key, "%q has no animation to stand or walk, such as \"walk_left\"; its first is %q",
			name, c.names()[0])
		return 0
	}
	return r.addSprite(c.sheet, poses)
}

var poseWords = []string{"stand", "idle", "walk", "strike", "attack", "death", "down", "left", "right"}

// nearestPoseWord returns the word of which another is a slip of the keys. One such as "attack2" or "talk" is not.
func nearestPoseWord(word string) (meant string, near bool) {
	if word == "" {
		return "", false
	}
	meant, near = suggest.Nearest(word, poseWords)
	return meant, near && word[0] == meant[0] && !strings.HasPrefix(word, meant)
}
