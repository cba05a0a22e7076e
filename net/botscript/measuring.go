package botscript

import (
	"github.com/tickhold/tickhold/net/bot"
	"github.com/tickhold/tickhold/world/luatask"
)

func timeSteps(c *call) []any {
	name, began := c.args.Text(1, maxName), c.controls.Now()
	results := c.args.Call(2)
	failed := len(results) > 0 && results[0] == false || len(results) > 1 && results[0] == nil
	if !failed {
		c.controls.Note(bot.Note{Kind: bot.Timed, Name: name, Took: c.controls.Now().Sub(began)})
	}
	return results
}

func now(c *call) []any { return []any{c.controls.Now().Sub(c.clock.started).Seconds()} }

func count(c *call) []any {
	c.controls.Note(bot.Note{Kind: bot.Counted, Name: c.args.Text(1, maxName), Count: int(c.args.wholeOr(2, 0, 1))})
	return nil
}

func check(c *call) []any {
	n := bot.Note{Kind: bot.Checked, Name: c.args.Text(1, maxName), Failed: !c.args.IsTrue(2)}
	if n.Failed {
		at := luatask.Fault{Message: "it does not hold"}
		at.File, at.Line = c.args.Place()
		if c.args.Has(3) {
			at.Message = c.args.Printed(3)
		}
		n.Detail = c.script.program.Describe(at)
	}
	c.controls.Note(n)
	return []any{!n.Failed}
}
