package admin

import (
	"context"
	"crypto/subtle"
	"errors"
	"net/http"
	"strconv"
	"strings"
	"time"

	"go.uber.org/zap"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard/store"
)

// A dashboard's link holds a ticket, which the page exchanges for a session credential. Both are
// signed with the admin token, so every node of a realm takes them, and a new token revokes them.
// A session ends when its link does, so no exchange gains any time.

const (
	// DefaultLinkLife keeps a link that was printed long ago, perhaps into a log, from working.
	DefaultLinkLife = time.Hour
	// MaxLinkLife is the longest that a link may work.
	MaxLinkLife = 24 * time.Hour
	// clockSlack is how far the clock of whoever made a link may be ahead.
	clockSlack = time.Minute

	// The name in a signed claim keeps a ticket and a session credential from passing for each other.
	ticketClaim, sessionClaim = "dashboard", "dashboard-session"
)

var errLinkExpired = refuse(http.StatusUnauthorized,
	`the link has expired; "worldserver admin dashboard" prints a new one`)

// Link returns the address that opens the dashboard of the API at a URL, for up to [MaxLinkLife].
func Link(url, token string, life time.Duration) string {
	return url + "/#" + proto.SignBotToken(token, ticketClaim, time.Now().Add(life))
}

// authenticator lets through the requests that carry a valid credential.
type authenticator struct {
	*Config
	routes *http.ServeMux
}

// verify returns when a signed claim expires, if it holds now. One that was made while the clock
// was far ahead does not.
func (a *authenticator) verify(signed, claim string) (expires time.Time, ok bool) {
	now := time.Now()
	name, ok := proto.VerifyBotToken(a.Token, signed, now)
	if !ok || name != claim {
		return time.Time{}, false
	}
	seconds, err := strconv.ParseInt(strings.Split(signed, ":")[1], 10, 64)
	expires = time.Unix(seconds, 0)
	return expires, err == nil && expires.Sub(now) <= MaxLinkLife+clockSlack
}

// session is a credential for the dashboard, and when it expires.
type session struct {
	Token   string    `json:"token"`
	Expires time.Time `json:"expires"`
}

// openSession answers a page that was opened by a link.
func (a *authenticator) openSession(w http.ResponseWriter, r *http.Request) {
	var in struct{ Ticket string }
	if err := decode(http.MaxBytesReader(w, r.Body, maxBody), &in); err != nil {
		respond(w, nil, err)
		return
	}
	expires, ok := a.verify(in.Ticket, ticketClaim)
	if !ok {
		respond(w, nil, errLinkExpired)
		return
	}
	respond(w, session{Token: proto.SignBotToken(a.Token, sessionClaim, expires), Expires: expires.UTC()}, nil)
}

// guard serves a request that carries the admin token, a session credential or a named token.
func (a *authenticator) guard(w http.ResponseWriter, r *http.Request) {
	who := callerOf(r)
	credential, isBearer := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
	who.credential = credential
	_, isSession := a.verify(credential, sessionClaim)
	var err error
	switch {
	case isBearer && subtle.ConstantTimeCompare([]byte(credential), []byte(a.Token)) == 1:
	case isBearer && isSession:
		who.name = dashboardCaller
		who.refusal, err = a.limitSession(r)
	case isBearer && strings.HasPrefix(credential, tokenPrefix):
		who, err = a.namedCaller(r, credential)
	case strings.HasPrefix(credential, sessionClaim+":"):
		err = errLinkExpired
	default:
		err = refuse(http.StatusUnauthorized, `send admin_token from run.json, as "Authorization: Bearer TOKEN"`)
	}
	if refusal, ok := errors.AsType[*Error](err); ok && refusal.Status == http.StatusUnauthorized {
		a.Log.Warn("refused a request without the token", zap.String("from", r.RemoteAddr))
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	if err != nil {
		respond(w, nil, err)
		return
	}
	a.routes.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), callerKey{}, who)))
}

// limitSession keeps a session to the JSON API, and from its routes for accounts and tokens. A password, a role or a
// token would be access that outlasts the session. Those routes refuse it themselves, so that the attempt is in the
// staff's log.
func (a *authenticator) limitSession(r *http.Request) (byRoute, now error) {
	refusal := refuse(http.StatusForbidden, "this needs the admin token, and not a dashboard's session")
	_, pattern := a.routes.Handler(r)
	switch {
	case strings.Contains(pattern, " /api/accounts"), strings.Contains(pattern, " /api/tokens"):
		return refusal, nil
	case strings.Contains(pattern, " /api/"):
		return nil, nil
	}
	return nil, refusal
}

// namedCaller reads a token from the database for each request, so that a revocation holds on every node at once.
func (a *authenticator) namedCaller(r *http.Request, credential string) (who caller, err error) {
	ctx, cancel := context.WithTimeout(r.Context(), requestTimeout)
	defer cancel()
	token, err := a.Store.AdminTokens.Find(ctx, hashOfToken(credential))
	if errors.Is(err, store.ErrNotFound) {
		err = refuse(http.StatusUnauthorized, "this token was revoked, or is not of this realm")
	}
	// No account can have this actor's name, so the deletion of one never takes a token's out of the staff's log.
	actor := viaToken + ":" + token.Name
	who = caller{actor: actor, via: viaToken, name: token.Name, credential: credential, scopes: token.Scopes}
	if _, pattern := a.routes.Handler(r); err == nil && pattern != "" && !strings.Contains(pattern, " /api/") {
		err = who.permitPattern(pattern, "") // a route of the JSON API does this itself, and logs it
	}
	return who, err
}
