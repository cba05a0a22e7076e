package admin

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/shard/store"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/saved"
)

// staffChat turns a staff member's line of chat into a request to the API, made within the process. So
// both have the same checks, effects and log entry.
type staffChat struct {
	*Config
	routes     *http.ServeMux
	characters *characterAPI
}

// ChatWords lists the words that follow '/' in the staff's commands.
func ChatWords() []string {
	words := []string{"help"}
	for _, c := range chatCommands {
		words = append(words, c.word())
	}
	return words
}

// listen runs the staff's lines, one at a time.
func (a *staffChat) listen(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case line := <-a.Node.StaffLines():
			for _, reply := range a.runLine(ctx, line) {
				a.characters.notify(ctx, line.Name, reply)
			}
		}
	}
}

// runLine returns what the speaker is to be told. It reads the role afresh.
func (a *staffChat) runLine(ctx context.Context, line roster.StaffLine) []string {
	account, err := a.Store.Accounts.AccountOf(ctx, line.Name)
	if err != nil {
		return []string{"Your role cannot be read: " + err.Error()}
	}
	args := strings.Fields(line.Text)
	at := slices.IndexFunc(chatCommands, func(c chatCommand) bool { return c.word() == content.Key(args[0]) })
	if at < 0 {
		return help(account.Role)
	}
	command := chatCommands[at]
	request, err := command.parse(a.World(), line.Name, args[1:])
	if errors.Is(err, errUsage) {
		return []string{"Write it as /" + command.usage}
	} else if err != nil {
		return []string{"Refused: " + err.Error() + ". Write it as /" + command.usage}
	}
	who := caller{actor: account.Name, via: "chat", character: line.Name}
	who.refusal = a.permit(ctx, account, line.Name, command, request.target)
	answer, warning, err := a.perform(context.WithValue(ctx, callerKey{}, who), request)
	if err != nil {
		return []string{"Refused: " + strings.ReplaceAll(err.Error(), "\n", "; ")}
	}
	lines := command.report(answer)
	if warning != "" {
		lines = append(slices.Clip(lines), "This is not the whole realm: "+warning)
	}
	return lines
}

func help(role string) (lines []string) {
	for _, c := range chatCommands {
		if rankOf(role) >= rankOf(c.role) {
			lines = append(lines, "/"+c.usage+": "+c.purpose)
		}
	}
	return lines
}

// permit returns why an account, playing the character self, may not give a command about a target, or nil.
func (a *staffChat) permit(
	ctx context.Context, actor store.Account, self string, command chatCommand, target string,
) error {
	if rankOf(actor.Role) < rankOf(command.role) {
		return refuse(http.StatusForbidden, "/%s needs the role %s", command.word(), command.role)
	}
	owner, err := a.Store.Accounts.AccountOf(ctx, target)
	switch word := command.word(); {
	case errors.Is(err, store.ErrNotFound):
		return nil // the request itself will say so
	case err != nil:
		return err
	case rankOf(owner.Role) > rankOf(actor.Role):
		return refuse(http.StatusForbidden, "%s has a higher role than yours", target)
	case owner.ID == actor.ID && slices.Contains(sanctionWords, word):
		return refuse(http.StatusForbidden, "%s is a character of your own account, which you cannot %s", target, word)
	case word == "kick" && saved.NameKey(target) == saved.NameKey(self):
		return refuse(http.StatusForbidden, "you cannot kick yourself")
	}
	return nil
}

func (a *staffChat) perform(ctx context.Context, c call) (answer json.RawMessage, warning string, err error) {
	body, err := json.Marshal(c.body)
	if err != nil {
		return nil, "", err
	}
	r, err := http.NewRequestWithContext(ctx, c.method, "/api/"+c.path, bytes.NewReader(body))
	if err != nil {
		return nil, "", err
	}
	w := &recorder{header: http.Header{}, status: http.StatusOK}
	a.routes.ServeHTTP(w, r)
	if w.status == http.StatusOK {
		return w.Bytes(), w.header.Get(warningHeader), nil
	}
	refusal := &Error{w.status, fmt.Sprintf("there is nothing called %q", c.target)}
	_ = json.Unmarshal(w.Bytes(), refusal) // a name such as ".." reaches no route, which leaves that message
	return nil, "", refusal
}

// recorder keeps the answer to a request.
type recorder struct {
	bytes.Buffer
	header http.Header
	status int
}

func (r *recorder) Header() http.Header    { return r.header }
func (r *recorder) WriteHeader(status int) { r.status = status }
