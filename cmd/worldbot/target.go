package main

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tickhold/tickhold/cmd/internal/cli"
	"github.com/tickhold/tickhold/cmd/internal/runfile"
	"github.com/tickhold/tickhold/cmd/worldbot/internal/load"
	"github.com/tickhold/tickhold/net/admin"
	"github.com/tickhold/tickhold/net/client"
)

// These hold the secrets, where no list of processes shows them.
const (
	keyVariable   = "WORLDBOT_KEY"
	tokenVariable = "WORLDBOT_TOKEN"
)

// targetFlags gives a command the flags that name a server, and returns a
// function that aims a plan at it once they are parsed.
func targetFlags(cmd *cobra.Command) func(*load.Plan) error {
	var t target
	flags := cmd.Flags()
	flags.StringArrayVar(&t.data, "data", []string{"data"},
		"find the server through run.json in `DIR`; repeat it for other nodes to watch if that one dies")
	flags.StringVar(&t.address, "addr", "",
		"connect to `ADDRESS`, HOST:PORT or a tls, ws or wss URL, with the bot key in $"+keyVariable+" or in run.json")
	flags.StringArrayVar(&t.apis, "admin", nil,
		"watch the server through the admin API at `ADDRESS`, with its token in $"+tokenVariable+"; "+
			"may be repeated")
	flags.StringVar(&t.transport, "transport", "tcp", "connect over `NAME`, tcp or ws, unless --addr is a URL")
	flags.StringVar(&t.authority, "ca", "", "trust the certificates in the PEM `FILE`")
	flags.BoolVar(&t.reconnect, "reconnect", false,
		"if a server goes down, have bots reconnect to it or to another node, and check their saves")
	return t.configure
}

type target struct {
	data, apis                    []string
	address, transport, authority string
	reconnect                     bool
}

func (t *target) configure(plan *load.Plan) error {
	run, err := runfile.Read(t.data[0])
	if t.address == "" && err != nil {
		return err
	}
	t.apis = slices.DeleteFunc(t.apis, func(api string) bool { return api == "" })
	trust, err := t.trust()
	for _, api := range t.apis {
		err = errors.Join(err, checkAddress("--admin", api, "http", "https"))
	}
	if err := errors.Join(err, checkAddress("--addr", t.address, "tls", "ws", "wss")); err != nil {
		return cli.Usage(err)
	}
	plan.Endpoint, plan.Key = t.endpoint(run, trust), cmp.Or(os.Getenv(keyVariable), run.BotKey)
	if t.reconnect {
		plan.Reconnect = func() client.Endpoint {
			restarted, err := runfile.Read(t.data[0])
			if err != nil { // there is none while the server starts
				restarted = run
			}
			return t.endpoint(restarted, trust)
		}
	}
	switch token := os.Getenv(tokenVariable); {
	case t.transport != "tcp" && t.transport != "ws":
		return cli.Usage(fmt.Errorf("--transport must be tcp or ws, not %q", t.transport))
	case plan.Key == "":
		return cli.Usage(errors.New(
			"--addr needs the server's bot key: set " + keyVariable + " to bot_key from its run.json"))
	case len(t.apis) > 0 && token == "":
		return cli.Usage(errors.New(
			"--admin needs the server's token: set " + tokenVariable + " to admin_token from its run.json"))
	case len(t.apis) > 0:
		var all []admin.Client
		for _, api := range t.apis {
			all = append(all, admin.Client{Address: api, Token: token, TLS: trust})
		}
		plan.Admin, plan.Admins = &all[0], func() []admin.Client { return all }
	case cmp.Or(t.address, run.Listen) == run.Listen:
		plan.Admin, plan.Admins = new(run.AdminClient()), t.localAdmins
	}
	return nil
}

// localAdmins returns the admin APIs of the data folders, as they are now.
func (t *target) localAdmins() (all []admin.Client) {
	for _, dir := range t.data {
		if run, err := runfile.Read(dir); err == nil {
			all = append(all, run.AdminClient())
		}
	}
	return all
}

func (t *target) endpoint(run runfile.Run, trust *tls.Config) client.Endpoint {
	switch websocket := t.transport == "ws"; {
	case t.address == "":
		own := run.GameEndpoint(websocket)
		return client.Endpoint{Address: own.Address, TLS: cmp.Or(trust, own.TLS)}
	case websocket && !strings.Contains(t.address, "://"):
		return client.Endpoint{Address: "ws://" + t.address}
	}
	return client.Endpoint{Address: t.address, TLS: trust}
}

func (t *target) trust() (*tls.Config, error) {
	if t.authority == "" {
		return nil, nil
	}
	text, err := os.ReadFile(t.authority)
	roots := x509.NewCertPool()
	added := err == nil && roots.AppendCertsFromPEM(text)
	if !added {
		return nil, fmt.Errorf("--ca: %w", cmp.Or(err, errors.New(t.authority+" holds no PEM certificate")))
	}
	return &tls.Config{RootCAs: roots}, nil
}

func checkAddress(flag, address string, schemes ...string) error {
	scheme, _, isURL := strings.Cut(address, "://")
	_, _, err := net.SplitHostPort(address)
	if address == "" || isURL && slices.Contains(schemes, scheme) || !isURL && err == nil {
		return nil
	}
	return fmt.Errorf(`%s must be HOST:PORT, such as "127.0.0.1:7777", or a URL of %s, not %q`,
		flag, strings.Join(schemes, " or "), address)
}
