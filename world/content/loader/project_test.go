package loader_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/content/loader"
	"github.com/tickhold/tickhold/world/worldtest"
)

func spawnProject(count int) string {
	return fmt.Sprintf(`{"propertyTypes": [{"name": "spawn", "type": "class", "useAs": ["object"], "members": [
		{"name": "count", "type": "int", "value": %d}, {"name": "ignore", "type": "string", "value": ""},
		{"name": "mob", "type": "string", "value": "rat"}]}]}`, count)
}

func withProjects(rules string, more map[string]string) map[string]string {
	files := map[string]string{
		"world.toml": "maps = ['maps/wild/*.tmx']\nstart = {map='a', x=0, y=0}\n" + rules,
		"mobs.toml":  "[rat]",
		"maps/wild/a.tmx": `<map width="2" height="1" tilewidth="16" tileheight="16">
			<objectgroup><object type="spawn" x="16" width="16" height="16"/></objectgroup></map>`,
	}
	maps.Copy(files, more)
	return files
}

func TestASpawnHasTheCountOfItsClass(t *testing.T) {
	five, nine := spawnProject(5), spawnProject(9)
	for name, files := range map[string]map[string]string{
		"beside world.toml": withProjects("", map[string]string{"game.tiled-project": five}),
		"the nearest":       withProjects("", map[string]string{"maps/a.tiled-project": five, "a.tiled-project": nine}),
		"in its own folder": withProjects("", map[string]string{"editor/Game.Tiled-Project": five}),
		"in a folder with brackets": withProjects("", map[string]string{
			"world.toml": "maps = ['*/a.tmx']\nstart = {map='a', x=0, y=0}", "a.tiled-project": nine,
			"old [1]/a.tmx": withProjects("", nil)["maps/wild/a.tmx"], "old [1]/a.tiled-project": five,
		}),
		"named": withProjects("[tiled]\nproject = 'b.tiled-project'",
			map[string]string{"a.tiled-project": nine, "b.tiled-project": five}),
		"object types in XML": withProjects("", map[string]string{
			"a.tiled-project": `{"objectTypesFile": "types.xml"}`,
			"types.xml": `<objecttypes><objecttype name="spawn"><property name="count" type="int" default="5"/>
				<property name="mob" default="rat"/></objecttype></objecttypes>`,
		}),
		"object types in JSON": withProjects("", map[string]string{
			"a.tiled-project": `{"objectTypesFile": "types.json"}`,
			"types.json": `[{"name": "spawn",
				"properties": [{"name": "count", "value": 5}, {"name": "mob", "value": "rat"}]}]`,
		}),
	} {
		if report := loader.Check(folder(files)); len(report.Problems) > 0 || report.Maps[0].Mobs != 5 {
			t.Errorf("%s: got %+v, want 5 mobs", name, report)
		}
	}
}

func TestAnEditOfTheProjectChangesTheDigest(t *testing.T) {
	load := func(count int) *content.World {
		return worldtest.Load(t, folder(withProjects("", map[string]string{"a.tiled-project": spawnProject(count)})))
	}
	if five, again, six := load(5), load(5), load(6); five.Digest != again.Digest || five.Digest == six.Digest {
		t.Errorf("the digests are %x, %x and %x", five.Digest, again.Digest, six.Digest)
	}
}

func TestProblemsWithProjects(t *testing.T) {
	for want, files := range map[string]map[string]string{
		"error a.tiled-project:2: broken JSON":        withProjects("", map[string]string{"a.tiled-project": "{\n,"}),
		"error no.tiled-project: file does not exist": withProjects("[tiled]\nproject = 'no.tiled-project'", nil),
		"warning b.tiled-project: this Tiled project is not read, because a.tiled-project is": withProjects("",
			map[string]string{"a.tiled-project": spawnProject(1), "b.tiled-project": spawnProject(2)}),
	} {
		if got := problems(loader.Check(folder(files))); len(got) == 0 || !strings.HasPrefix(got[0], want) {
			t.Errorf("got %q, want %s", got, want)
		}
	}
}
