package luagame

import (
	"strings"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/game"
	"github.com/tickhold/tickhold/world/internal/script"
)

var groupFunctions = map[string]function{
	"party":        func(c call) results { return results{groupValue(c.tx.Party(c.id(1)))} },
	"guild":        func(c call) results { return results{groupValue(c.tx.Guild(c.id(1)))} },
	"muted":        func(c call) results { return results{c.tx.Muted(c.id(1))} },
	"ignores":      func(c call) results { return results{c.tx.Ignores(c.id(1), c.name(2))} },
	"on_behalf_of": func(c call) results { return c.outcome(c.tx.OnBehalfOf(c.optionalID(1)))[:1] },
}

func groupValue(g game.Group, found bool) any {
	if !found {
		return nil
	}
	var members []any
	for _, m := range g.Members {
		members = append(members, script.Table{
			"id", idValue(m.ID), "character", float64(m.Character), "name", m.Name, "rank", rankValue(m.Rank),
		})
	}
	return script.Table{
		"id", float64(g.ID), "name", textValue(g.Name), "size", g.Size, "members", members, "rank", rankValue(g.Rank),
	}
}

func rankValue(rank proto.Member_Rank) string { return strings.ToLower(rank.String()) }
