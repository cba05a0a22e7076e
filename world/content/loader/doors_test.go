package loader_test

import (
	"fmt"
	"html"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tickhold/tickhold/world/content/loader"
	"github.com/tickhold/tickhold/world/worldtest"
)

// thing returns an object on a line of its own, in the column of its id. Its properties are "name=value",
// or "name>id" for a reference.
func thing(id int, class string, properties ...string) string {
	var list strings.Builder
	for _, p := range properties {
		kind := "string"
		name, value, plain := strings.Cut(p, "=")
		if !plain {
			kind = "object"
			name, value, _ = strings.Cut(p, ">")
		}
		fmt.Fprintf(&list, `<property name=%q type=%q value="%s"/>`, name, kind, html.EscapeString(value))
	}
	return fmt.Sprintf("\n"+`<object id="%d" name="n%[1]d" type=%q x="%[1]d" width="1" height="1">`+
		`<properties>%[3]s</properties></object>`, id, class, &list)
}

// hall returns a world of the maps a and b, with a wall at (9, 0).
func hall(rules, inA, inB string) map[string]string {
	with := func(objects string) string {
		plain := strings.ReplaceAll(tiles(1, ".........#", ".........."), "\n", "")
		return strings.Replace(plain, "</map>", "<objectgroup>"+objects+"</objectgroup></map>", 1)
	}
	return map[string]string{
		"world.toml": "start = {map = 'a', x = 0, y = 0}\nentrances = [{map = 'b', x = 0, y = 0}]\n" + rules,
		"a.tmx":      with(inA), "b.tmx": with(inB),
	}
}

func TestDoorsLeadToTheObjectsThatTheyName(t *testing.T) {
	t.Parallel()
	const doors, byTarget = "[tiled.door]\nclass = 'door'", "[tiled.door]\ntarget = 'to'"
	inJSON := hall(doors, "", "")
	delete(inJSON, "a.tmx")
	inJSON["a.tmj"] = `{"width": 9, "height": 2, "tilewidth": 1, "tileheight": 1, "layers": [{"type": "objectgroup",
		"objects": [{"id": 1, "type": "door", "x": 1, "properties": [{"name": "to", "type": "object", "value": 7}]},
		{"id": 7, "x": 4, "width": 3, "height": 1}]}]}`
	for name, test := range map[string]struct {
		files map[string]string
		a, b  []string
	}{
		"each other": {
			hall(doors, thing(1, "door", "to>5")+thing(5, "Door", "back>1", "key>0"), ""),
			[]string{"a 5,0", "a 1,0"}, nil,
		},
		"one way":  {hall(doors, thing(1, "door", "to>5")+thing(5, "door", "to>0"), ""), []string{"a 5,0"}, nil},
		"in JSON":  {inJSON, []string{"a 5,0"}, nil},
		"no class": {hall(byTarget, thing(1, "", "to>5", "key>1")+thing(5, ""), ""), []string{"a 5,0"}, nil},
		"another map, by id and by name": {
			hall(byTarget, thing(1, "", "to=5", "dest_map=b.tmx"), thing(5, "", "to=N1", "dest_map=a")),
			[]string{"b 5,0"}, []string{"a 1,0"},
		},
		"among warps": {
			hall("[tiled.door]\nclass = 'warp'",
				thing(1, "warp", "to>3")+thing(3, "warp")+thing(5, "warp", "dest_map=b", "dest_x=2", "dest_y=1"), ""),
			[]string{"a 3,0", "b 2,1"}, nil,
		},
	} {
		want := map[string][]string{"a": test.a, "b": test.b}
		if diff := cmp.Diff(want, exits(worldtest.Load(t, folder(test.files)))); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
		wantProblems(t, loader.Check(folder(test.files)))
	}
}

