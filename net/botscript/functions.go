package botscript

import (
	"github.com/tickhold/tickhold/net/client"
)

// function is one of the table bot. It is an action, which waits and may fail, or else it is plain.
type function struct {
	action func(*call) (result any, why reason)
	plain  func(*call) (results []any)
}

// functions has all that bot.lua declares.
var functions = map[string]function{
	"walk":         {action: walk},
	"travel":       {action: travel},
	"roam":         {action: roam},
	"approach":     {action: approach},
	"change_shard": {action: changeShard},

	"talk":   {action: talk},
	"choose": {action: choose},
	"buy":    {action: shopWith(buy)},
	"sell":   {action: shopWith(sell)},

	"use":     {action: use},
	"equip":   {action: equip},
	"unequip": {action: unequip},
	"drop":    {action: discardWith(drop)},
	"destroy": {action: discardWith(client.Destroy)},
	"pick_up": {action: pickUp},
	"trade":   {action: trade},

	"interact": {action: interact},
	"craft":    {action: craft},
	"deposit":  {action: transferWith(client.Deposit)},
	"withdraw": {action: transferWith(client.Withdraw)},

	"choose_class": {action: chooseClass},
	"attack":       {action: attack},
	"cast":         {action: cast},
	"cast_at":      {action: castAt},
	"order":        {action: order},

	"say":     {action: say},
	"hear":    {action: hear},
	"send":    {action: send},
	"receive": {action: receive},
	"ask":     {action: ask},

	"sleep":      {plain: sleep},
	"wait_until": {action: waitUntil},
	"play":       {plain: play},

	"me":      {plain: me},
	"bag":     {plain: bag},
	"have":    {plain: have},
	"items":   {plain: items},
	"recipes": {plain: recipes},
	"sheet":   {plain: sheet},
	"pets":    {plain: pets},
	"quests":  {plain: quests},
	"nearest": {plain: nearest},
	"nearby":  {plain: nearby},

	"time":  {plain: timeSteps},
	"now":   {plain: now},
	"count": {plain: count},
	"check": {plain: check},
}
