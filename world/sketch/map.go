package sketch

import (
	"fmt"
	"html"
	"regexp"
	"strings"
)

var (
	areaPattern  = regexp.MustCompile(`^-?[0-9.]+,-?[0-9.]+(,[0-9.]+,[0-9.]+)?$`)
	tileNumbers  = strings.NewReplacer(".", "0,", "#", "1,")
	classOptions = map[string][]string{"warp": {"dest_map", "dest_x", "dest_y"}, "spawn": {"mob", "count"}}
)

// drawMap returns a section as a TMX file, and the line of the sketch for its heading and for each of its lines.
func drawMap(from section) (tmx string, lines []int, err error) {
	var rows, objects, origin []string
	lines = []int{from.line, from.line, from.line}
	for i, line := range from.body {
		words, number := strings.Fields(line), from.line+1+i
		fail := func(format string, args ...any) (string, []int, error) {
			return "", nil, &Error{number, fmt.Sprintf(format, args...)}
		}
		switch {
		case len(words) == 0 || len(words) > 1 && words[0] == "#":
		case len(words) == 1 && strings.Trim(words[0], ".#") != "":
			return fail(`a row of the map %q may have only "." and "#"; a file's name needs a dot`, from.name)
		case len(words) == 1 && len(rows) > 0 && len(words[0]) != len(rows[0]):
			return fail("this row has %d cells, and the first has %d", len(words[0]), len(rows[0]))
		case len(words) == 1:
			rows = append(rows, words[0])
		case !areaPattern.MatchString(words[1]):
			return fail("%q is not an area; write X,Y or X,Y,WIDTH,HEIGHT", words[1])
		case words[0] == "origin":
			origin = strings.Split(words[1], ",")
		default:
			object, extra := drawObject(len(objects)+1, words)
			if extra != "" {
				return fail("%q is one word too many for the class %q; write a property as KEY=VALUE", extra, words[0])
			}
			objects, lines = append(objects, object), append(lines, number)
		}
	}
	if len(rows) == 0 {
		return "", nil, &Error{from.line, fmt.Sprintf(`the map %q has no rows of "." and "#"`, from.name)}
	}
	infinite, tiles := 0, tileNumbers.Replace(strings.Join(rows, ""))
	if origin != nil {
		infinite, tiles = 1, fmt.Sprintf(`<chunk x=%q y=%q width="%d" height="%d">%s</chunk>`,
			origin[0], origin[1], len(rows[0]), len(rows), tiles)
	}
	return fmt.Sprintf(`<map orientation="orthogonal" width="%d" height="%d" tilewidth="1" tileheight="1" infinite="%d">
<tileset firstgid="1"/><layer name="Collision"><data encoding="csv">%s</data></layer><objectgroup>
%s</objectgroup></map>`,
		len(rows[0]), len(rows), infinite, tiles, strings.Join(objects, "")), lines, nil
}

// drawObject returns one line of TMX, or the first word that it has no use for.
func drawObject(id int, words []string) (object, extra string) {
	area, options := strings.Split(words[1]+",1,1", ","), classOptions[words[0]]
	name, properties := "", ""
	add := func(key, value string) {
		properties += fmt.Sprintf(`<property name="%s" value="%s"/>`, html.EscapeString(key), html.EscapeString(value))
	}
	for _, word := range words[2:] {
		switch key, value, isProperty := strings.Cut(word, "="); {
		case isProperty:
			add(key, value)
		case options == nil && name == "":
			name = word
		default:
			for value := range strings.FieldsFuncSeq(word, func(r rune) bool { return r == ',' }) {
				if len(options) == 0 {
					return "", word
				}
				add(options[0], value)
				options = options[1:]
			}
		}
	}
	return fmt.Sprintf(
		`<object id="%d" name="%s" class="%s" x=%q y=%q width=%q height=%q><properties>%s</properties></object>`+"\n",
		id, html.EscapeString(name), html.EscapeString(words[0]), area[0], area[1], area[2], area[3], properties), ""
}