func TestBrokenDoors(t *testing.T) {
	t.Parallel()
	for want, properties := range map[string][]string{
		`it leads to the object "4", which the map "a" does not have`:                     {"to>4"},
		`it leads to the target "n9" (object 9) of "a", which has no free cell`:           {"to>9"},
		`it leads to "bb", which is not a map; did you mean "b"?`:                         {"to>9", "dest_map=bb"},
		`both "to" and "key" refer to an object; name the right one as tiled.door.target`: {"to>9", "key>9"},
		`it leads to itself`: {"to>1"},
		`it refers to no object; if a property holds an object's id or name, set tiled.door.target`: {"to=9"},
	} {
		files := hall("[tiled.door]\nclass = 'door'", thing(1, "door", properties...)+thing(9, ""), "")
		wantProblems(t, loader.Check(folder(files)), `warning a.tmx:2: door "n1" (object 1) is switched off: `+want)
	}
}

func TestWithoutTheRuleDoorsLeadNowhereAndCheckSaysSo(t *testing.T) {
	t.Parallel()
	patrol := thing(2, "waypoint", "next>3") + thing(3, "waypoint", "next>2") + thing(4, "lever", "door>5")
	files := folder(hall("", patrol+thing(1, "door", "to>5")+thing(5, "door", "to>1"), ""))
	if got := exits(worldtest.Load(t, files))["a"]; got != nil {
		t.Errorf("the doors lead to %v", got)
	}
	wantProblems(t, loader.Check(files),
		`warning a.tmx:5: door "n1" (object 1) refers to object 5, but leads nowhere; `+
			`to make it a door, add [tiled.door] with class = "door" and target = "to" to world.toml`)
}

func TestOnlyAnEventThatNearlyMatchesIsABrokenWarp(t *testing.T) {
	t.Parallel()
	const rest = `(?P<map>[\w.]+),(?P<x>\d+),(?P<y>\d+)`
	others := []string{
		"", "b", "true", "dialog teleport", "create_npc ada,14,10,stand", "set_teleport_faint b.tmx,6,7",
		"teleport_faint",
		"is char_at player", "wait 0.5", "Teleport pads are out of order", "so ada,1,2", "play_music b,1",
	}
	for pattern, near := range map[string][]string{
		"^teleport " + rest: {
			"teleport b,3", "teleport", "Teleport b,1,1", "telport b,1,1", "teleprot b.tmx,1,1", "teleport b,x,y",
			"teleport player,b,1,1", "teleport b, 1, 1", "teleport b x y", "wait 1\nteleport b,1",
		},
		`^(?:fade_)?(?:teleport|tp)\s+` + rest: {"fade_teleport b,3", "fade_telport b,3,1", "tp b"},
		`^(?:[Tt]eleport|go) ` + rest:          {"teleport b,3", "gp b,1,1"},
		`^(?:teleport|wait and go) ` + rest:    {"wait and go b,3", "wait an go b,3,1"},
		`^(?:teleport )?` + rest + "$":         {"teleport b,3"},
		"^" + rest:                             {"b,3", "b.tmx 3 1"},
	} {
		for i, text := range append(near, others...) {
			valid := "teleport b,2,1"
			if pattern == "^"+rest {
				valid = "b,2,1"
			}
			files := hall("[tiled.warp]\nclass = 'event'\npattern = '"+pattern+"'",
				thing(1, "event", "act="+text)+thing(3, "event", "if=is near", "act="+valid)+
					thing(5, "sign", "says=teleport b"), "")
			var want []string
			if i < len(near) {
				want = []string{fmt.Sprintf(`warning a.tmx:2: warp "n1" (object 1) is switched off: `+
					`its property "act" is %q, which nearly matches tiled.warp.pattern`, text)}
			}
			report := loader.Check(folder(files))
			if diff := cmp.Diff(want, problems(report)); diff != "" || report.Maps[0].Warps != 1+len(want) {
				t.Errorf("%s on %q: %d warps (-want +got):\n%s", pattern, text, report.Maps[0].Warps, diff)
			}
		}
	}
}

func TestAPatternThatPicksNothingIsReported(t *testing.T) {
	t.Parallel()
	files := hall("[tiled.warp]\npattern = 'go (?P<map>.),(?P<x>.),(?P<y>.)'", thing(1, "warp", "act=jump b,1,1"), "")
	wantProblems(t, loader.Check(folder(files)), "warning world.toml:4: tiled.warp.pattern matches no property of "+
		"any object, so the world has no warps; check it, and tiled.warp.class")
}
