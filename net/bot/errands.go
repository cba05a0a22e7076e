package bot

import (
	"cmp"

	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
)

const (
	// A trader begins an errand in one of errandOdds idle turns, and gives it errandTurns turns.
	errandOdds, errandTurns = 8, 12
	// hostRange is a little less than the server allows for using an object.
	hostRange = 5 * proto.UnitsPerCell / 4
	// hostTries is how often it tries an NPC or an object that has never opened anything.
	hostTries = 2
)

// receiptCounts has the name under which reports count each deed.
var receiptCounts = map[proto.Receipt_Deed]string{
	proto.Receipt_SEND: "letters sent", proto.Receipt_TAKE: "letters taken",
	proto.Receipt_SEND_BACK: "letters sent back", proto.Receipt_LIST: "listings made",
	proto.Receipt_BUY: "listings bought", proto.Receipt_CANCEL: "listings cancelled",
	proto.Receipt_KEEP: "parcels that did not fit",
}

func (b *Bot) countReceipt(r *proto.Receipt) {
	switch name := receiptCounts[r.Deed]; {
	case r.Deed == proto.Receipt_BUY && r.Refusal == proto.Reason_NO_SUCH_LISTING:
		b.note(Note{Kind: Counted, Name: "purchases that came too late", Count: 1})
	case name != "" && r.Refusal == proto.Reason_NONE:
		b.note(Note{Kind: Counted, Name: name, Count: 1})
	}
}

// errands is a trader's use of the mailbox and the market. It finds where those open by trying what it sees.
type errands struct {
	turns int
	// host is where it is going, or 0.
	host uint64
	// tries counts, by name, its visits since a host last opened anything. That is negative for one that ever has.
	tries map[string]int
	// looked is whether it has asked for a page since it last acted on one.
	looked bool
}

// run takes a turn of an errand, and reports whether there is one.
func (e *errands) run(b *Bot, customer string) bool {
	if e.turns == 0 {
		if b.random.IntN(errandOdds) > 0 {
			return false
		}
		e.turns, e.host, e.looked = errandTurns, 0, false
	}
	e.turns--
	view := b.session.View
	open := cmp.Or(oneOf(b, view.Mailbox, view.Market), view.Mailbox, view.Market)
	if open == nil {
		return e.visit(b)
	}
	if host := view.Entity(open.Host); host != nil && e.tries != nil {
		e.tries[host.Name] = -1
	}
	switch e.looked = !e.looked; {
	case e.looked && open == view.Mailbox:
		b.do(client.ListLetters(0))
	case e.looked:
		b.do(client.SearchMarket(&proto.Search{Mine: b.random.IntN(6) == 0}))
	case open == view.Mailbox:
		useMailbox(b, customer)
	default:
		useMarket(b)
	}
	return true
}

// visit goes to something that may open the mailbox or the market. It ends the errand if there is nothing to try.
func (e *errands) visit(b *Bot) bool {
	host := b.session.View.Entity(e.host)
	if host == nil {
		host = b.sight().nearest(func(h *client.Entity) bool {
			isHost := h.Kind == proto.Kind_NPC || h.Kind == proto.Kind_OBJECT
			return isHost && e.tries[h.Name] < hostTries && b.random.IntN(2) == 0
		})
	}
	switch {
	case host == nil:
		e.turns = 0
		return false
	case !b.sight().reaches(host, hostRange):
		if e.host == 0 {
			e.turns += errandTurns // for the way
		}
		e.host = host.ID
		to, _ := b.random.cellNear(b.session.View.Area.Grid, b.sight().placeOf(host).Cell(), 1)
		b.do(client.Walk(to))
		if e.turns == 0 {
			e.noteTry(host)
		}
		return true
	case host.Kind == proto.Kind_NPC:
		b.do(client.Talk(host.ID))
	default:
		b.do(client.Interact(host.ID))
	}
	e.noteTry(host)
	e.host, e.turns = 0, min(e.turns, errandTurns-1)
	return true
}

func (e *errands) noteTry(host *client.Entity) {
	if e.tries == nil {
		e.tries = map[string]int{}
	}
	if e.tries[host.Name] >= 0 {
		e.tries[host.Name]++
	}
}

func useMailbox(b *Bot, customer string) {
	view := b.session.View
	if letters := view.Letters.GetLetters(); len(letters) > 0 && b.random.IntN(3) > 0 {
		switch letter := oneOf(b, letters...); {
		case len(letter.Goods) == 0:
			b.do(client.DeleteLetter(letter.Id))
		case letter.Expires != 0 && b.random.IntN(6) == 0:
			b.do(client.SendLetterBack(letter.Id))
		default:
			b.do(client.TakeLetter(letter.Id))
		}
		return
	}
	other := b.sight().nearest(func(e *client.Entity) bool { return e.Kind == proto.Kind_BOT && e.ID != view.Self })
	if other != nil && (customer == "" || b.random.IntN(2) == 0) {
		customer = other.Name
	}
	b.do(client.SendLetter(cmp.Or(customer, view.Me().Name), "For you", "", b.random.goodsFrom(view.Bag)))
}

func useMarket(b *Bot) {
	view := b.session.View
	listings, goods := view.Listings.GetListings(), b.random.goodsFrom(view.Bag)
	if len(listings) == 0 || goods.Item != gold && b.random.IntN(2) == 0 {
		b.do(client.ListForSale(goods, 1+b.random.Uint64N(10)))
		return
	}
	// All want the cheapest few, so that they often buy the same one at once.
	if listing := oneOf(b, listings[:min(len(listings), 3)]...); listing.Mine {
		b.do(client.CancelListing(listing.Id))
	} else {
		b.do(client.BuyListing(listing.Id))
	}
}
