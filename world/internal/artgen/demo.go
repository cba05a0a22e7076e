package main

const rust dye = "w54y=54cb"

// demoFiles returns the art of the demo. The rows of its grids are in the order that its art.toml gives.
func demoFiles() files {
	f := files{}
	groundTiles().writeTo(f)
	standingTiles().writeTo(f)
	squire := human("HIJ=bcd", "tunic", "hair.short")
	mage := human("ABC=PQR HIJ=45w", "robe", "hair.long", "hat.wizard")
	rat := beast{name: "rat", dye: "234=345", legs: "3K", length: 1, front: []int{-3, 1}, side: []int{-4, 2}}
	f.figures(map[string][]animation{
		"squire":  squire.animations(),
		"mage":    mage.animations(),
		"ranger":  human("ABC=hij HIJ=opq FG=bd", "tunic", "hair.long", "hat.feather").animations(),
		"rogue":   human("ABC=nop DE=12 HIJ=dyz", "tunic", "hood").animations(),
		"healer":  human("ABC=45w HIJ=k12 STK=TUU", "robe", "hair.bun").animations(),
		"drifter": human("ABC=LMN HIJ=dyz DE=12", "tunic", "hair.long").animations(),

		"boar":      boar.animations(),
		"wolf":      wolf.animations(),
		"hare":      beast{name: "hare"}.animations(),
		"grave_rat": rat.animations(),

		"skeleton":    skeleton("ABCG=445p", "ribs", "sword").animations(),
		"bone_archer": skeleton("ABCFG=abcbq", "ribs", "bow", "hat.feather").animations(),
		"wight":       skeleton("ABCFG=1rsuv w5=vu", "robe", "staff", "hat.crown").animations(),
		"warden":      skeleton("ABCFG=gLMMN", "robe", "hammer", "hat.horns").animations(),

		"tusk_knife":  wornWeapon("knife", ""),
		"rusty_sword": wornWeapon("sword", rust),
		"short_bow":   wornWeapon("bow", ""),
		"wolf_cloak":  wornArmour("cloak"),
	})
	f.grid("art/npcs", figureFrame, []animation{
		human("ABC=PQR HIJ=45w", "robe", "hair.bun").with("staff").standing(),
		human("ABC=opq FG=ef", "apron", "hair.short", "beard", "hat.straw").standing(),
		human("ABC=ghi HIJ=45w FG=bc", "robe", "beard", "hood").with("staff").standing(),
		human("ABC=rst HIJ=opq DE=1r", "tunic", "hair.long", "hat.cap").standing(),
		human("ABC=nop HIJ=k12 STK=TUU", "robe", "hair.short", "beard", "hat.feather").standing(),
	})
	f.aseprite("art/icons", iconFrame, append(
		itemIcons("gold", "potion", "pelt", "bone", "wolf_cloak", "homing_stone", "ember"),
		itemIcon("tusk_knife", "knife", ""), itemIcon("rusty_sword", "sword", rust),
		itemIcon("short_bow", "icon.bow", ""),
		itemIcon("wardens_ring", "icon.ring", "ABC=LMN"),
		skillIcon("firebolt", "icon.firebolt", "kno"), skillIcon("mend", "icon.mend", "ghi"),
		skillIcon("sprint", "icon.sprint", "gLM"), skillIcon("frost_ring", "icon.frost_ring", "rst"),
		skillIcon("war_cry", "icon.war_cry", "PQR")))
	f.grid("art/effects", effectFrame, append(commonEffects(),
		effect(gathering(fire)), effect(fireball), effect(burst(fire)), effect(flyingArrow), effect(rising(frost))))
	f.grid("art/areas", areaFrame, []animation{effect(wave(frost, drawing("crystal").outlined())),
		effect(wave(holy, nil))})
	stand := actions(right)[0].poses[0]
	f["art/logo.png"] = logo("Tickhold Vale", pine(3, needles).moved(-62, 5), oak(summer, 0, 1).moved(-44, 3),
		pine(4, needles).moved(60, 5), oak(autumn, 0, 5).moved(44, 3),
		mage.with("staff").whole(right, actions(right)[3].poses[1]).moved(-22, -2),
		squire.with("sword").whole(right, stand).moved(-2, -2), wolf.draw(right, 1, 0).mirrored().moved(23, -2))
	f.sounds(commonSounds...)
	f.sounds("fire", "frost", "horn")
	f.music("vale", "depths")
	return f
}
