package admin

import (
	"context"
	"crypto/subtle"
	"net/http"
	"strconv"
	"strings"
	"time"

	"go.uber.org/zap"

	"github.com/tickhold/tickhold/proto"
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
	w.Header().Set("Cache-Control", "no-store")
	respond(w, session{Token: proto.SignBotToken(a.Token, sessionClaim, expires), Expires: expires.UTC()}, nil)
}

// guard serves a request that carries the admin token or a session credential.
func (a *authenticator) guard(w http.ResponseWriter, r *http.Request) {
	credential, isBearer := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
	if isBearer && subtle.ConstantTimeCompare([]byte(credential), []byte(a.Token)) == 1 {
		a.routes.ServeHTTP(w, r)
		return
	}
	if _, ok := a.verify(credential, sessionClaim); isBearer && ok {
		a.serveSession(w, r)
		return
	}
	a.Log.Warn("refused a request without the token", zap.String("from", r.RemoteAddr))
	w.Header().Set("WWW-Authenticate", "Bearer")
	if strings.HasPrefix(credential, sessionClaim+":") {
		respond(w, nil, errLinkExpired)
		return
	}
	respond(w, nil, refuse(http.StatusUnauthorized, `send admin_token from run.json, as "Authorization: Bearer TOKEN"`))
}

// serveSession keeps a session to the JSON API, and from its routes for accounts. A password or a
// role would be access that outlasts the session.
func (a *authenticator) serveSession(w http.ResponseWriter, r *http.Request) {
	refusal := refuse(http.StatusForbidden, "this needs the admin token, and not a dashboard's session")
	_, pattern := a.routes.Handler(r)
	switch {
	case strings.Contains(pattern, " /api/accounts"):
		// The route itself refuses, so that the attempt is in the staff's log.
		who := callerOf(r)
		who.refusal = refusal
		a.routes.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), caller{}, who)))
	case strings.Contains(pattern, " /api/"):
		a.routes.ServeHTTP(w, r)
	default:
		respond(w, nil, refusal)
	}
}
