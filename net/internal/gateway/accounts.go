package gateway

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
	"hash/fnv"
	mathrand "math/rand/v2"
	"net/netip"
	"slices"
	"strings"
	"time"

	"go.uber.org/zap"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard/store"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/names"
	"github.com/tickhold/tickhold/world/nav"
	"github.com/tickhold/tickhold/world/saved"
)

// Store is the database, as package store provides it.
type Store interface {
	Account(ctx context.Context, name string, bot bool) (store.Account, error)
	CreateAccount(ctx context.Context, a store.Account) (store.Account, error)
	Characters(ctx context.Context, account int64) ([]store.Summary, error)
	CreateCharacter(ctx context.Context, account int64, c world.Character, limit int) (world.CharacterID, error)
}

const databasePatience = 5 * time.Minute

type task uint8

const (
	logIn task = iota
	register
	logInGuest    // whose password is its key
	logInByKey    // whose password is its login key
	logInByJWT    // whose password is its token
	logInBot      // whose token has been checked
	reloadAccount // an account whose resume token has been checked
	listCharacters
	create
	exportAccount
	changePassword
	registerGuest
	linkGuest // whose password is a JWT
	logOutEverywhere
	deleteAccount
)

// request is account work that a session needs done.
type request struct {
	task           task
	account        store.Account // once logged in
	name, password string
	newPassword    string
	classes        []string
	address        netip.Addr // of the client
	throttled      bool       // its address has asked for many hashes
}

// guesses reports whether a request tries the password of the account with its name.
func (r request) guesses() bool {
	return r.task == logIn || r.task == changePassword || r.task == deleteAccount
}

// hashes reports whether a request may cost the hash of a password.
func (r request) hashes() bool { return r.guesses() || r.task == register || r.task == registerGuest }

func (r request) hasJWT() bool { return r.task == logInByJWT || r.task == linkGuest }

// reply is an account and its characters, or a refusal. As an error it is a
// refusal that the client may read.
type reply struct {
	task       task // of its request
	account    store.Account
	characters []store.Summary
	guestKey   string // of an account that has just been made
	loginKey   string // of an account whose password or JWT has just been given
	export     []byte
	deleted    bool // the account's deletion has ended
	refusal    proto.Reason
	detail     string
}

func (r reply) Error() string { return r.detail }

func refusal(reason proto.Reason, detail string) reply { return reply{refusal: reason, detail: detail} }

// plainRefusal has the usual words for its reason.
func plainRefusal(reason proto.Reason) reply { return refusal(reason, reasonDetails[reason]) }

// accounts carries out account requests. It waits for hashes and for the database.
type accounts struct {
	config *Config
	world  func() *servedWorld
}

// serve waits for a database that fails, as saves do, but not for ever.
func (a *accounts) serve(ctx context.Context, r request) reply {
	for giveUp := time.Now().Add(databasePatience); ; {
		answer := a.try(ctx, r)
		if answer.refusal != proto.Reason_SERVER_ERROR || time.Now().After(giveUp) {
			return answer
		}
		select {
		case <-ctx.Done():
			return answer
		case <-time.After(time.Second):
		}
	}
}

func (a *accounts) try(ctx context.Context, r request) reply {
	account, guestKey, err := r.account, "", error(nil)
	empty := false // The account has just been made, and has no characters.
	var (
		characters []store.Summary
		export     []byte
	)
	switch r.task {
	case logIn:
		account, err = a.logIn(ctx, r.name, r.password)
	case register:
		account, err = a.registerIfAllowed(ctx, r)
		empty = true
	case logInGuest:
		account, guestKey, err = a.logInGuest(ctx, r)
	case logInByKey:
		account, err = a.logInByKey(ctx, r.password)
	case logInByJWT:
		account, err = a.logInByJWT(ctx, r)
	case logInBot:
		account, empty, err = a.logInBot(ctx, r.name)
	case reloadAccount:
		account, err = a.config.Store.Account(ctx, account.Name, account.Bot)
	case create:
		err = a.createIfAllowed(ctx, r)
	case exportAccount:
		export, err = a.export(ctx, account)
	case changePassword, registerGuest, linkGuest, logOutEverywhere, deleteAccount:
		// The characters are read first, so that a change that is saved is always published.
		if characters, err = a.config.Store.Characters(ctx, account.ID); err == nil {
			account, err = a.change(ctx, r)
		}
	}
	if err == nil && (r.task == logIn || r.task == logInByKey) {
		err = a.allowLogin(r, account, nil)
	}
	if err == nil && !empty && !r.task.changesAccount() {
		characters, err = a.config.Store.Characters(ctx, account.ID)
	}
	if err != nil {
		return a.refusalFor(err)
	}
	answer := reply{task: r.task, account: account, characters: characters, guestKey: guestKey, export: export}
	if r.hashes() || r.hasJWT() {
		answer.loginKey = a.loginKey(account)
	}
	return answer
}

