package shard_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/shard/store"
	"github.com/tickhold/tickhold/world/game"
	"github.com/tickhold/tickhold/world/game/event"
	"github.com/tickhold/tickhold/world/realmio"
)

func TestGoAnswersRoutesAndMakesRequests(t *testing.T) {
	r, logged := withFeature(t, func(r *game.Registry) {
		game.On(r, "ping", func(tx *game.Tx, e *event.Route) error {
			e.Answer = event.RouteAnswer{Body: e.Body}
			if string(e.Body) == "0" {
				e.Answer.Status = 402
			}
			return tx.HTTPRequest(game.HTTPRequest{URL: "https://example.com", JSON: e.Body}, game.Reply{Event: "pong"})
		})
		game.On(r, "pong", func(tx *game.Tx, e *event.HTTPResponse) error {
			tx.Log(fmt.Sprint(e.OK, e.Headers, " ", string(e.JSON)))
			return nil
		})
	})
	ctx := t.Context()
	open := func() *store.DB {
		r.Send(roster.Submitted{})
		db, err := r.SharedState.OpenDB(ctx)
		if err != nil {
			t.Fatal(err)
		}
		return db
	}
	for body, status := range map[string]int{"0": 402, "1": 200} {
		call := &store.Submission{Message: realmio.RouteCall{Request: body, Route: "ping", Method: "POST", Body: body}}
		keep := store.Retention{Age: time.Hour, Rows: 2}
		err := open().AdminRequests.Begin(ctx, store.AdminRequest{KeyHash: body}, call, keep)
		r.Wait(100 * time.Millisecond)
		row, _ := open().AdminRequests.Find(ctx, body)
		if row.RouteAnswer != (realmio.RouteAnswer{Status: status, Body: body}) {
			t.Errorf("the body %s gave %+v, %v", body, row.RouteAnswer, err)
		}
	}
	queued, err := open().HTTPRequests.All(ctx)
	if len(queued) != 1 || queued[0].Method != "POST" || queued[0].Body != "1" {
		t.Fatalf("the requests are %+v, %v", queued, err)
	}
	response := realmio.HTTPResponse{Status: 201, Headers: map[string]string{"etag": "x"}, Body: "[2]"}
	err = open().HTTPRequests.End(ctx, queued[0], response)
	r.Wait(100 * time.Millisecond)
	if want := []string{"true [{etag x}] [2]"}; !slices.Equal(logged(), want) {
		t.Errorf("it logged %q, want %q; %v", logged(), want, err)
	}
}
