package main

import (
	"log"
	"math"
	"slices"
	"strconv"
	"strings"
)

// music adds the tunes of sources/music.txt that have these names.
func (f files) music(names ...string) {
	for _, name := range names {
		f["sounds/"+name+".wav"] = tune(findSection("tune." + name)).wav(0.8)
	}
}

// tune plays a score. Whatever rings on past the end is added to the start, so that it loops with no gap.
func tune(score *section) track {
	step, err := strconv.ParseFloat(score.heading.words[len(score.heading.words)-1], 64)
	if err != nil {
		log.Fatalf("%s: the heading must end in the seconds that a step lasts", score.heading.place)
	}
	players := map[string]struct {
		voice
		volume, ringsOn float64
	}{"flute": {flute, 1, 0.03}, "harp": {harp, 0.45, 0.5}, "bass": {bass, 0.6, 0.05}, "bell": {bell, 0.8, 0.9}}
	var all track
	played, length := map[string]int{}, 0
	for _, line := range score.lines {
		name := line.words[0]
		player, ok := players[name]
		if !ok {
			log.Fatalf("%s: a line must start with flute, harp, bass or bell", line.place)
		}
		steps := slices.DeleteFunc(slices.Clone(line.words[1:]), func(word string) bool { return word == "|" })
		for i, note := range steps {
			if note == "-" || note == "." {
				continue
			}
			held := 1
			for i+held < len(steps) && steps[i+held] == "-" {
				held++
			}
			hertz := pitch(note, line.place)
			all = all.plus(float64(played[name]+i)*step, player.volume,
				player.glide(hertz, hertz, float64(held)*step+player.ringsOn))
		}
		played[name] += len(steps)
		length = max(length, played[name])
	}
	loop := make(track, samples(float64(length)*step)&^1)
	for i, sample := range all {
		loop[i%len(loop)] += sample
		loop[(i+samples(2*step))%len(loop)] += 0.18 * sample // an echo
	}
	return loop
}

// pitch returns the hertz of a note such as A4 or F#5.
func pitch(note, place string) float64 {
	name := strings.TrimRight(note, "0123456789")
	semitone := slices.Index(strings.Fields("C C# D D# E F F# G G# A A# B"), name)
	octave, err := strconv.Atoi(note[len(name):])
	if semitone < 0 || err != nil {
		log.Fatalf("%s: %q is not a note such as A4 or F#5", place, note)
	}
	return 440 * math.Exp2(float64(octave-4)+float64(semitone-9)/12)
}
