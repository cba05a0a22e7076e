package botscript

import (
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/tickhold/tickhold/net/bot"
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/luatask"
	"github.com/tickhold/tickhold/world/suggest"
)

// arguments reads the kinds of argument that the API has. One that is wrong ends the function with an error.
type arguments struct{ luatask.Args }

func (a arguments) seconds(i int) time.Duration {
	return time.Duration(a.Number(i, 0, maxSeconds) * float64(time.Second))
}

func (a arguments) wholeOr(i int, least, otherwise int64) int64 {
	if !a.Has(i) {
		return otherwise
	}
	return a.Whole(i, least, math.MaxInt32)
}

func (a arguments) textOr(i int, otherwise string) string {
	if !a.Has(i) {
		return otherwise
	}
	return a.Text(i, maxName)
}

// item reads the kind of an item, the id of an instance, or a slot that bot.items has listed.
func (a arguments) item(i int) string {
	a.Unwrap(i, "instance")
	a.Unwrap(i, "item")
	return a.Text(i, maxName)
}

// goods reads an optional table of items and counts.
func (a arguments) goods(i int) (all []*proto.Goods) {
	var counts map[string]int64
	if data := a.Data(i, maxData); data != "" && json.Unmarshal([]byte(data), &counts) != nil {
		a.Fail("argument %d must be a table of items and counts, such as { gold = 5 }", i)
	}
	for _, item := range slices.Sorted(maps.Keys(counts)) {
		all = append(all, &proto.Goods{Item: item, Count: counts[item]})
	}
	return all
}

// message reads the name and the data of a message.
func (a arguments) message() message {
	return message{a.Text(1, maxName), string(a.Data(2, maxData))}
}

func (a arguments) scenario(i int) bot.Scenario {
	name := a.Text(i, maxName)
	var names []string
	for _, s := range bot.SoloScenarios() {
		if strings.EqualFold(name, string(s)) {
			return s
		}
		names = append(names, string(s))
	}
	a.Fail("the scenario must be one of %s, not %q%s", strings.Join(names, ", "), name, suggest.Hint(name, names))
	return ""
}
