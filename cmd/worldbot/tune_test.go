package main

import (
	"strings"
	"testing"

	"github.com/tickhold/tickhold/cmd/internal/cli"
	"github.com/tickhold/tickhold/cmd/internal/servertest"
	"github.com/tickhold/tickhold/net/admin"
	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
)

func TestTuneRefusesARealmWherePeoplePlay(t *testing.T) {
	t.Parallel()
	data, s := serve(t, burrows, "--set", "residents.count=2")
	conn, err := client.Dial(t.Context(), s.Listen, new(client.Maps))
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	request := func(m *proto.ClientMessage) {
		if err := conn.Request(t.Context(), m); err != nil {
			t.Fatal(err)
		}
	}
	request(client.Register("ada", "correct horse"))
	request(client.CreateCharacter("ada"))
	request(client.Enter(conn.Account.Characters[0].Id))
	servertest.Eventually(t, "the residents are in", func() bool {
		status, err := admin.Client{Address: s.Admin, Token: s.AdminToken}.Status(t.Context())
		return err == nil && status.Online == 3
	})

	args := []string{"tune", "--data", data, "--bots", "2", "--max-bots", "2", "--counts", "1", "--step", "2s"}
	var out, said strings.Builder
	status := cli.Run(t.Context(), command(), args, cli.Streams{Out: &out, Err: &said})
	if status != 1 || out.Len() > 0 || !strings.Contains(said.String(), "(1 online)") {
		t.Errorf("the status is %d, after:\n%s%s", status, &out, &said)
	}
}
