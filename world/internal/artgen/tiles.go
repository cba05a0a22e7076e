package main

import (
	"image"
	"image/color"
)

// Ramps of five for leaves, and of four for roofs.
const summer, deepGreen, autumn, blossom, needles = "hijlm", "ghijl", "nopqy", "VWKXw", "gghij"

var roofs = [][2]string{{"red", "nopq"}, {"blue", "1rst"}, {"green", "gLMN"}, {"straw", "bcde"}}

// inTile moves a drawing so that it stands on the bottom edge of a tile, or so many pixels above it.
func inTile(p picture, above int) picture { return p.moved(cell/2, cell-above) }

// scattered puts small drawings about a tile.
func scattered(seed int, drawings ...picture) picture {
	p := picture{}
	for i, d := range drawings {
		at := []image.Point{{5, 8}, {11, 14}, {10, 7}, {4, 15}}[(i+seed)%4]
		p.add(d.mapped(at.Add))
	}
	return p
}

func flowers(petals dye, seed int) picture {
	kinds := petals.frames("flower")
	return scattered(seed, kinds[seed%2], kinds[1+seed%2]).moved(0, 1)
}

// groundTiles returns the tileset of all that lies flat or fills its cells.
func groundTiles() *tileset {
	t := &tileset{name: "vale", frame: oneTile, tiles: map[int]picture{}}
	addBasicTiles(t)
	t.terrain("Lush grass", 1, lushEdge)
	t.terrain("Path", 1, pathEdge)
	t.terrain("Field", 1, fieldEdge)
	t.terrain("Paving", 1, pavingEdge)
	t.terrain("Water", 4, shore)
	t.terrain("Wall", 1, rimmed(bricks(8, 4, "2345", 0.6), darkness, 0, 0))
	t.terrain("Cave", 1, rimmed(rock("abcd"), darkness, 5, 2))
	t.terrain("Cliff", 1, rimmed(rock("bcde"), rock("abbc"), 5, 2))
	for _, ground := range []struct {
		name string
		texture
	}{
		{"grass", grass}, {"lush grass", lushGrass}, {"path", dirt}, {"paving", cobbles},
		{"flagstones", flagstones}, {"cave floor", caveFloor}, {"wall face", wallFace}, {"cliff face", cliffFace},
	} {
		t.add(ground.name, sequence(4, ground.tile)...)
	}
	addBuildings(t)
	addClutter(t)
	return t
}

// addBasicTiles adds the first three rows, which are enough for a map of two layers. The manual refers to their ids.
func addBasicTiles(t *tileset) {
	lawn, front := texture(grass).tile(0), houseFront().moved(-cell, -12)
	tiled := texture(func(x, y, _ int) color.NRGBA { return shingles(x, y, roofs[0][1]) }).tile(0)
	t.add("",
		lawn, texture(dirt).tile(0), texture(flagstones).tile(0), bricks(8, 4, "1223", 1).tile(0),
		inTile(bush(summer, 1), 0), texture(water).tile(0), inTile(grounded(drawing("gravestone")), 0),
		texture(grass).tile(1), stack(lawn, flowers("BC=5w", 0)), stack(lawn, flowers("BC=yz", 1)),
		texture(dirt).tile(1), texture(flagstones).tile(1), texture(wallFace).tile(0), inTile(bush(needles, 2), 0),
		texture(water).tile(2), texture(stairs).tile(0))
	t.add("",
		tiled, stack(tiled, roof(roofs[0][1]).moved(-cell, -13)), stack(front, inTile(drawing("window"), 3)),
		stack(front, inTile(drawing("house.door"), 0)), front, inTile(grounded(drawing("boulder")), 0),
		box(0, 0, cell, 4, ink('_')), texture(cobbles).tile(0), texture(darkness).tile(0))
	t.reserve(pt(7, 1))
	for sides := range 16 { // a fringe of grass: 1 is north, 2 east, 4 south and 8 west
		n := ^neighbours(sides&1 | sides&2<<1 | sides&4<<2 | sides&8<<3)
		t.add("", paint(oneTile, func(x, y int) color.NRGBA {
			if n.depth(x, y, 6) > 0.6+2*ragged(x, y) {
				return empty
			}
			return ink('j')
		}))
	}
}

