package main

// The beasts that both worlds have.
var (
	boar = beast{name: "boar", legs: "ba", length: 2, front: []int{-4, 2}, side: []int{-7, -4, 1, 4}}
	wolf = beast{name: "wolf", legs: "35", length: 3, front: []int{-3, 1}, side: []int{-7, -4, 1, 3}}
)

func skeleton(colours dye, body, held string, hat ...string) person {
	return person{dye: colours + " STDEabck=w545455k", body: body, held: held, head: append([]string{"skull"}, hat...)}
}

func human(colours dye, body string, onHead ...string) person {
	return person{dye: colours, body: body, head: append([]string{"head"}, onHead...)}
}

func (p person) with(held string) person { p.held = held; return p }

func (p person) workingWith(tool string) person { p.tool = tool; return p }

func (f files) figures(all map[string][]animation) {
	for name, rows := range all {
		f.aseprite("art/"+name, figureFrame, rows)
	}
}

func commonEffects() []animation {
	return []animation{effect(slash), effect(rising(life)), effect(burst("345w")), effect(beam)}
}

var commonSounds = []string{
	"swing", "hit", "die", "heal", "level_up", "coins", "pickup", "talk", "quest", "growl", "rattle", "blast",
}
