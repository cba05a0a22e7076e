package botscript

import (
	"slices"
	"strings"

	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/luatask"
	"github.com/tickhold/tickhold/world/zoneio"
)

// maxData is the bytes of JSON that a message may have.
const maxData = 8 << 10

func say(c *call) (any, reason) {
	text := c.args.Text(1, zoneio.MaxChatLine)
	return true, c.persist(func() reason { return c.do(client.Say(text)) })
}

func hear(c *call) (any, reason) {
	text := c.args.textOr(1, "")
	c.setTimeout(2, replyTimeout)
	var heard line
	found := c.until(func() (found bool) {
		heard, found = c.inbox.takeLine(text)
		return found
	})
	switch {
	case !found:
		return nil, timedOut
	case heard.from == "":
		return luatask.Table{"text", heard.text}, done
	}
	return luatask.Table{"text", heard.text, "from", heard.from}, done
}

// post sends a message. It never does so twice, as only the game knows whether that would do harm.
func (c *call) post(m message) reason {
	return c.persist(func() reason { return c.do(client.Message(m.name, m.json)) })
}

func send(c *call) (any, reason) { return true, c.post(c.args.message()) }

func receive(c *call) (any, reason) {
	name := c.args.Text(1, maxName)
	c.setTimeout(2, replyTimeout)
	return c.receive(name, c.inbox.links)
}

func ask(c *call) (any, reason) {
	m, links := c.args.message(), c.inbox.links
	reply := c.args.textOr(3, m.name)
	c.setTimeout(4, replyTimeout)
	c.inbox.messages = slices.DeleteFunc(c.inbox.messages, func(old message) bool {
		return strings.EqualFold(old.name, reply)
	})
	if why := c.post(m); why != done {
		return nil, why
	}
	return c.receive(reply, links)
}

// receive waits for a message. If none comes, and the bot has had more links than it had, it may have been lost.
func (c *call) receive(name string, links int) (any, reason) {
	var m message
	found := c.until(func() (found bool) {
		m, found = c.inbox.takeMessage(name)
		return found
	})
	data, valid := luatask.ParseJSON(m.json)
	switch {
	case !found && c.inbox.links != links:
		return nil, linkLost
	case !found:
		return nil, timedOut
	case !valid:
		return nil, refusal(proto.Reason_GARBLED)
	case data == "" || data == "null":
		return true, done
	}
	return data, done
}
