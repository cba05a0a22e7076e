package main

// run plays pitches one after another, each of which rings on for some seconds.
func run(v voice, apart, seconds float64, pitches ...float64) (t track) {
	for i, pitch := range pitches {
		t = t.plus(float64(i)*apart, 1, v.glide(pitch, pitch, seconds))
	}
	return t
}

// sounds adds short sounds by their names. Those that are heard most often are the quietest.
func (f files) sounds(names ...string) {
	all := map[string]struct {
		volume float64
		track
	}{
		"swing":    {0.3, hiss(0.1, 0.7, 0.07, 0.18)},
		"hit":      {0.55, drum.glide(190, 60, 0.16).plus(0, 0.6, hiss(0.8, 0.2, 0.002, 0.08))},
		"die":      {0.5, harp.glide(330, 80, 0.45).plus(0.2, 0.6, hiss(0.2, 0.05, 0.01, 0.25))},
		"heal":     {0.45, run(bell, 0.07, 0.4, 523, 659, 784, 1047)},
		"level_up": {0.6, run(brass, 0.11, 0.16, 392, 523, 659).plus(0.33, 0.6, run(brass, 0, 0.6, 523, 659, 784))},
		"coins":    {0.35, run(bell, 0.06, 0.2, 1319, 1760)},
		"pickup":   {0.35, harp.glide(440, 880, 0.12)},
		"talk":     {0.3, run(flute, 0.07, 0.09, 392, 494)},
		"quest":    {0.5, run(harp, 0.1, 0.45, 587, 740, 880)},
		"growl":    {0.45, brass.glide(105, 70, 0.26).plus(0, 0.8, brass.glide(128, 88, 0.26))},
		"rattle":   {0.4, run(drum, 0.04, 0.05, 900, 1250, 760, 1100, 680)},
		"fire":     {0.45, hiss(0.08, 0.5, 0.12, 0.4).plus(0, 0.15, flute.glide(180, 420, 0.25))},
		"blast":    {0.65, hiss(0.5, 0.03, 0.003, 0.5).plus(0, 1, drum.glide(120, 40, 0.3))},
		"frost":    {0.45, run(bell, 0.05, 0.25, 2093, 1568, 1760, 1319, 1175).plus(0, 0.4, hiss(1, 0.6, 0.02, 0.45))},
		"horn":     {0.55, brass.glide(190, 196, 0.2).plus(0.18, 1, brass.glide(290, 294, 0.55))},
		"clink":    {0.4, run(drum, 0, 0.25, 1480, 2210, 3050).plus(0, 1, hiss(1, 0.5, 0.001, 0.03))},
		"creak":    {0.4, brass.glide(140, 230, 0.3).plus(0.28, 2, drum.glide(130, 60, 0.15))},
	}
	for _, name := range names {
		f["sounds/"+name+".wav"] = all[name].wav(all[name].volume)
	}
}
