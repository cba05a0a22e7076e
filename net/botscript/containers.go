package botscript

import (
	"strings"

	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
)

// host is where a bot has opened a container. A handoff, a death or a lost link closes that, so it keeps the name.
type host struct {
	name  string
	isNPC bool
}

func (in *inbox) observeContainer(container *proto.Container, view *client.View) {
	if e := view.Entity(container.Host); e != nil {
		in.hosts[container.Kind] = host{e.Name, isNPC(e)}
	}
}

// reopen opens a container that is closed, where the bot last had it open.
func (c *call) reopen(container string) reason {
	at, known := c.inbox.hosts[container]
	switch {
	case !known || c.view().Containers[container] != nil:
		return done
	case at.isNPC:
		return c.talk.greet(c, &target{call: c, name: at.name, kind: -1, fits: isNPC})
	}
	return repeatable((&target{call: c, name: at.name, kind: -1, fits: c.mayGetTo}).use())
}

// transferWith returns the action that deposits or withdraws.
func transferWith(command func(container string, goods *proto.Goods) *proto.Command) func(*call) (any, reason) {
	return func(c *call) (any, reason) {
		container, item := strings.ToLower(c.args.Text(1, maxName)), c.args.item(2)
		count := c.args.wholeOr(3, 1, 1)
		return true, c.persist(func() reason {
			if why := c.reopen(container); why != done {
				return why
			}
			return c.moveGoods(item, command(container, c.goods(item, count)))
		})
	}
}
