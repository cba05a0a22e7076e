package client

import (
	"slices"

	"github.com/tickhold/tickhold/proto"
)

// Services is what a [View] knows of the mailbox and the market.
type Services struct {
	// These are nil while they are closed.
	Mailbox, Market *proto.Service
	// These are the latest pages that were asked for, or nil. A receipt does not bring them up to date.
	Letters  *proto.Letters
	Listings *proto.Listings
}

func (v *View) noteService(s *proto.Service) {
	open := &v.Mailbox
	if s.Sort == proto.Service_MARKET {
		open, v.Listings = &v.Market, nil
	} else {
		v.Letters = nil
	}
	*open = s
	if s.Closed {
		*open = nil
	}
}

// heldGoods lists what is in the letters and the listings. Each page is of one moment, but the two need not be.
func (s *Services) heldGoods() (mailed, listed []*proto.Goods) {
	for _, letter := range s.Letters.GetLetters() {
		mailed = append(mailed, letter.Goods...)
	}
	for _, listing := range s.Listings.GetListings() {
		listed = append(listed, listing.Goods)
	}
	return mailed, listed
}

func (v *View) noteLetters(page *proto.Letters, c *checks) {
	v.Letters = page
	mailed, _ := v.heldGoods()
	v.checkHeld("the mailbox", mailed, c)
}

func (v *View) noteListings(page *proto.Listings, c *checks) {
	v.Listings = page
	_, listed := v.heldGoods()
	v.checkHeld("the market", listed, c)
}

func (v *View) checkHeld(where string, all []*proto.Goods, c *checks) {
	var stacks []*proto.Stack
	for _, g := range all {
		stacks = append(stacks, &proto.Stack{Count: uint32(g.GetCount()), Instance: g.GetInstance()})
	}
	v.checkInstances(where, stacks, c)
}

func (s *Services) nameInstances(named map[string]bool) {
	mailed, listed := s.heldGoods()
	for _, goods := range slices.Concat(mailed, listed) {
		named[goods.GetInstance()] = true
	}
}

func mail(request *proto.MailRequest) *proto.Command {
	return &proto.Command{Action: &proto.Command_Mail{Mail: request}}
}

// ListLetters returns the command that asks for a page of the mailbox, from 0. All commands for mail need it open.
func ListLetters(page uint32) *proto.Command {
	return mail(&proto.MailRequest{What: &proto.MailRequest_List{List: page}})
}

// SendLetter returns the command to write to the character with a name.
func SendLetter(to, subject, text string, goods ...*proto.Goods) *proto.Command {
	draft := &proto.Draft{To: to, Subject: subject, Text: text, Goods: goods}
	return mail(&proto.MailRequest{What: &proto.MailRequest_Send{Send: draft}})
}

// TakeLetter returns the command to take as much of a letter's goods as fits in the bag.
func TakeLetter(id uint64) *proto.Command {
	return mail(&proto.MailRequest{What: &proto.MailRequest_Take{Take: id}})
}

// SendLetterBack returns the command to return a letter with goods to its sender.
func SendLetterBack(id uint64) *proto.Command {
	return mail(&proto.MailRequest{What: &proto.MailRequest_SendBack{SendBack: id}})
}

// DeleteLetter returns the command to delete a letter that has no goods.
func DeleteLetter(id uint64) *proto.Command {
	return mail(&proto.MailRequest{What: &proto.MailRequest_Delete{Delete: id}})
}

func market(request *proto.MarketRequest) *proto.Command {
	return &proto.Command{Action: &proto.Command_Market{Market: request}}
}

// SearchMarket returns the command that asks for a page of listings. All commands for the market need it open.
func SearchMarket(search *proto.Search) *proto.Command {
	return market(&proto.MarketRequest{What: &proto.MarketRequest_Search{Search: search}})
}

// ListForSale returns the command to put goods on the market, at a price for all of them.
func ListForSale(goods *proto.Goods, price uint64) *proto.Command {
	return market(&proto.MarketRequest{What: &proto.MarketRequest_Sell{Sell: &proto.Sale{Goods: goods, Price: price}}})
}

// BuyListing returns the command to buy one of the latest page of listings.
func BuyListing(id uint64) *proto.Command {
	return market(&proto.MarketRequest{What: &proto.MarketRequest_Buy{Buy: id}})
}

// CancelListing returns the command to take a listing back.
func CancelListing(id uint64) *proto.Command {
	return market(&proto.MarketRequest{What: &proto.MarketRequest_Cancel{Cancel: id}})
}
