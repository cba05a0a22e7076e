package worldtest

import (
	"fmt"
	"strings"
)

// Saga returns the sketch of a world with so many kinds each of item, mob, NPC and quest. The quest q7 comes
// after q6. It is to kill the mob m7 and bring its item i7 to the NPC n7, who also sells that.
func Saga(kinds int) string {
	var items, mobs, npcs, quests, objects strings.Builder
	for i := range kinds {
		fmt.Fprintf(&items, "[i%d]\nstack = 99\n", i)
		fmt.Fprintf(&mobs, "[m%d]\nloot = [{ item = 'i%[1]d' }]\n", i)
		fmt.Fprintf(&npcs, "[n%d]\nsells = [{ item = 'i%[1]d', price = 1 }]\n", i)
		fmt.Fprintf(&quests, "[q%d]\ngiver = 'n%[1]d'\n", i)
		fmt.Fprintf(&quests, "steps = [{ kill = 'm%d' }, { collect = 'i%[1]d', count = 5 }]\n", i)
		if i > 0 {
			fmt.Fprintf(&quests, "after = ['q%d']\n", i-1)
		}
		fmt.Fprintf(&objects, "npc %d,%d n%d\nspawn %[1]d,%[2]d m%[3]d 1\n", i%32, i/32%32, i)
	}
	return fmt.Sprintf("-- items.toml --\n%s-- mobs.toml --\n%s-- npcs.toml --\n%s-- quests.toml --\n%s"+
		"-- town --\n%swarp 1,1 land 0,0\n-- land --\n%s%s",
		&items, &mobs, &npcs, &quests, Field(4, 4), Field(32, 32), &objects)
}
