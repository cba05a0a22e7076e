// Command bank is a game's own server: worldserver with one more feature, a bank that pays interest.
//
//	go run ./cmd/worldserver/examples/bank
//
// In the game, say "/deposit 20" and "/withdraw 5". A client's message "balance" is answered with one of that name.
package main

import (
	"cmp"
	"fmt"
	"strconv"
	"time"

	"github.com/tickhold/tickhold/cmd/worldserver/app"
	"github.com/tickhold/tickhold/world/game"
	"github.com/tickhold/tickhold/world/game/event"
)

const (
	maxBalance     = 1000
	interestPeriod = time.Minute
)

func main() { app.Main(app.WithFeature(addBank)) }

// addBank is called once for each shard.
func addBank(r *game.Registry) {
	game.On(r, "deposit", deposit)
	game.On(r, "withdraw", withdraw)
	game.On(r, "balance", sendBalance)
	game.On(r, "", func(tx *game.Tx, _ *event.Start) error { return planInterest(tx) })
	game.On(r, "interest", payInterest)
}

// deposit takes the gold first. If the account then has no room for it, the refusal gives it back.
func deposit(tx *game.Tx, c *event.Command) error {
	amount, err := amountOf(tx, c)
	if err != nil {
		return err
	}
	if err := tx.Take(c.ID, "gold", amount); err != nil {
		return err // the client is answered NOT_ENOUGH
	}
	return changeBalance(tx, c.ID, amount)
}

func withdraw(tx *game.Tx, c *event.Command) error {
	amount, err := amountOf(tx, c)
	if err != nil {
		return err
	}
	return cmp.Or(tx.Give(c.ID, "gold", amount), changeBalance(tx, c.ID, -amount))
}

func amountOf(tx *game.Tx, c *event.Command) (int64, error) {
	amount, err := strconv.ParseInt(c.Text, 10, 32)
	if err != nil || amount < 1 {
		return 0, cmp.Or(tx.Tell(c.ID, "Write it as /"+c.Name+" 20"), game.Refuse)
	}
	return amount, nil
}

// balanceOf reads a field, which is saved in the same commit as the bag.
func balanceOf(tx *game.Tx, id game.ID) (balance int64, err error) {
	err = tx.Get(id, "balance", &balance)
	return balance, err
}

func changeBalance(tx *game.Tx, id game.ID, change int64) error {
	balance, err := balanceOf(tx, id)
	if err != nil {
		return err
	}
	if balance+change < 0 || balance+change > maxBalance {
		why := fmt.Sprintf("You have %d in the bank, which holds up to %d.", balance, maxBalance)
		return cmp.Or(tx.Tell(id, why), game.Refuse)
	}
	return tx.Set(id, "balance", balance+change)
}

func sendBalance(tx *game.Tx, m *event.Message) error {
	balance, err := balanceOf(tx, m.ID)
	return cmp.Or(err, tx.Send(m.ID, "balance", balance))
}

func planInterest(tx *game.Tx) error {
	_, err := tx.After(interestPeriod, "interest", nil)
	return err
}

// payInterest pays 1% to those in the shard.
func payInterest(tx *game.Tx, _ *event.Timer) error {
	for _, id := range tx.Characters() {
		balance, err := balanceOf(tx, id)
		if err == nil && balance > 0 {
			err = tx.Set(id, "balance", min(balance+balance/100, maxBalance))
		}
		if err != nil {
			return err
		}
	}
	return planInterest(tx)
}
