package orphans_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/orphans"
	"github.com/tickhold/tickhold/world/worldtest"
)

const sketch = `-- world.toml --
# rules
-- items.toml --
[silk]
name = "Silk"
stack = 9
[rope]
-- mobs.toml --
[rat]
-- npcs.toml --
[boss]
-- skills.toml --
[ward]
affects = "friends"
-- quests.toml --
[hunt]
steps = [{ kill = "rat", count = 5 }, { talk = "boss" }]
-- town --
..
-- cave --
...
`

// verdict returns what a realm of two characters says of the last of some edits, each a list of replacements.
func verdict(t *testing.T, recorded bool, edits ...[]string) string {
	w := worldtest.Sketch(t, sketch)
	c := world.Character{
		Map: "Cave", Bag: world.Bag{Stacks: []world.Stack{{Item: "silk", Count: 9}, {Item: "silk", Count: 1}}},
		Quests: []world.Progress{{Quest: "hunt", Step: 1, Kills: 2}}, Quickbar: []world.Shortcut{{Skill: "ward"}},
	}
	c.UpgradeSave(w)
	known := content.IdentityOf([]string{"Cave"}, []string{"silk"})
	for _, edit := range edits {
		var previous *content.Identity
		if recorded {
			previous = w.Identity("")
			known = previous
		}
		w = worldtest.Sketch(t, strings.NewReplacer(edit...).Replace(sketch))
		w.Succeed(previous)
	}
	edit := w.EditOf(known)
	if !edit.MayOrphan() {
		return "unread"
	}
	tally := orphans.New(w, edit)
	for c.ID = 1; c.ID <= 2; c.ID++ {
		tally.Add(&c)
	}
	if err := tally.Refusal(); err != nil {
		return "refused: " + err.Error()
	}
	return fmt.Sprint(tally.Notices())
}

func TestWhatAnEditOrphans(t *testing.T) {
	const silk = "[silk]\nname = \"Silk\"\nstack = 9\n"
	for _, c := range []struct {
		edits [][]string
		want  string
	}{
		{[][]string{{"[rope]", "[rope]\n[gem]"}}, "unread"},
		{[][]string{{"[silk]", "[web]\nwas = ['silk']"}}, "unread"},
		{[][]string{{"[rope]", "[cord]"}}, "[]"},
		{[][]string{{silk, ""}}, `[the item "silk" is gone, which orphans 20 in the possession of 2 characters. It stays`},
		{[][]string{{silk, ""}, {silk, "[gem]\n"}}, "unread"},
		{[][]string{{silk, ""}, {"[silk]", "[web]"}}, `refused: the item "silk"`},
		{[][]string{{"[rope]", "[web]\nname = 'Silk'"}, {"[silk]", "[web]"}}, `refused: the item "silk"`},
		{[][]string{{silk, "[gem]\n", "# rules", "removed.items = ['Silk']"}}, `[the item "silk" is gone`},
		{[][]string{{"[silk]", "[a]\n[web]"}},
			`refused: the item "silk" is gone, which orphans 20 in the possession of 2 characters; ` +
				`it looks as if it is now called "web"
  If it was renamed, add was = ["silk"] to the item's table [web].
  If it was removed, add items = ["silk"] to the table [removed] of world.toml.`},
		{[][]string{{"[hunt]", "[cull]"}},
			`refused: the quest "hunt" is gone, which orphans the progress of 2 characters`},
		{[][]string{{"[ward]", "[wall]"}}, `refused: the skill "ward"`},
		{[][]string{{"[rat]", "[vole]", `"rat"`, `"vole"`}}, `refused: the mob "rat" is gone, which orphans the kills`},
		{[][]string{{"-- cave", "-- mine"}},
			`refused: the map "cave" is gone, which orphans the place of 2 characters`},
		{[][]string{{"-- cave --\n...", ""}},
			`[the map "cave" is gone, which orphans the place of 2 characters. They go`},
		{[][]string{{`{ kill = "rat", count = 5 }, `, ""}},
			`[the quest "hunt" has lost the current step of 2 characters.`},
	} {
		if got := verdict(t, true, c.edits...); !strings.HasPrefix(got, c.want) {
			t.Errorf("%q gave\n%s\nwant\n%s", c.edits, got, c.want)
		}
	}
}

func TestWithNoRecordOnlyNamesShowARename(t *testing.T) {
	for _, c := range []struct {
		edit []string
		want string
	}{
		{[]string{"[hunt]", "[rat_hunt]"}, `refused: the quest "hunt"`},
		{[]string{"[silk]", "[gem]"}, `[the item "silk" is gone`},
		{[]string{"# rules", "maps = ['**/*.tmx']", "-- cave", "-- deep/cave --\n..\n-- cave"},
			`refused: the map "cave"`},
	} {
		if got := verdict(t, false, c.edit); !strings.HasPrefix(got, c.want) {
			t.Errorf("%q gave\n%s\nwant\n%s", c.edit, got, c.want)
		}
	}
}