func addBuildings(t *tileset) {
	for _, r := range roofs {
		t.block(r[0]+" roof", pt(3, 3), 0, roof(r[1]))
	}
	t.block("torchlight", pt(3, 3), 0, torchlight())
	for _, r := range roofs {
		t.block(r[0]+" gable", pt(3, 2), 0, gable(r[1]))
	}
	t.block("house front", pt(3, 2), 0, houseFront())
	t.block("fountain", pt(2, 2), 140, sequence(4, fountain)...)
	t.block("red stall", pt(3, 2), 0, stall("nop"))
	t.block("blue stall", pt(3, 2), 0, stall("rst"))
	t.block("chimney", pt(1, 2), 260, sequence(4, func(i int) picture {
		return stack(drawing("chimney").outlined().moved(8, 27), smoke(i).moved(7, 18))
	})...)
	t.block("fence", pt(3, 1), 0, fence())
	t.block("torch", pt(1, 1), 130, sequence(4, func(i int) picture {
		return stack(inTile(drawing("sconce").outlined(), 1), inTile(frames("flame")[i], 7))
	})...)
}

func addClutter(t *tileset) {
	for _, shutters := range []dye{"ABC=LMN", "ABC=nop"} {
		t.add("window", inTile(shutters.drawing("window"), 1))
	}
	t.add("door", inTile(drawing("house.door"), 0))
	for _, name := range []string{"barrel", "crate", "sign", "banner", "crystal"} {
		t.add(name, inTile(drawing(name).outlined(), 1))
	}
	t.add("lantern", stack(oval(8, 6, 6, 6, faded(ink('y'), 70)), inTile(drawing("lantern"), 7)))
	for i, petals := range []dye{"BC=5w", "BCy=yzq", "BC=op", "BC=RK", "BC=tv"} {
		t.add("flowers", flowers(petals, i), flowers(petals, i+1), flowers(petals, i+2))
	}
	tufts := frames("tuft")
	t.add("tufts", sequence(4, func(i int) picture { return scattered(i, tufts[i], tufts[(i+2)%5]) })...)
	for _, name := range []string{"mushroom", "pebbles", "fern", "lily", "reeds", "bones", "crack"} {
		for i, p := range frames(name) {
			t.add(name, inTile(p, 3+3*i))
		}
	}
	web := drawing("web").moved(5, 10)
	t.add("web", web, web.mirrored().moved(cell, 0))
	t.add("shadow", box(0, 0, cell, 4, ink('_')))
	for i := range 3 {
		t.block("ripples", pt(1, 1), 280+40*i, sequence(4, func(step int) picture {
			return paint(oneTile, func(x, y int) color.NRGBA { return water(x, (y+3*i)%cell, step+i) })
		})...)
	}
	t.block("mosaic", pt(3, 3), 0, mosaic())
	t.add("carpet", sequence(3, func(i int) picture {
		return paint(oneTile, func(x, y int) color.NRGBA {
			if along := min(i*cell+x, 47-i*cell-x); along < 8 {
				return shade("....nddn", along)
			}
			return shade("no", min(1, (x+y)%8*((x-y+cell)%8)))
		})
	})...)
}

// standingTiles returns the tileset of what figures walk behind. Each tile stands in one cell, and is larger than it.
func standingTiles() *tileset {
	t := &tileset{name: "trees", frame: image.Rect(-cell, -3*cell, cell, 0), tiles: map[int]picture{}}
	t.add("oak", oak(summer, 0, 1), oak(deepGreen, 0, 2), oak(deepGreen, 0, 3))
	t.add("apple tree", oak(summer, 'p', 4))
	t.add("autumn tree", oak(autumn, 0, 5))
	t.add("cherry tree", oak(blossom, 0, 6))
	t.add("pine", pine(4, needles), pine(3, "gghLM"), pine(4, "gghLM"))
	t.add("bush", bush(summer, 1), bush(deepGreen, 2))
	t.add("boulder", grounded(drawing("boulder")))
	t.add("gravestone", grounded(drawing("gravestone")), grounded(frames("gravestone")[1]))
	t.add("pillar", grounded(drawing("pillar")))
	t.add("barrel", grounded(drawing("barrel")))
	return t
}
