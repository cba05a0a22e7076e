// Package market is the requests of characters at the realm's market. The listings themselves are in the database.
package market

import (
	"math"
	"slices"
	"strings"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/internal/command"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/rules"
	"github.com/tickhold/tickhold/world/internal/rules/holdings"
	"github.com/tickhold/tickhold/world/internal/rules/realm"
	"github.com/tickhold/tickhold/world/internal/zone"
	"github.com/tickhold/tickhold/world/realmio"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/zoneio"
)

const ledgerCause = "market"

type market struct {
	z        *rules.Zone
	realm    *realm.Rules
	holdings *holdings.Rules
	service  *holdings.Service
	// shown is the listings that a character was last sent, which are those that it may buy.
	shown *entity.Component[[]realmio.Listing]
}

// Register adds the market to a zone.
func Register(z *rules.Zone, shared *realm.Rules, holdings *holdings.Rules) {
	m := &market{z, shared, holdings, holdings.NewService(terms), entity.NewComponent[[]realmio.Listing](z.Entities)}
	command.Handle(z.Commands, m.request, command.WhileAlive|command.MovesValue)
	realm.HandleResult(shared, m.showListings)
}

func terms(w *content.World) (*content.Hosts, *proto.Service) {
	return &w.Market.Hosts, &proto.Service{
		Sort: proto.Service_MARKET, LastsMs: uint64(w.Market.Expires.Milliseconds()), Fee: w.Market.Fee,
	}
}

func (m *market) request(by command.Request, c *proto.Command_Market) zone.Refusal {
	e := by.Actor
	if refused := m.service.Admit(e); refused != zone.Accepted {
		return refused
	}
	switch what := c.Market.GetWhat().(type) {
	case *proto.MarketRequest_Search:
		return m.search(e, what.Search)
	case *proto.MarketRequest_Sell:
		return m.sell(e, what.Sell)
	case *proto.MarketRequest_Buy:
		return m.buy(e, int64(what.Buy))
	case *proto.MarketRequest_Cancel:
		return m.holdings.Submit(e, realmio.CancelListing{Listing: int64(what.Cancel)})
	}
	return zone.Refuse(proto.Reason_INVALID)
}

// forSale reports whether the world lets goods be sold. An edit may have removed or bound them since they were listed.
func (m *market) forSale(goods saved.Goods) bool {
	return m.z.World.Item(goods.Item) != nil && !goods.BoundIn(m.z.World)
}

// feeOf returns a share of a price, rounded up. It counts in millionths, so that 7% of 100 is 7 and not 8.
func feeOf(price int64, share float64) int64 {
	const whole = 1_000_000
	return (price*int64(math.Round(share*whole)) + whole - 1) / whole
}

func (m *market) sell(e *entity.Entity, sale *proto.Sale) zone.Refusal {
	withdrawal, refused := m.holdings.Prepare(e, sale.GetGoods())
	switch {
	case refused != zone.Accepted:
		return refused
	case sale.Price < 1 || sale.Price > saved.MaxGold || len(withdrawal.Goods) != 1:
		return zone.Refuse(proto.Reason_INVALID)
	case !m.forSale(withdrawal.Goods[0]):
		return zone.Refuse(proto.Reason_NOT_FOR_SALE)
	}
	terms, price := m.z.World.Market, int64(sale.Price)
	return m.holdings.Submit(e, realmio.OfferGoods{
		Parcel: m.holdings.Hold(e, withdrawal, ledgerCause), Price: price, Fee: feeOf(price, terms.Fee),
		Lasts: terms.Expires, Limit: terms.Listings,
	})
}

func (m *market) buy(e *entity.Entity, id int64) zone.Refusal {
	shown := *m.shown.Of(e)
	at := slices.IndexFunc(shown, func(l realmio.Listing) bool { return l.ID == id })
	switch {
	case at < 0:
		return zone.Refuse(proto.Reason_NO_SUCH_LISTING)
	case shown[at].Seller == e.Player.ID || !m.forSale(m.goodsOf(shown[at])):
		return zone.Refuse(proto.Reason_NOT_FOR_SALE)
	}
	withdrawal, refused := m.holdings.Prepare(e, &proto.Goods{Item: content.Gold, Count: shown[at].Price})
	if refused != zone.Accepted {
		return refused
	}
	return m.holdings.Submit(e, realmio.BuyListing{Listing: id, Parcel: m.holdings.Hold(e, withdrawal, ledgerCause)})
}

func (m *market) goodsOf(l realmio.Listing) saved.Goods { return m.holdings.Contents(l.Parcel)[0] }

func (m *market) search(e *entity.Entity, s *proto.Search) zone.Refusal {
	q := realmio.SearchMarket{Text: strings.TrimSpace(s.GetText()), Mine: s.GetMine(), Page: s.GetPage()}
	if q.Page >= realmio.MaxSearchPages || q.Text != "" && !zoneio.ValidChatLine(q.Text) {
		return zone.Refuse(proto.Reason_INVALID)
	}
	if q.Text != "" {
		q.Items = namesMatching(m.z.World, q.Text)
	}
	return m.realm.Ask(e.Player.ID, q)
}

func matches(item *content.Item, text string) bool {
	return item != nil && strings.Contains(strings.ToLower(item.Name), strings.ToLower(text))
}

// namesMatching returns each kind under which an item with a text in its name may have been listed.
func namesMatching(w *content.World, text string) []string {
	var kinds []string
	for _, item := range w.Items {
		if matches(item, text) {
			kinds = append(kinds, item.Kind)
		}
	}
	for edition, renames := range w.Editions() {
		for key := range renames {
			old, isItem := strings.CutPrefix(key, content.Name{Thing: content.ItemThing}.Key())
			if isItem && matches(w.Item(w.CurrentName(content.ItemThing, old, edition)), text) {
				kinds = append(kinds, old)
			}
		}
	}
	slices.Sort(kinds)
	return kinds
}

func (m *market) showListings(
	e *entity.Entity, q realmio.SearchMarket, found []realmio.Listing, refusal realmio.Refusal,
) bool {
	if m.service.Unanswered(e, refusal) {
		return true
	}
	search := &proto.Search{Text: q.Text, Mine: q.Mine, Page: q.Page}
	page := &proto.Listings{Search: search, More: len(found) > realmio.ListingsOnPage}
	found = slices.DeleteFunc(found[:min(len(found), realmio.ListingsOnPage)], func(l realmio.Listing) bool {
		goods := m.goodsOf(l)
		// An old name may be that of another item by now.
		return !q.Mine && !m.forSale(goods) || q.Text != "" && !matches(m.z.World.Item(goods.Item), q.Text)
	})
	for _, l := range found {
		page.Listings = append(page.Listings, &proto.Listing{
			Id: uint64(l.ID), Seller: l.SellerName, Goods: m.holdings.Show(e, m.holdings.Contents(l.Parcel))[0],
			Price: uint64(l.Price), Expires: uint64(l.Expires), Mine: l.Seller == e.Player.ID,
		})
	}
	*m.shown.Of(e) = found
	m.z.Views.TellIfRoom(e, &proto.Event{What: &proto.Event_Listings{Listings: page}})
	return true
}
