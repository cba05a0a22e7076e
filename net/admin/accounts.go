package admin

import (
	"crypto/rand"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/tickhold/tickhold/net/gateway"
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/shard/store"
)

// The roles of an account. Each may do all that those before it may.
const (
	player     = ""
	moderator  = "moderator"
	gameMaster = "gm"
)

func rankOf(role string) int { return slices.Index([]string{player, moderator, gameMaster}, role) }

// Account is the body of a request about an account, and its answer.
type Account struct {
	Name string `json:"name,omitempty"`
	// Password is made up if a request that needs one has none, and is then in the answer.
	Password string `json:"password,omitempty"`
	// Role is "player", "moderator" or "gm".
	Role string `json:"role,omitempty"`
}

func (in Account) withoutSecrets() any {
	in.Password = ""
	return in
}

// password returns the one to set, and what the answer is to say of it.
func (in Account) password() (set, told string) {
	if in.Password != "" {
		return in.Password, ""
	}
	made := rand.Text()
	return made, made
}

func (in Account) role() (string, error) {
	switch role := strings.ToLower(in.Role); {
	case role == "player":
		return player, nil
	case rankOf(role) > 0:
		return role, nil
	}
	return "", refuse(http.StatusBadRequest, "the role must be player, moderator or gm, not %q", in.Role)
}

func roleOf(account store.Account) string {
	if account.Role == player {
		return "player"
	}
	return account.Role
}

// amend saves a change in an account, and has its clients follow. Changes reach them in the
// order that they were saved.
func (a *api) amend(save func() (store.Account, error)) (store.Account, error) {
	a.amending.Lock()
	defer a.amending.Unlock()
	account, err := save()
	if err == nil {
		a.Gateway.Amend(account)
	}
	return account, err
}

// account returns the one that a request names. A bot's goes by its character's name.
func (a *api) account(r *http.Request) (store.Account, error) {
	name := r.PathValue("account")
	account, err := a.Store.Account(r.Context(), name, false)
	if errors.Is(err, store.ErrNotFound) && strings.HasPrefix(name, proto.BotPrefix) {
		account, err = a.Store.Owner(r.Context(), name)
	}
	if errors.Is(err, store.ErrNotFound) {
		err = refuse(http.StatusNotFound, `there is no account %q; "admin find" shows that of a character`, name)
	}
	return account, err
}

func badRequest(err error) error {
	if reason := gateway.ReasonOf(err); reason == proto.Reason_BAD_NAME || reason == proto.Reason_BAD_PASSWORD {
		return refuse(http.StatusBadRequest, "%v", err)
	}
	return err
}

func (a *api) createAccount(r *http.Request, in Account) (Account, error) {
	role, err := in.role()
	if err != nil && in.Role != "" {
		return Account{}, err
	}
	password, told := in.password()
	account, err := a.Gateway.Register(r.Context(), in.Name, password)
	if errors.Is(err, store.ErrNameTaken) {
		return Account{}, refuse(http.StatusConflict, "there is an account %q already", in.Name)
	}
	if err == nil && role != player {
		account, err = a.setRole(r, account, role)
	}
	return Account{account.Name, told, roleOf(account)}, badRequest(err)
}

// resetPassword also ends every stay of the account's, as whoever is in it may have stolen it.
func (a *api) resetPassword(r *http.Request, in Account) (Account, error) {
	account, err := a.account(r)
	if err != nil {
		return Account{}, err
	}
	if account.Bot {
		return Account{}, refuse(http.StatusConflict, "%s is a bot, and logs in with no password", account.Name)
	}
	password, told := in.password()
	hash, err := a.Gateway.HashPassword(password)
	if err != nil {
		return Account{}, badRequest(err)
	}
	if account, err = a.amend(func() (store.Account, error) { return a.Store.SetPassword(r.Context(), account.ID, hash) }); err != nil {
		return Account{}, err
	}
	characters, err := a.Store.Characters(r.Context(), account.ID)
	for _, c := range characters {
		a.Node.Send(roster.Kick{Name: c.Name}) // or else one whose link is down could resume
	}
	return Account{account.Name, told, roleOf(account)}, err
}

func (a *api) setRole(r *http.Request, account store.Account, role string) (store.Account, error) {
	return a.amend(func() (store.Account, error) { return a.Store.SetRole(r.Context(), account.ID, role) })
}

func (a *api) grantRole(r *http.Request, in Account) (Account, error) {
	role, err := in.role()
	if err != nil {
		return Account{}, err
	}
	account, err := a.account(r)
	if err == nil {
		account, err = a.setRole(r, account, role)
	}
	return Account{Name: account.Name, Role: roleOf(account)}, err
}
