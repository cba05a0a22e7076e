package admin

import (
	"context"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard/store"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/realmio"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/zoneio"
)

// giftWait is how long an answer waits for a gift to reach the bag of a character that is online.
const giftWait = time.Second

// giveNow gives to a character that is online, or refuses. It needs no database.
func (a *characterAPI) giveNow(r *http.Request, in Gift) (Given, error) {
	op, err := creation(zoneio.Give, "item", itemKinds(a.World()), in.Item, in.Count)
	if err != nil {
		return Given{}, err
	}
	done, err := a.carryOut(r, order{Operation: op})
	if done.Refusal == proto.Reason_NO_SUCH_CHARACTER {
		return Given{}, errSubmit
	}
	if err == nil {
		a.tellSubject(r, "The staff have given you %d %s.", op.Count, itemName(a.World(), op.Text))
	}
	return Given{Character: shownTo(r, done.Character), Item: op.Text, Count: op.Count}, err
}

func (a *characterAPI) prepareGift(r *http.Request, in Gift) (store.Submission, error) {
	w := a.World()
	op, err := creation(zoneio.Give, "item", itemKinds(w), in.Item, in.Count)
	if err != nil {
		return store.Submission{}, err
	}
	c, err := a.lookUp(r)
	if err != nil {
		return store.Submission{}, err
	}
	if _, refusal := (saved.Bag{}).With(w, saved.Goods{Item: op.Text, Count: op.Count}); refusal != proto.Reason_NONE {
		return store.Submission{}, refuse(http.StatusConflict, "%s %s, even in an empty bag", c.Name, refusals[refusal])
	}
	gift := realmio.Gift{Item: op.Text, Count: op.Count, Edition: w.Edition()}
	return store.Submission{Message: gift, For: realmio.Address{Character: c.ID}}, nil
}

// answerGift does not fail once the gift is a delivery, whatever has become of its character since.
func (a *characterAPI) answerGift(r *http.Request, in Gift, outcome realmio.Outcome) (Given, error) {
	if err := refusalOf(r, outcome); err != nil {
		return Given{}, err
	}
	ctx, cancel := context.WithTimeout(r.Context(), giftWait)
	defer cancel()
	given := Given{Character: Character{Name: r.PathValue("name")}, Item: content.Key(in.Item), Count: 1, Waiting: true}
	if in.Count != nil {
		given.Count = *in.Count
	}
	if c, err := a.inspect(r.WithContext(ctx)); err == nil {
		given.Character = shownTo(r, c)
	}
	delivery, _ := strconv.ParseInt(outcome.Data, 10, 64) // a round has written it
	_ = await(ctx, func() (bool, error) {
		waits, err := a.Store.SharedState.Waits(ctx, delivery)
		given.Waiting = waits || err != nil
		return !given.Waiting || !given.Online, err
	})
	return given, nil
}

// shownTo keeps where a character is, and how it fares, from a token that may give but not read.
func shownTo(r *http.Request, c Character) Character {
	if who := callerOf(r); who.via == viaToken && !slices.Contains(who.scopes, scopeRead) {
		return Character{Name: c.Name, Bot: c.Bot, Online: c.Online}
	}
	return c
}