func (a *accounts) refusalFor(err error) reply {
	refused, ok := errors.AsType[reply](err)
	switch {
	case ok:
		return refused
	case errors.Is(err, store.ErrNameTaken):
		return refusal(proto.Reason_NAME_TAKEN, "that name is taken, or looks like one that is")
	case errors.Is(err, store.ErrSubjectTaken):
		return refusal(proto.Reason_NAME_TAKEN, "that JWT logs in to another account already")
	case errors.Is(err, store.ErrNotFound): // The account has been deleted, renamed or logged out.
		return sessionOver
	case errors.Is(err, store.ErrTooMany):
		return refusal(proto.Reason_TOO_MANY_CHARACTERS,
			fmt.Sprintf("an account may have %d characters", a.config.Limits.Characters))
	case errors.Is(err, context.Canceled):
		return plainRefusal(proto.Reason_SHUTTING_DOWN)
	}
	a.config.Log.Error("the database failed", zap.Error(err))
	return plainRefusal(proto.Reason_SERVER_ERROR)
}

func (a *accounts) logIn(ctx context.Context, name, password string) (store.Account, error) {
	account, err := a.config.Store.Account(ctx, name, false)
	switch {
	case errors.Is(err, store.ErrNotFound) || err == nil && !hasPassword(account):
		a.config.Passwords.hash(password) // so that the time taken does not tell who exists
	case err != nil || passwordMatches(password, account.PasswordHash):
		return account, err
	}
	return store.Account{}, refusal(proto.Reason_BAD_CREDENTIALS, "the name or the password is wrong")
}

func (a *accounts) register(ctx context.Context, name, password string) (store.Account, error) {
	name, err := refuseIfBad(names.Check(name))
	if err == nil {
		err = checkPassword(password)
	}
	if err != nil {
		return store.Account{}, err
	}
	return a.config.Store.CreateAccount(ctx, store.Account{Name: name, PasswordHash: a.config.Passwords.hash(password)})
}

func (a *accounts) registerIfAllowed(ctx context.Context, r request) (store.Account, error) {
	name, err := a.allowedAccountName(r.name, store.Account{})
	if err == nil {
		err = a.allowLogin(r, store.Account{Name: name}, nil)
	}
	if err != nil {
		return store.Account{}, err
	}
	return a.register(ctx, name, r.password)
}

// Register makes an account as a client's request would, but does not ask the game's checks.
func (g *Gateway) Register(ctx context.Context, name, password string) (store.Account, error) {
	return g.accounts.register(ctx, name, password)
}

// HashPassword checks a password, and returns what an account keeps of it.
func (g *Gateway) HashPassword(password string) (string, error) {
	if err := checkPassword(password); err != nil {
		return "", err
	}
	return g.config.Passwords.hash(password), nil
}

// ReasonOf returns what a client would be told of an error of Register or HashPassword,
// or NONE if it is the server's fault.
func ReasonOf(err error) proto.Reason {
	refused, _ := errors.AsType[reply](err)
	return refused.refusal
}

// logInBot makes a bot's account at its first login.
func (a *accounts) logInBot(ctx context.Context, name string) (account store.Account, made bool, err error) {
	name, err = refuseIfBad(names.Spell(name))
	if err != nil {
		return account, false, err
	}
	account, err = a.config.Store.Account(ctx, name, true)
	if !errors.Is(err, store.ErrNotFound) {
		return account, false, err
	}
	account, err = a.config.Store.CreateAccount(ctx, store.Account{Name: name, Bot: true})
	return account, true, err
}

func (a *accounts) createIfAllowed(ctx context.Context, r request) error {
	name, err := checkCharacterName(r.name, r.account)
	if err == nil {
		err = a.allowName("character", name, r.account)
	}
	if err != nil {
		return err
	}
	return a.create(ctx, r.account, name, r.classes...)
}

