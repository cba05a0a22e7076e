package gateway

import (
	"cmp"
	"errors"
	"time"

	"go.uber.org/zap"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard/store"
	"github.com/tickhold/tickhold/world/admission"
	"github.com/tickhold/tickhold/world/names"
)

var loginMethods = map[task]string{
	logIn: "password", register: "password", logInByKey: "key", logInGuest: "guest", logInByJWT: "jwt",
	registerGuest: "password", linkGuest: "jwt",
}

func roleOf(account store.Account) string { return cmp.Or(account.Role, "player") }

// allowLogin asks the game's code about a login. An account with no id is one that the login would make.
func (a *accounts) allowLogin(r request, account store.Account, claims map[string]any) error {
	if a.config.Checks == nil || account.Deleting || account.BannedUntil > time.Now().Unix() {
		return nil // The session refuses the last two itself.
	}
	return a.verdict(proto.Reason_FORBIDDEN, a.config.Checks.Login(a.world().World, admission.Login{
		Account: account.Name, New: account.ID == 0, Method: loginMethods[r.task], Role: roleOf(account),
		Address: r.address, Time: time.Now(), Claims: claims,
	}))
}

// allowName asks the game's code about the name of an "account" or a "character".
func (a *accounts) allowName(kind, name string, asker store.Account) error {
	if a.config.Checks == nil || asker.Bot {
		return nil
	}
	return a.verdict(proto.Reason_BAD_NAME, a.config.Checks.Name(a.world().World, admission.Name{
		Name: name, Kind: kind, Account: asker.Name, Role: roleOf(asker),
	}))
}

// allowedAccountName returns a name as it is to be stored, if both the server and the game allow it.
func (a *accounts) allowedAccountName(name string, asker store.Account) (string, error) {
	name, err := refuseIfBad(names.Check(name))
	if err == nil {
		err = a.allowName("account", name, asker)
	}
	if err != nil {
		return "", err
	}
	return name, nil
}

// verdict turns the outcome of a check into what the client reads. A check that fails lets nobody through.
func (a *accounts) verdict(reason proto.Reason, outcome error) error {
	if outcome == nil {
		return nil
	}
	if refused, ok := errors.AsType[admission.Refusal](outcome); ok {
		return refusal(reason, string(refused))
	}
	a.config.Log.Error("a login or name handler failed", zap.Error(outcome))
	return refusal(proto.Reason_SCRIPT_ERROR, "a script of the game has failed")
}
