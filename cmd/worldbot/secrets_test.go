package main

import (
	"encoding/json"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tickhold/tickhold/cmd/internal/servertest"
	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
)

func TestNoSecretIsShown(t *testing.T) {
	const mark = "hush-hush" // which every secret that the test chooses has
	settings := []string{
		"--set", "server.admin_token=the token: " + mark, "--set", "bots.key=the bots' key: " + mark,
		"--set", "log.level=debug",
	}
	data, s := serve(t, burrows, settings...)
	secrets, shown := []string{mark, "argon2id$"}, map[string]string{}

	for _, requests := range [][]*proto.ClientMessage{
		{client.Register("ada", mark), client.CreateCharacter("Ada"), client.Enter(1)},
		{client.Guest(""), client.Enter(2)},
		{
			client.Login("ada", "not "+mark), client.Login(mark, "typed in the wrong field"),
			client.Guest("ada:" + mark), client.BotLogin(mark), client.Resume(mark),
		},
	} {
		conn, err := client.Dial(t.Context(), s.Listen, new(client.Maps))
		if err != nil {
			t.Fatal(err)
		}
		defer conn.Close()
		for _, m := range requests {
			if err := conn.Request(t.Context(), m); err != nil {
				shown["refusals"] += err.Error()
			}
			secrets = append(secrets, conn.Token, conn.Account.GetGuestKey())
		}
	}
	for _, line := range []string{
		"create-account bo --password-stdin", "reset-password ada --password-stdin",
		"status --json", "find ada --json", "reload", "log --json",
	} {
		got := servertest.Run(t, "new "+mark, append([]string{"admin", "--data", data}, strings.Fields(line)...)...)
		shown[line] = got.Out + got.Err
		if got.Status != 0 {
			t.Errorf("%s gave %+v", line, got)
		}
	}
	settings = append(settings, "--set", "database.url=postgres://a:"+mark+"@127.0.0.1/a",
		"--set", "nats.url=nats://a:"+mark+"@127.0.0.1", "--set", "nats.token="+mark)
	for _, args := range [][]string{
		{"config"}, {"config", "--json"},
		{"config", "--set", "bots.key=" + mark}, {"config", "--set", "database.url=" + mark},
	} {
		got := servertest.Run(t, "", append(append(args[:1:1], settings...), args[1:]...)...)
		shown[strings.Join(args[:min(len(args), 2)], " ")] += got.Out + got.Err
	}
	for _, token := range []string{s.AdminToken, "not " + mark} {
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, "http://"+s.Admin+"/metrics", nil)
		request.Header.Set("Authorization", "Bearer "+token)
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		text, _ := io.ReadAll(response.Body)
		shown["metrics"] += string(text)
		_ = response.Body.Close()
	}
	page := filepath.Join(data, "report.html")
	run := worldbot(t, "--data", data, "--bots", "2", "--duration", "1ms", "--html", page)
	html, _ := os.ReadFile(page)
	report, _ := json.Marshal(run.Report)
	ended := s.Signal(os.Interrupt)
	shown["worldbot"], shown["its page"], shown["its report"] = run.said, string(html), string(report)
	shown["the server"] = ended.Out + ended.Err

	for where, text := range shown {
		for _, secret := range secrets {
			if at := strings.Index(text, secret); text == "" || secret != "" && at >= 0 {
				t.Errorf("%s is empty, or shows %q: %.200q", where, secret, text[max(at-100, 0):])
			}
		}
	}
}
