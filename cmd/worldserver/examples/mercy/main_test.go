package main

import (
	"errors"
	"testing"
	"time"

	"github.com/tickhold/tickhold/cmd/internal/servertest"
	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
)

func TestMain(m *testing.M) { servertest.Main(m, main) }

func TestANewcomerIsSparedOnce(t *testing.T) {
	s, ctx := servertest.Start(t, t.TempDir(), "--set", "death.prevent_corpses=false"), t.Context()
	conn, err := client.Dial(ctx, s.Listen, new(client.Maps))
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	err = errors.Join(
		conn.Request(ctx, client.BotLogin(proto.SignBotToken(s.BotKey, "bo", time.Now().Add(time.Hour)))),
		conn.Request(ctx, client.CreateCharacter("bot-bo")),
		conn.Request(ctx, client.Enter(1)),
		conn.Do(ctx, client.Smite("bot-bo")),
		conn.Do(ctx, client.Smite("bot-bo")), // refused if the first had killed it
		conn.Await(ctx, func() bool { return conn.View.Me().State == proto.State_SLAIN }),
	)
	if err != nil {
		t.Error(err)
	}
}
