package main

// homesteadFiles returns the art of the homestead, which gets the demo's tilesets when it is written.
func homesteadFiles() files {
	f := files{}
	miner := human("ABC=opq DE=12 HIJ=k12 STK=TUU", "overalls", "hair.short", "hat.miner").workingWith("pickaxe")
	farmer := human("ABC=5ww DE=rs HIJ=opq", "overalls", "hair.long", "hat.straw").workingWith("hoe")
	hen := beast{name: "hen", legs: "qy", length: 2, front: []int{-3, 1}, side: []int{-2, 0}}
	f.figures(map[string][]animation{
		"miner":  miner.animations(),
		"farmer": farmer.animations(),
		"hunter": human("ABC=hij FG=bd", "tunic", "hair.short", "hat.feather").workingWith("axe").animations(),
		"boar":   boar.animations(),
		"wolf":   wolf.animations(),
		"hen":    hen.animations(),
		"guard":  skeleton("ABCG=445p", "ribs", "pickaxe", "hat.miner").animations(),
		"sword":  wornWeapon("sword", ""),
		"jerkin": wornArmour("jerkin"),
	})
	f.grid("art/npcs", figureFrame, []animation{
		human("ABC=nop FG=5w HIJ=bcd", "apron", "hair.bun").standing(),
		human("ABC=123 FG=bc HIJ=opq", "apron", "beard").with("hammer").standing(),
	})
	f.grid("art/objects", objectFrame, homesteadObjects())
	f.aseprite("art/icons", iconFrame, append(
		itemIcons("gold", "seed", "wheat", "bread", "ore", "ingot", "hide", "gem", "key", "jerkin"),
		itemIcon("throwing_axe", "axe", ""), itemIcon("pickaxe", "pickaxe", ""), itemIcon("sword", "sword", ""),
		itemIcon("ring", "icon.ring", "ABC=nop"),
		skillIcon("throw", "axe", "kno"), skillIcon("tame", "icon.tame", "PQR"),
		skillIcon("stomp", "icon.stomp", "rst"),
		skillIcon("poultice", "icon.poultice", "gLM"), skillIcon("snare", "icon.snare", "ghi")))
	f.grid("art/effects", effectFrame, append(commonEffects(), spinningAxe(), effect(vines), effect(rising("QRKw"))))
	f.grid("art/areas", areaFrame, []animation{effect(wave(dust, frames("vein")[1].outlined()))})
	stand := actions(down)[0].poses[0]
	f["art/logo.png"] = logo("Homestead", oak(summer, 'p', 4).moved(-44, 4), oak(blossom, 0, 6).moved(44, 4),
		farmer.with("hoe").whole(down, stand).moved(-12, -2),
		miner.with("pickaxe").whole(down, stand).mirrored().moved(8, -2),
		hen.draw(right, 0, 0).mirrored().moved(29, -1))
	f.sounds(commonSounds...)
	f.sounds("clink", "creak")
	f.music("homestead", "depths")
	return f
}
