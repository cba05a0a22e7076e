package scenario

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/tickhold/tickhold/proto"
)

// mailArea is mail and the market.
func mailArea() area {
	return area{
		title: "Mail and the market",
		steps: []step{
			{"holdings", "", "Shows all goods that are in the mail or on the market.", tellHoldings},
		},
		actions: []action{
			{"mail", "NAME [COUNT ITEM]... [TEXT...]", "Sends a letter from an open mailbox.", sendLetter},
			{"letters", "[PAGE]", "Asks for what is in it, from page 0.", func(s *stage, a *actor, args []string) {
				s.do(a, "mail {list: %d}", s.number(append(args, "0")[0]))
			}},
			{"letter", "take|send_back|delete NUMBER", "Deals with a letter.", func(s *stage, a *actor, args []string) {
				s.do(a, "mail {%s: %d}", args[0], s.number(args[1]))
			}},
			{"list", "COUNT ITEM PRICE", "Puts items on an open market.", func(s *stage, a *actor, args []string) {
				goods := s.goods(args[0], args[1], a.Bag.GetStacks())
				s.do(a, "market {sell {goods {%s} price: %d}}", goods, s.number(args[2]))
			}},
			{"search", "[TEXT...]", "Searches the market.", func(s *stage, a *actor, args []string) {
				s.do(a, "market {search {text: %q}}", text(args))
			}},
			{"listings", "", "Asks for the character's own listings.", func(s *stage, a *actor, _ []string) {
				s.do(a, "market {search {mine: true}}")
			}},
			{"listing", "buy|cancel NUMBER", "Buys one that the latest search has found, or takes one back.",
				func(s *stage, a *actor, args []string) { s.do(a, "market {%s: %d}", args[0], s.number(args[1])) }},
		},
		event: narrateMail,
	}
}

func sendLetter(s *stage, a *actor, args []string) {
	to, goods := args[0], ""
	for args = args[1:]; len(args) >= 2; args = args[2:] {
		if _, err := strconv.Atoi(args[0]); err != nil {
			break
		}
		goods += "goods {" + s.goods(args[0], args[1], a.Bag.GetStacks()) + "}"
	}
	s.do(a, "mail {send {to: %q text: %q %s}}", to, text(args), goods)
}

func tellHoldings(s *stage, _ []string) {
	all, faults, err := s.SharedState.Holdings(context.Background())
	if err != nil || len(faults) > 0 {
		s.Fatalf("%v %q", err, faults)
	}
	var parcels []string
	for _, parcel := range all {
		var words []string
		for _, goods := range parcel.Goods {
			words = append(words, fmt.Sprint(goods.Count, " ", goods.Item))
		}
		parcels = append(parcels, strings.Join(words, ", "))
	}
	s.tell("holdings: %s", cmp.Or(strings.Join(parcels, "; "), "none"))
}

var deeds = map[proto.Receipt_Deed]string{
	proto.Receipt_SEND: "letter", proto.Receipt_TAKE: "taking", proto.Receipt_SEND_BACK: "return",
	proto.Receipt_DELETE: "deletion", proto.Receipt_LIST: "listing", proto.Receipt_BUY: "purchase",
	proto.Receipt_CANCEL: "cancellation", proto.Receipt_SALE: "sale",
}

func narrateMail(s *stage, a *actor, event *proto.Event) {
	state := stateOf[itemsState](a)
	switch what := event.What.(type) {
	case *proto.Event_Service:
		if name := strings.ToLower(what.Service.Sort.String()); what.Service.Closed {
			s.tell("%s's %s closes", a.name, name)
		} else if !what.Service.Everywhere {
			s.tell("%s's %s opens", a.name, name)
		}
	case *proto.Event_Letters:
		var lines []string
		for _, l := range what.Letters.Letters {
			lines = append(lines, state.describeLetter(l))
		}
		s.tellPage(a.name+"'s letters", lines, what.Letters.More)
	case *proto.Event_Listings:
		var lines []string
		for _, l := range what.Listings.Listings {
			goods := state.listGoods([]*proto.Goods{l.Goods})
			lines = append(lines, fmt.Sprintf("#%d %s for %d from %s", l.Id, goods, l.Price, l.Seller))
		}
		s.tellPage(a.name+" finds", lines, what.Listings.More)
	case *proto.Event_Receipt:
		r, outcome := what.Receipt, "done"
		if r.Refusal != proto.Reason_NONE {
			outcome = "refused: " + r.Refusal.Label()
		}
		if len(r.Goods) > 0 {
			outcome += "; gets " + state.listGoods(r.Goods)
		}
		if deed := deeds[r.Deed]; deed != "" { // a notice tells of the others
			s.tell("%s's %s is %s", a.name, deed, outcome)
		}
	}
}

func (s *stage) tellPage(title string, lines []string, more bool) {
	if len(lines) == 0 {
		s.tell("%s: nothing", title)
	}
	for _, line := range append(lines, when(more, "more")...) {
		s.tell("%s: %s", title, line)
	}
}

func (state *itemsState) describeLetter(l *proto.Letter) string {
	line := fmt.Sprint("#", l.Id)
	if l.Returned {
		line += " back"
	}
	if l.From != "" {
		line += " from " + l.From
	}
	if words := strings.TrimSpace(l.Subject + " " + l.Text); words != "" {
		line += fmt.Sprintf(" %q", words)
	}
	if len(l.Goods) > 0 {
		line += " with " + state.listGoods(l.Goods)
	}
	if l.Expires == 0 {
		line += " (kept)"
	}
	return line
}
