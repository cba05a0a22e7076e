package scenario

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/shard/store"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/realmio"
)

// routeWait is how long a step waits for the answer of a game's route.
const routeWait = time.Second

// outsideArea stands in for the game's website. No request leaves the process.
func outsideArea() area {
	const failures = "origin_not_allowed|timeout|unreachable|too_large|too_many_redirects|interrupted"
	return area{
		title: "The world outside",
		steps: []step{
			{"get", "ROUTE", "Calls one of [the game's routes](api.md#a-games-own-routes), such as `stock?item=key`, " +
				"and shows its answer.", func(s *stage, args []string) { callRoute(s, "GET", args) }},
			{"post", "ROUTE [JSON...]", "The same with a body. A route such as `ada/pack` is called for that character.",
				func(s *stage, args []string) { callRoute(s, "POST", args) }},
			{"gift", "NAME COUNT ITEM", "Gives as the admin API does with a key, to a character that is online or not.",
				sendGift},
			{"requests", "", "Shows the HTTP requests that scripts have made, and that have yet to end.", tellRequests},
			{"respond", "STATUS [BODY...]", "Answers the oldest of those.", func(s *stage, args []string) {
				endRequest(s, realmio.HTTPResponse{Status: s.numberIn(args[0], 200, 599), Body: text(args[1:])})
			}},
			{"unanswered", failures, "Has the oldest of those fail.", func(s *stage, args []string) {
				endRequest(s, realmio.HTTPResponse{Failure: realmio.Refusal(args[0])})
			}},
		},
	}
}

func (s *stage) check(err error) {
	if err != nil {
		s.Fatalf("%v", err)
	}
}

func (s *stage) database() *store.DB {
	db, err := s.SharedState.OpenDB(context.Background())
	s.check(err)
	return db
}

func sendGift(s *stage, args []string) {
	gift := realmio.Gift{
		Item: content.Key(args[2]), Count: int64(s.numberIn(args[1], 1, math.MaxInt32)), Edition: s.World.Edition(),
	}
	if !s.World.Has(content.Name{Thing: content.ItemThing, Kind: gift.Item}) {
		s.fail("the world has no item %q", args[2])
	}
	s.actor(args[0])
	_, err := s.database().SharedState.Submit(context.Background(), gift, realmio.Address{Name: args[0]})
	s.check(err)
	s.Send(roster.Submitted{})
}

func callRoute(s *stage, method string, args []string) {
	path, parameters, _ := strings.Cut(args[0], "?")
	var to realmio.Address
	if name, rest, named := strings.Cut(path, "/"); named && method == "POST" {
		s.actor(name)
		to.Name, path = name, rest
	}
	values, err := url.ParseQuery(parameters)
	if err != nil {
		s.fail("cannot read the query: %v", err)
	}
	call := realmio.RouteCall{
		Request: rand.Text(), Route: content.Key(path), Method: method, Caller: "admin",
		Query: realmio.RouteQuery(values), Body: strings.Join(args[1:], " "),
	}
	if call.Body != "" && !json.Valid([]byte(call.Body)) {
		s.fail(`the body must be JSON, such as {"count": 2}`)
	}
	ctx, keep := context.Background(), store.Retention{Age: maxSkip, Rows: math.MaxInt}
	request := store.AdminRequest{KeyHash: call.Request}
	s.check(s.database().AdminRequests.Begin(ctx, request, &store.Submission{Message: call, For: to}, keep))
	s.Send(roster.Submitted{})
	for until := s.Now.Add(routeWait); s.Now < until; {
		s.wait(tick)
		request, err = s.database().AdminRequests.Find(ctx, call.Request)
		s.check(err)
		if answer := request.RouteAnswer; answer.Status != 0 {
			s.tell("%s", strings.TrimSpace(fmt.Sprint(path, " answers ", answer.Status, " ", answer.Body)))
			return
		}
	}
	s.tell("%s has not answered yet", path)
}

func queuedRequests(s *stage) []store.QueuedRequest {
	all, err := s.database().HTTPRequests.All(context.Background())
	s.check(err)
	return all
}

func tellRequests(s *stage, _ []string) {
	for _, request := range queuedRequests(s) {
		line := "request " + request.Method + " " + request.URL
		for _, name := range slices.Sorted(maps.Keys(request.Headers)) {
			line += " [" + name + ": " + request.Headers[name] + "]"
		}
		s.tell("%s", strings.TrimSpace(line+" "+request.Body))
	}
}

func endRequest(s *stage, response realmio.HTTPResponse) {
	all := queuedRequests(s)
	if len(all) == 0 {
		s.fail("no HTTP request waits; one that a command makes needs a wait before this step")
	}
	s.check(s.database().HTTPRequests.End(context.Background(), all[0], response))
	s.Send(roster.Submitted{})
}
