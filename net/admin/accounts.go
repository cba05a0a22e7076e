package admin

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/tickhold/tickhold/net/internal/gateway"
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

// roleNotices has what an account's characters are told when it gets each role.
var roleNotices = map[string]string{
	player:     "You are no longer one of the staff.",
	moderator:  "You are now a moderator. /help lists your commands.",
	gameMaster: "You are now a game master. /help lists your commands.",
}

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

func roleOf(account store.Account) string { return cmp.Or(account.Role, "player") }

// accountName identifies an account to another node.
type accountName struct {
	Name string
	Bot  bool
}

// accountAPI creates accounts, and changes their passwords and roles.
type accountAPI struct {
	*Config
	characters *characterAPI
	updating   sync.Mutex

	updateCall nodeCall[accountName, nothing]
	logOutCall nodeCall[int64, nothing]
}

func addAccountAPI(config *Config, routes *router, characters *characterAPI) {
	a := &accountAPI{Config: config, characters: characters}
	a.updateCall = newNodeCall(config, "amend", a.updateHere)
	a.logOutCall = newNodeCall(config, "expel", a.logOutHere)
	route(routes, "POST /api/accounts", a.createAccount)
	route(routes, "POST /api/accounts/{account}/password", a.resetPassword)
	route(routes, "POST /api/accounts/{account}/role", a.grantRole)
	addSanctionAPI(routes, a)
	addAccountDataAPI(routes, a)
}

// update saves a change in an account, and applies it to its clients on every node.
func (a *accountAPI) update(ctx context.Context, save func() (store.Account, error)) (store.Account, error) {
	account, err := a.applyHere(save)
	if err != nil {
		return account, err
	}
	if missed := a.updateCall.at(ctx, a.others(), accountName{account.Name, account.Bot}).failures(); missed != "" {
		err = refuse(http.StatusServiceUnavailable,
			"the change is saved, but clients that are connected to another node "+
				"may not follow it until you repeat it: %s", missed)
	}
	return account, err
}

// updateHere reads the account afresh, as requests from different nodes come in any order.
func (a *accountAPI) updateHere(ctx context.Context, in accountName) (nothing, error) {
	_, err := a.applyHere(func() (store.Account, error) { return a.Store.Accounts.Account(ctx, in.Name, in.Bot) })
	return nothing{}, err
}

// applyHere gives this node's clients the account that latest returns. The lock makes changes reach them in the
// order that they were saved.
func (a *accountAPI) applyHere(latest func() (store.Account, error)) (store.Account, error) {
	a.updating.Lock()
	defer a.updating.Unlock()
	account, err := latest()
	if err == nil {
		a.Gateway.UpdateAccount(account)
	}
	return account, err
}

// account returns the one that a request names. A bot's goes by its character's name.
func (a *accountAPI) account(r *http.Request) (store.Account, error) {
	name := r.PathValue("account")
	account, err := a.Store.Accounts.Account(r.Context(), name, false)
	if errors.Is(err, store.ErrNotFound) && strings.HasPrefix(name, proto.BotPrefix) {
		account, err = a.Store.Accounts.AccountOf(r.Context(), name)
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

func (a *accountAPI) createAccount(r *http.Request, in Account) (Account, error) {
	role, err := in.role()
	if err != nil && in.Role != "" {
		return Account{}, err
	}
	password, told := in.password()
	account, err := a.Gateway.Register(r.Context(), in.Name, password)
	if errors.Is(err, store.ErrNameTaken) {
		return Account{}, refuse(http.StatusConflict, "there is an account %q already, or one that looks like it", in.Name)
	}
	if err == nil && role != player {
		account, err = a.applyHere(func() (store.Account, error) {
			return a.Store.Accounts.SetRole(r.Context(), account.ID, role)
		})
	}
	return Account{account.Name, told, roleOf(account)}, badRequest(err)
}

// resetPassword also logs out the account's characters, as whoever plays them may have stolen it.
func (a *accountAPI) resetPassword(r *http.Request, in Account) (Account, error) {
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
	account, err = a.update(r.Context(), func() (store.Account, error) {
		return a.Store.Accounts.SetPassword(r.Context(), account.ID, hash)
	})
	if account.ID != 0 { // it is saved
		all := a.logOutCall.everywhere(r.Context(), account.ID)
		err = cmp.Or(err, all.partialFailure("the password is saved, and its characters are logged out"))
	}
	return Account{account.Name, told, roleOf(account)}, err
}

// logOutHere logs out an account's characters, or else one whose link is down could resume.
func (a *accountAPI) logOutHere(ctx context.Context, account int64) (nothing, error) {
	characters, err := a.Store.Accounts.Characters(ctx, account)
	for _, c := range characters {
		a.Node.Send(roster.Kick{Name: c.Name})
	}
	return nothing{}, err
}

func (a *accountAPI) grantRole(r *http.Request, in Account) (Account, error) {
	role, err := in.role()
	if err != nil {
		return Account{}, err
	}
	before, err := a.account(r)
	if err != nil {
		return Account{}, err
	}
	account, err := a.update(r.Context(), func() (store.Account, error) {
		return a.Store.Accounts.SetRole(r.Context(), before.ID, role)
	})
	if account.ID != 0 && role != before.Role {
		a.characters.tellAccount(r.Context(), account.ID, roleNotices[role])
	}
	return Account{Name: account.Name, Role: roleOf(account)}, err
}
