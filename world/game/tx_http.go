package game

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tickhold/tickhold/world/game/event"
	"github.com/tickhold/tickhold/world/realmio"
)

// HTTPRequest is a request to another server.
type HTTPRequest struct {
	URL string
	// Method is by default GET, or POST if there is a body.
	Method  string
	Headers map[string]string
	// Body is UTF-8. JSON, if it is not nil, is marshalled in its place, and sets the Content-Type.
	Body string
	JSON any
}

var (
	httpMethods = []string{"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"}
	// httpURL only catches a script's mistakes. What may be reached is decided where the request is made.
	httpURL    = regexp.MustCompile(`^(?i:https?)://([^/?# ]+)[^ ]*$`)
	headerName = regexp.MustCompile(`^[a-z0-9_.-]+$`)
	// transportHeaders are about the connection, and not the request.
	transportHeaders = []string{
		"accept-encoding", "connection", "content-length", "expect", "host", "keep-alive", "te", "trailer",
		"transfer-encoding", "upgrade",
	}
)

// HTTPRequest queues a request, which is made once the handler's changes are saved, if the operator has listed its
// origin. The reply is an [event.HTTPResponse]. It refuses as [Tx.RealmSet] does.
func (tx *Tx) HTTPRequest(request HTTPRequest, reply Reply) error {
	r := tx.open()
	queued, err := request.checked()
	var replyErr error
	switch {
	case reply.Event != "":
		queued.Reply, replyErr = r.encodeForEvent(event.HTTPResponse{}, reply.Event, reply.Data)
	case reply.ID != 0 || reply.Name != "" || reply.Data != nil:
		replyErr = errNoEvent
	}
	to, addressErr := r.address(reply.ID, reply.Name)
	if err := cmp.Or(err, replyErr, addressErr); err != nil {
		return err
	}
	return errorOf(r.features.Realm.Submit(realmio.Operation{Payload: realmio.Pack(queued), For: to}))
}

func (in HTTPRequest) checked() (out realmio.HTTPRequest, err error) {
	out = realmio.HTTPRequest{Method: strings.ToUpper(in.Method), URL: in.URL, Body: in.Body}
	if out.Headers, err = checkedHeaders(in.Headers); err != nil {
		return out, err
	}
	if in.JSON != nil {
		text, err := encode("json", in.JSON)
		if err != nil {
			return out, err
		}
		out.Body, out.Headers["content-type"] = string(text), cmp.Or(out.Headers["content-type"], "application/json")
	}
	if out.Method == "" && out.Body != "" {
		out.Method = "POST"
	}
	out.Method = cmp.Or(out.Method, "GET")
	size := len(out.URL) + len(out.Body)
	for name, value := range out.Headers {
		size += len(name) + len(value)
	}
	switch {
	case in.JSON != nil && in.Body != "":
		return out, errors.New("give a body or json, and not both")
	case !slices.Contains(httpMethods, out.Method):
		return out, fmt.Errorf("the method must be one of %s, not %.20q", strings.Join(httpMethods, ", "), in.Method)
	case size > MaxData || !utf8.ValidString(out.Body):
		return out, fmt.Errorf("the URL, the headers and the body must be UTF-8 of at most %d bytes in all", MaxData)
	}
	return out, checkURL(in.URL)
}

// checkURL never quotes the URL, which may hold a key, as its error goes to the log.
func checkURL(text string) error {
	switch parts := httpURL.FindStringSubmatch(text); {
	case parts == nil || strings.ContainsFunc(text, unicode.IsControl) || !utf8.ValidString(text):
		return errors.New(`the URL must be such as "https://example.com/path", with no spaces`)
	case strings.Contains(parts[1], "@"):
		return errors.New("the URL may hold no user or password; send the header Authorization")
	}
	return nil
}

func checkedHeaders(given map[string]string) (map[string]string, error) {
	headers := map[string]string{}
	for _, spelt := range slices.Sorted(maps.Keys(given)) {
		name, value := strings.ToLower(spelt), given[spelt]
		switch {
		case !headerName.MatchString(name):
			return nil, fmt.Errorf("%.40q is not the name of a header", spelt)
		case slices.Contains(transportHeaders, name):
			return nil, fmt.Errorf("the server sets the header %s itself; leave it out", spelt)
		case strings.ContainsFunc(value, unicode.IsControl) || !utf8.ValidString(value):
			return nil, fmt.Errorf("the header %s must be one plain line", spelt)
		}
		headers[name] = value
	}
	return headers, nil
}