func (a *accounts) create(ctx context.Context, account store.Account, name string, classes ...string) error {
	w := a.world()
	at := w.Start
	if account.Bot {
		at = w.botStart(name)
	}
	c := saved.NewCharacter(w.World, name, at)
	c.Bot = account.Bot
	for _, class := range classes {
		if taken := c.StartAs(w.World, class); !taken {
			return refusal(proto.Reason_INVALID, "choose at most one of the world's classes for each choice")
		}
	}
	_, err := a.config.Store.CreateCharacter(ctx, account.ID, c, a.config.Limits.Characters)
	return err
}

// botStart spreads new bots over the world. The same name gives the same place,
// so that load tests repeat.
func (w *servedWorld) botStart(name string) nav.Place {
	seed := fnv.New64a()
	seed.Write([]byte(name))
	cells, total := w.reachable(), 0
	ends := make([]int, len(cells)) // by map: how many cells outside dungeons it and the earlier maps have
	for i, m := range w.Maps {
		if !m.Private {
			total += cells[i].Len()
		}
		ends[i] = total
	}
	pick := mathrand.New(mathrand.NewPCG(seed.Sum64(), 0)).IntN(total)
	i, _ := slices.BinarySearch(ends, pick+1)
	return nav.Place{Map: i, Cell: cells[i].At(pick - ends[i] + cells[i].Len())}
}

// A guest's key is "NAME:SECRET". The secret is random, so a fast hash of it is enough.
func hashOfGuest(secret string) string { return fmt.Sprintf("guest:%x", sha256.Sum256([]byte(secret))) }

func isGuest(a store.Account) bool { return strings.HasPrefix(a.PasswordHash, "guest:") }

func hasPassword(a store.Account) bool {
	return a.PasswordHash != "" && !isGuest(a) && !strings.HasPrefix(a.PasswordHash, jwtPrefix)
}

// logInGuest returns the account of a key, or with none makes an account, its
// character and its key.
func (a *accounts) logInGuest(ctx context.Context, r request) (account store.Account, newKey string, err error) {
	if !a.config.Guests {
		return account, "", refusal(proto.Reason_FORBIDDEN, "this server has no guests; register")
	}
	if name, secret, _ := strings.Cut(r.password, ":"); r.password != "" {
		account, err = a.config.Store.Account(ctx, name, false)
		matches := subtle.ConstantTimeCompare([]byte(hashOfGuest(secret)), []byte(account.PasswordHash)) == 1
		if errors.Is(err, store.ErrNotFound) || err == nil && !matches {
			return store.Account{}, "", refusal(proto.Reason_BAD_CREDENTIALS, "no guest has that key")
		}
		if err == nil {
			err = a.allowLogin(r, account, nil)
		}
		return account, "", err
	}
	if err := a.allowLogin(r, store.Account{}, nil); err != nil {
		return account, "", err
	}
	secret := rand.Text()
	for most := 1000; ; most *= 10 { // the number is as short as there is room for
		name := fmt.Sprint("Guest-", mathrand.IntN(most))
		account, err = a.config.Store.CreateAccount(ctx, store.Account{Name: name, PasswordHash: hashOfGuest(secret)})
		if err == nil {
			err = a.create(ctx, account, account.Name)
		}
		if !errors.Is(err, store.ErrNameTaken) || most > 1e8 {
			return account, account.Name + ":" + secret, err
		}
	}
}

// refuseIfBad passes on the result of a check of package names, with its error as one that the client may read.
func refuseIfBad(name string, err error) (string, error) {
	if err != nil {
		return "", refusal(proto.Reason_BAD_NAME, err.Error())
	}
	return name, nil
}

// checkCharacterName returns the name of an account's new character as it is to be stored.
func checkCharacterName(name string, account store.Account) (string, error) {
	switch {
	case account.Bot && strings.HasPrefix(saved.NameKey(name), proto.BotPrefix):
		return refuseIfBad(names.Spell(name))
	case account.Bot || names.PassesForBot(name):
		return "", refusal(proto.Reason_BAD_NAME,
			fmt.Sprintf("the names of bots' characters start with %q, and no others do", proto.BotPrefix))
	}
	name, err := refuseIfBad(names.Check(name))
	if err == nil && account.Role == "" && names.PassesForStaff(name) {
		return "", refusal(proto.Reason_BAD_NAME, "that name could be taken for the staff's")
	}
	return name, err
}
