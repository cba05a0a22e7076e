package main

import (
	"encoding/hex"
	"image/color"
	"log"
	"strings"
	"sync"
)

var empty color.NRGBA

var palette = sync.OnceValue(func() map[rune]color.NRGBA {
	colours := map[rune]color.NRGBA{'.': empty}
	for _, line := range sourceLines("palette.txt") {
		if len(line.words) < 3 || len(line.words) != 2+len(line.words[1]) {
			log.Fatalf("%s: a ramp is a name, its letters, and one colour for each letter", line.place)
		}
		for i, letter := range line.words[1] {
			c, err := hex.DecodeString(line.words[2+i] + "ff")
			if err != nil || len(c) < 4 {
				log.Fatalf("%s: %q is not a colour; write it as RRGGBB or RRGGBBAA", line.place, line.words[2+i])
			}
			colours[letter] = color.NRGBA{c[0], c[1], c[2], c[3]}
		}
	}
	return colours
})

// ink returns the colour of a letter of the palette.
func ink(letter rune) color.NRGBA { return palette()[letter] }

// shade returns a colour of a ramp of letters. Steps beyond an end give the colour at that end.
func shade(ramp string, step int) color.NRGBA { return ink(rune(ramp[max(0, min(step, len(ramp)-1))])) }

// mix returns a colour a part of the way from a to b, as opaque as a.
func mix(a, b color.NRGBA, part float64) color.NRGBA {
	n := round(part * 256)
	between := func(x, y uint8) uint8 { return uint8((int(x)*(256-n) + int(y)*n) / 256) }
	return color.NRGBA{between(a.R, b.R), between(a.G, b.G), between(a.B, b.B), a.A}
}

func faded(c color.NRGBA, opacity uint8) color.NRGBA { return color.NRGBA{c.R, c.G, c.B, opacity} }

// dye replaces letters by others: "ABC=nop DE=12" draws cloth in red and trousers in grey.
type dye string

func (d dye) ink(letter rune) color.NRGBA {
	for rule := range strings.FieldsSeq(string(d)) {
		from, to, _ := strings.Cut(rule, "=")
		if i := strings.IndexRune(from, letter); i >= 0 {
			return shade(to, i)
		}
	}
	return ink(letter)
}
