package admin

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/tickhold/tickhold/shard/store"
)

// forever is the length of a ban or a mute that has no end.
const forever = "forever"

func isForever(length string) bool {
	return slices.Contains([]string{forever, "permanent", "permanently", "perm"}, strings.ToLower(length))
}

// Ban is the body of a request to ban or to mute. If For is empty or "forever", it has no end.
type Ban struct {
	For    string `json:"for,omitempty"`
	Reason string `json:"reason,omitempty"`
}

// ParseBan reads the words after the name in a command to ban or to mute. The length comes before the reason or
// after it. One in the middle is refused, or the ban would have no end although a length was given.
func ParseBan(words []string) (Ban, error) {
	join := func(from, to int) string { return strings.Join(words[from:to], " ") }
	// lengthEnd returns where the longest length that starts at a word ends, which is that word if there is none.
	lengthEnd := func(from int) int {
		for to := len(words); to > from; to-- {
			text := join(from, to)
			if _, err := ParseDuration(text); err == nil && !isNumber(text) || from == 0 && isForever(text) {
				return to
			}
		}
		return from
	}
	for from := range words {
		switch to := lengthEnd(from); {
		case to == from:
		case from == 0:
			return Ban{For: join(0, to), Reason: join(to, len(words))}, nil
		case to < len(words):
			return Ban{}, fmt.Errorf("it is not clear whether %q is the length; "+
				"put the length, or %s, before the reason", join(from, to), forever)
		case words[from-1] == "for":
			return Ban{For: join(from, to), Reason: join(0, from-1)}, nil
		default:
			return Ban{For: join(from, to), Reason: join(0, from)}, nil
		}
	}
	return Ban{Reason: join(0, len(words))}, nil
}

// Banned answers a request to ban or mute, or to undo either.
type Banned struct {
	Account string `json:"account"`
	// For is the length in words, or "forever". Until is left out if there is no end.
	For    string    `json:"for,omitempty"`
	Until  time.Time `json:"until,omitzero"`
	Reason string    `json:"reason,omitempty"`
	// Already is whether the account was banned, or muted, before the request.
	Already bool `json:"already"`
}

// DescribeSanction returns what puts an answer into words, for the state "banned" or "muted".
func DescribeSanction(state string) func(Banned) string {
	return func(b Banned) string { return b.describe(state) }
}

func (b Banned) describe(state string) string {
	switch {
	case b.For == "" && b.Already:
		return fmt.Sprintf("The account %q is not %s any more.", b.Account, state)
	case b.For == "":
		return fmt.Sprintf("The account %q is not %s, and was not before.", b.Account, state)
	}
	text := fmt.Sprintf("The account %q is %s %s", b.Account, state, b.length())
	if !b.Until.IsZero() {
		text += ", until " + b.Until.Format("2006-01-02 15:04:05 MST")
	}
	text += "."
	if b.Already {
		text += fmt.Sprintf(" It was %s already, and this length replaces that one.", state)
	}
	if b.Reason != "" {
		text += " Reason: " + b.Reason
	}
	return text
}

func (b Banned) length() string {
	if b.For == forever {
		return "for good"
	}
	return "for " + b.For
}

// check returns the answer to a request, but for what depends on the account.
func (in Ban) check(thing string) (Banned, error) {
	if err := checkText("the reason", in.Reason); err != nil && in.Reason != "" {
		return Banned{}, err
	}
	if in.For == "" || isForever(in.For) {
		return Banned{For: forever, Reason: in.Reason}, nil
	}
	d, err := ParseDuration(in.For)
	if err != nil || d <= 0 {
		return Banned{}, refuse(http.StatusBadRequest,
			"a %s's length must be above 0, such as 30s, 10m, 2h, 7d or 2w, or else %s; not %q", thing, forever, in.For)
	}
	until := time.Unix(time.Now().Add(d).Unix()+1, 0).UTC()
	return Banned{For: spellDuration(d), Until: until, Reason: in.Reason}, nil
}

// end returns the time that the account keeps, in Unix seconds. It is 0 to lift a ban or a mute.
func (b Banned) end() int64 {
	switch b.For {
	case "":
		return 0
	case forever:
		return store.Permanent
	}
	return b.Until.Unix()
}

// sanctionAPI bans and mutes the account of a character.
type sanctionAPI struct{ accounts *accountAPI }

func addSanctionAPI(routes *router, accounts *accountAPI) {
	a := sanctionAPI{accounts}
	route(routes, "POST /api/characters/{name}/ban", a.ban)
	route(routes, "POST /api/characters/{name}/mute", a.mute)
	route(routes, "POST /api/characters/{name}/unban", func(r *http.Request, _ nothing) (Banned, error) {
		return a.saveBan(r, Banned{})
	})
	route(routes, "POST /api/characters/{name}/unmute", a.unmute)
}

func (a sanctionAPI) ban(r *http.Request, in Ban) (Banned, error) {
	ban, err := in.check("ban")
	if err != nil {
		return ban, err
	}
	return a.saveBan(r, ban)
}

func (a sanctionAPI) mute(r *http.Request, in Ban) (Banned, error) {
	mute, err := in.check("mute")
	if err != nil {
		return mute, err
	}
	if mute, err = a.saveMute(r, mute); err != nil {
		return mute, err
	}
	notice := "You have been muted " + mute.length() + "."
	if mute.Reason != "" {
		notice += " Reason: " + mute.Reason
	}
	a.accounts.characters.tellOwner(r, notice)
	return mute, nil
}

func (a sanctionAPI) unmute(r *http.Request, _ nothing) (Banned, error) {
	lifted, err := a.saveMute(r, Banned{})
	if err == nil && lifted.Already {
		a.accounts.characters.tellOwner(r, "You are no longer muted.")
	}
	return lifted, err
}

func (a sanctionAPI) saveBan(r *http.Request, ban Banned) (Banned, error) {
	was, err := a.update(r, func(saved *store.Accounts, character string) (store.Account, error) {
		return saved.Ban(r.Context(), character, ban.end(), ban.Reason)
	})
	ban.Account, ban.Already = was.Name, was.BannedUntil > time.Now().Unix()
	return ban, err
}

func (a sanctionAPI) saveMute(r *http.Request, mute Banned) (Banned, error) {
	was, err := a.update(r, func(saved *store.Accounts, character string) (store.Account, error) {
		return saved.Mute(r.Context(), character, mute.end())
	})
	mute.Account, mute.Already = was.Name, was.MutedUntil > time.Now().Unix()
	return mute, err
}

// update changes the account of the request's character, and returns it as it was before.
func (a sanctionAPI) update(
	r *http.Request, save func(saved *store.Accounts, character string) (store.Account, error),
) (store.Account, error) {
	saved, character := a.accounts.Store.Accounts, r.PathValue("name")
	was, err := saved.AccountOf(r.Context(), character)
	if err == nil {
		_, err = a.accounts.update(r.Context(), func() (store.Account, error) { return save(saved, character) })
	}
	return was, orNoSuchCharacter(r, err)
}
