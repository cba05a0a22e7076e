package admin

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/tickhold/tickhold/shard/store"
)

// loggedRequest has the fields of every body in the staff's log.
type loggedRequest struct {
	// subject is the character, map or account that the path names.
	subject string
	// route is the second name in a path that has two.
	route string

	Text, For, Reason, Map, To, Item, Mob, Node, Name, Role string
	X, Y, Shard, Max, Capacity                              int
	Count                                                   *int64
	Scopes                                                  []string
}

// wording puts one kind of request into words.
type wording struct {
	// request has a * where its path has a name.
	request string
	// The sentence starts with did if the request succeeded, and with "Tried to" and do if not.
	did, do string
	object  func(loggedRequest) string
}

const onCharacter = "POST /api/characters/*/"

var wordings = []wording{
	// It comes first, as a game's route may have the name of one of those below.
	{onCharacter + "game/*", "Called", "call", func(r loggedRequest) string {
		return "the game's route " + r.route + " for " + r.subject
	}},
	{"POST /api/game/*", "Called", "call", phrase("the game's route *")},
	{"POST /api/tokens", "Made", "make", func(r loggedRequest) string {
		return "the token " + r.Name + " for " + strings.Join(r.Scopes, ", ")
	}},
	{"POST /api/tokens/*/revoke", "Revoked", "revoke", phrase("the token *")},
	{"GET /api/who", "Listed", "list", phrase("who is online")},
	{"GET /api/characters/*", "Looked up", "look up", phrase("*")},
	{onCharacter + "teleport", "Teleported", "teleport", func(r loggedRequest) string {
		return fmt.Sprintf("%s to %s %d %d", r.subject, r.Map, r.X, r.Y)
	}},
	{onCharacter + "summon", "Brought", "bring", func(r loggedRequest) string { return r.subject + " to " + r.To }},
	{onCharacter + "give", "Gave", "give", func(r loggedRequest) string {
		return fmt.Sprintf("%s %d %s", r.subject, r.countOr(1), r.Item)
	}},
	{onCharacter + "mail", "Sent", "send", phrase("a letter to *")},
	{onCharacter + "spawn", "Spawned", "spawn", func(r loggedRequest) string {
		return fmt.Sprintf("%d %s beside %s", r.countOr(1), r.Mob, r.subject)
	}},
	{onCharacter + "kill", "Killed", "kill", phrase("*")},
	{onCharacter + "kill-target", "Killed", "kill", phrase("the mob that * had selected")},
	{onCharacter + "revive", "Revived", "revive", phrase("*")},
	{onCharacter + "kick", "Kicked", "kick", phrase("*")},
	{onCharacter + "ban", "Banned", "ban", loggedRequest.sanction},
	{onCharacter + "unban", "Unbanned", "unban", phrase("*")},
	{onCharacter + "mute", "Muted", "mute", loggedRequest.sanction},
	{onCharacter + "unmute", "Unmuted", "unmute", phrase("*")},
	{"POST /api/accounts", "Created", "create", func(r loggedRequest) string {
		return "the account " + r.Name + " with the role " + cmp.Or(r.Role, "player")
	}},
	{"POST /api/accounts/*/password", "Reset", "reset", phrase("the password of the account *")},
	{"GET /api/accounts/*/export", "Exported", "export", phrase("the account *")},
	{"POST /api/accounts/*/log-out", "Logged out", "log out", phrase("the account *")},
	{"POST /api/accounts/*/delete", "Deleted", "delete", phrase("the account *")},
	{"POST /api/accounts/*/role", "Gave", "give", func(r loggedRequest) string {
		return "the account " + r.subject + " the role " + r.Role
	}},
	{"POST /api/announce", "Announced", "announce", func(r loggedRequest) string { return "“" + r.Text + "”" }},
	{"PUT /api/maps/*/shards", "Resized", "resize", loggedRequest.size},
	{"POST /api/maps/*/drain", "Drained", "drain", func(r loggedRequest) string {
		if r.Shard == 0 {
			return "every shard of " + r.subject
		}
		return fmt.Sprintf("shard %d of %s", r.Shard, r.subject)
	}},
	{"POST /api/drain", "Began to drain", "drain", loggedRequest.node},
	{"POST /api/undrain", "Called off the drain of", "call off the drain of", loggedRequest.node},
	{"PUT /api/residents", "Set", "set", func(r loggedRequest) string {
		if r.Count == nil {
			return "the residents"
		}
		return fmt.Sprint("the residents to ", *r.Count)
	}},
	{"POST /api/reload", "Reloaded", "reload", phrase("the settings and the world")},
}

// phrase returns an object that is always the same, but for the subject in place of a *.
func phrase(text string) func(loggedRequest) string {
	return func(r loggedRequest) string { return strings.Replace(text, "*", r.subject, 1) }
}

func (r loggedRequest) countOr(otherwise int64) int64 {
	if r.Count == nil {
		return otherwise
	}
	return *r.Count
}

func (r loggedRequest) sanction() string {
	text := r.subject + " for " + r.For
	if r.For == "" || isForever(r.For) {
		text = r.subject + " for good"
	}
	if r.Reason != "" {
		text += ", with the reason “" + r.Reason + "”"
	}
	return text
}

func (r loggedRequest) size() string {
	var changed []string
	for i, value := range []int{int(r.countOr(0)), r.Max, r.Capacity} {
		if value != 0 {
			changed = append(changed, fmt.Sprint([]string{"count ", "max ", "capacity "}[i], value))
		}
	}
	return r.subject + " to " + cmp.Or(strings.Join(changed, ", "), "the size that it had")
}

func (r loggedRequest) node() string { return "the node " + cmp.Or(r.Node, "that was asked") }

// match returns the names in a request's path, if the request is of this kind.
func (w wording) match(request string) (r loggedRequest, ok bool) {
	before, after, named := strings.Cut(w.request, "*")
	rest, starts := strings.CutPrefix(request, before)
	if between, two := strings.CutSuffix(after, "*"); two {
		r.subject, r.route, ok = strings.Cut(rest, between)
		return r, starts && ok
	}
	r.subject, ok = strings.CutSuffix(rest, after)
	return r, starts && ok && (named || r.subject == "")
}

// sentence says what a row of the staff's log was, and how it ended.
func sentence(action store.StaffAction) string {
	// A row of another version may be of a request that this one does not have.
	did, do, object := "Sent", "send", strings.TrimSpace(action.Request+" "+action.Body)
	for _, w := range wordings {
		if r, ok := w.match(action.Request); ok {
			_ = json.Unmarshal([]byte(action.Body), &r) // many requests have no body
			did, do, object = w.did, w.do, w.object(r)
			break
		}
	}
	if caveat, ok := strings.CutPrefix(action.Outcome, "ok"); ok {
		return did + " " + object + caveat + "."
	}
	return "Tried to " + do + " " + object + ": " + strings.ReplaceAll(action.Outcome, "\n", "; ")
}
