package main

// tiles returns how to draw each tile, by its id. The last 16 are the fringe of grass
// on a road or a shore, by the sides that it is on: 1 north, 2 east, 4 south, 8 west.
func tiles() []func(tile) {
	all := []func(tile){
		grass, road, floor, wallTop, oak, water, gravestone, grass,
		flowers(0xf6f1dc), flowers(0xf2c94c), road, floor, wallFace, pine, water, stairs,
		roof, ridge, houseFront(window), houseFront(door), houseFront(func(tile) {}), boulder, shade, cobbles, darkness,
	}
	for len(all)%columns != 0 {
		all = append(all, func(tile) {})
	}
	for sides := range 16 {
		all = append(all, func(t tile) { fringe(t, sides) })
	}
	return all
}

const green ink = 0x6aa84f

func grass(t tile)    { t.speckle(4, 1, 2, green, 0x619e49, 0x78b559) }
func road(t tile)     { t.speckle(3, 2, 1, 0xcdb17c, 0xc0a270, 0xd9c08e) }
func water(t tile)    { t.speckle(2, 4, 1, 0x4a90c9, 0x5aa0d6, 0x4286bd) }
func floor(t tile)    { t.bricks(0, 8, 8, 0x5d5c68, 0x6e6d79, 0x686774, 0x73727d) }
func cobbles(t tile)  { t.bricks(0, 4, 4, 0xa89c86, 0xc2b8a3, 0xb9ae98, 0xc9c0ad) }
func wallTop(t tile)  { t.speckle(3, 3, 2, 0x474a5a, 0x4e5162, 0x424555) }
func darkness(t tile) { t.speckle(2, 3, 2, 0x23242e, 0x272833) }
func roof(t tile)     { t.bricks(0, 4, 4, 0x8c3f32, 0xb5563f, 0xad4f3b, 0xbd5f45) }
func shade(t tile)    { t.box(0, 0, side, 3, shadow) }

func flowers(petals ink) func(tile) {
	return func(t tile) {
		grass(t)
		for range 2 {
			x, y := 1+t.IntN(side-2), 1+t.IntN(side-2)
			t.box(x-1, y, 3, 1, petals)
			t.box(x, y-1, 1, 3, petals)
			t.dot(x, y, 0xd9822b)
		}
	}
}

func wallFace(t tile) {
	wallTop(t)
	t.bricks(4, 8, 4, 0x565968, 0x858898, 0x7a7d8d, 0x8e91a0)
}

func ridge(t tile) {
	roof(t)
	t.box(0, 0, side, 3, 0xd0785a)
	t.box(0, 3, side, 1, 0x74322a)
}

func houseFront(opening func(tile)) func(tile) {
	return func(t tile) {
		t.box(0, 0, side, side, 0xeadcbc)
		t.box(0, 0, side, 2, 0x6b3a2a)
		t.box(0, 2, side, 1, 0xbfae8c)
		t.box(0, 2, 1, 14, 0x7d5a3a)
		t.box(0, 14, side, 2, 0x8d8778)
		opening(t)
	}
}

func window(t tile) {
	t.box(5, 5, 7, 7, 0x7d5a3a)
	for i := range 4 {
		t.box(6+i%2*3, 6+i/2*3, 2, 2, 0x9cd0ee)
	}
}

func door(t tile) {
	t.box(4, 4, 9, 12, 0x5a3c26)
	t.box(5, 5, 7, 11, 0x875a35)
	t.dot(10, 10, 0xf2c94c)
}

func oak(t tile) {
	t.oval(8, 14, 7, 2, shadow)
	t.box(7, 10, 3, 5, 0x6b4a2f)
	t.oval(8, 6.5, 8, 6.4, 0x285a34)
	t.oval(7.5, 5.6, 6.6, 5, 0x357a3f)
	t.oval(6, 4, 3.6, 2.4, 0x4a944a)
}

func pine(t tile) {
	t.oval(8, 14, 6, 2, shadow)
	t.box(7, 12, 2, 3, 0x5e4029)
	for y := range 13 {
		half := 1 + y%5 + 2*(y/5)
		t.box(8-half, y, half, 1, 0x2f7050)
		t.box(8, y, half, 1, 0x225440)
	}
}

func gravestone(t tile) {
	t.oval(8, 14, 6, 1.8, shadow)
	t.oval(8, 6, 4, 4, 0xa9adb8)
	t.box(4, 6, 8, 8, 0xa9adb8)
	t.box(11, 6, 1, 8, 0x83879a)
	t.box(7, 5, 2, 7, 0x6e7284)
	t.box(5, 7, 6, 2, 0x6e7284)
}

func boulder(t tile) {
	t.oval(8, 13, 7, 2.6, shadow)
	t.oval(8, 9, 6.6, 5.2, 0x777b88)
	t.oval(7, 7.6, 5, 3.6, 0x989ca8)
	t.oval(6, 6.4, 2.4, 1.4, 0xb4b8c2)
}

func stairs(t tile) {
	for step, c := range []ink{0x23242e, 0x454756, 0x66697a, 0x8a8d9d} {
		t.box(0, 4*step, side, 4, c)
	}
}

func fringe(t tile, sides int) {
	for along := range side {
		deep := 1 + t.IntN(2)
		for bit, b := range [][4]int{
			{along, 0, 1, deep}, {side - deep, along, deep, 1}, {along, side - deep, 1, deep}, {0, along, deep, 1},
		} {
			if sides&(1<<bit) != 0 {
				t.box(b[0], b[1], b[2], b[3], green)
			}
		}
	}
}
