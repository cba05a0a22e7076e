package botscript

import (
	"slices"
	"strings"

	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/nav"
)

// An inbox keeps only the latest messages and lines.
const maxMessages, maxMessageBytes, maxLines = 32, 64 << 10, 16

// inbox keeps what the server has told a bot, and its view does not hold, until the script wants it.
type inbox struct {
	// links counts its connections, and arrivals its fresh views.
	links, arrivals int
	// command is the latest, and activity the latest that may take time.
	command, activity outcome
	messages          []message
	lines             []line
	// endedTrade is the latest trade that was done or called off.
	endedTrade *proto.Trade
	// foe is the entity that the bot last struck, and slain the latest such that a blow has killed.
	foe, slain uint64
	// inUse has, by object, when the character that last began to use it will be done.
	inUse map[uint64]world.Time
	// hosts is by the kind of container.
	hosts map[string]host
}

// outcome is what has come of the latest command.
type outcome struct {
	seq              uint32
	answered         bool
	refusal, failure proto.Reason
	waypoint         *nav.Cell
	// barred says that the waypoint is before a closed door.
	barred bool
	// arrivals is the inbox's when it was sent.
	arrivals int
	// answeredAt is the realm time of its answer, and ends that at which the activity that it began ends.
	answeredAt, ends world.Time
}

type (
	message struct{ name, json string }
	line    struct{ from, text string }
)

func newInbox() inbox { return inbox{inUse: map[uint64]world.Time{}, hosts: map[string]host{}} }

func (in *inbox) connected() {
	in.links++
	in.command.seq, in.activity.seq = 0, 0
}

// observe takes note of a message, and reports whether an action may be waiting for it.
func (in *inbox) observe(m *proto.ServerMessage, view *client.View) (news bool) {
	switch body := m.Body.(type) {
	case *proto.ServerMessage_Arrival:
		in.arrivals++
		in.foe, in.slain = 0, 0
		clear(in.inUse)
		return true
	case *proto.ServerMessage_Social:
		chat := body.Social.GetChat()
		if chat != nil && view != nil && (view.Me() == nil || chat.From != view.Me().Name) {
			in.addLine(chat.From, chat.Text)
		}
	case *proto.ServerMessage_View:
		for _, event := range body.View.Events {
			news = view != nil && in.observeEvent(event, view) || news
		}
		for _, a := range body.View.Answers {
			if a.Seq == in.command.seq {
				in.command.answered, in.command.refusal, news = true, a.Refusal, true
				in.command.answeredAt = world.Time(body.View.Time)
			}
		}
	}
	return news
}

func (in *inbox) observeEvent(event *proto.Event, view *client.View) (news bool) {
	switch what := event.What.(type) {
	case *proto.Event_Hit:
		if what.Hit.Fatal && what.Hit.Target == in.foe {
			in.slain = in.foe
			return true
		}
	case *proto.Event_Failure:
		for _, o := range []*outcome{&in.command, &in.activity} {
			if what.Failure.Seq != 0 && what.Failure.Seq == o.seq {
				o.failure, news = what.Failure.Reason, true
			}
		}
	case *proto.Event_Activity:
		in.observeActivity(what.Activity, view.Self)
	case *proto.Event_Container:
		in.observeContainer(what.Container, view)
	case *proto.Event_Waypoint:
		if cell := what.Waypoint.Cell; what.Waypoint.Seq == in.command.seq {
			in.command.waypoint = &nav.Cell{X: cell.GetX(), Y: cell.GetY()}
			in.command.barred = what.Waypoint.Barrier != nil
			return true
		}
	case *proto.Event_Message:
		in.addMessage(message{what.Message.Name, what.Message.Json})
		return true
	case *proto.Event_Trade:
		if what.Trade.Stage > proto.Trade_OPEN {
			in.endedTrade = what.Trade
		}
		return true
	case *proto.Event_Speech:
		if what.Speech.Speaker != view.Self {
			in.addLine(what.Speech.Name, what.Speech.Text)
		}
	case *proto.Event_Notice:
		in.addLine("", what.Notice)
		return true
	case *proto.Event_Announcement:
		in.addLine("", what.Announcement)
	}
	return news
}

func (in *inbox) addMessage(m message) {
	in.messages = append(in.messages, m)
	first, size := len(in.messages)-1, len(m.json)
	for first > 0 && len(in.messages)-first < maxMessages && size+len(in.messages[first-1].json) <= maxMessageBytes {
		first--
		size += len(in.messages[first].json)
	}
	in.messages = slices.Delete(in.messages, 0, first)
}

func (in *inbox) addLine(from, text string) {
	in.lines = append(slices.Delete(in.lines, 0, max(len(in.lines)+1-maxLines, 0)), line{from, text})
}

// takeMessage removes the oldest message with a name.
func (in *inbox) takeMessage(name string) (message, bool) {
	return take(&in.messages, func(m message) bool { return strings.EqualFold(m.name, name) })
}

// takeLine removes the oldest line that has a text in it.
func (in *inbox) takeLine(text string) (line, bool) {
	return take(&in.lines, func(l line) bool { return containsFold(l.text, text) })
}

func take[T any](from *[]T, suits func(T) bool) (taken T, found bool) {
	at := slices.IndexFunc(*from, suits)
	if at < 0 {
		return taken, false
	}
	taken = (*from)[at]
	*from = slices.Delete(*from, at, at+1)
	return taken, true
}

func containsFold(text, part string) bool {
	return strings.Contains(strings.ToLower(text), strings.ToLower(part))
}
