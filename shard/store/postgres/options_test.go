package postgres

import (
	"crypto/tls"
	"errors"
	"strings"
	"testing"
)

func TestAnOptionThatCannotWorkIsRefusedByName(t *testing.T) {
	for query, want := range map[string]string{
		"sslcrl=hunter2":                       "option sslcrl in the database's URL is not supported",
		"hostaddr=127.0.0.1":                   "give the address as the host",
		"gssencmode=require":                   "option gssencmode",
		"replication=database":                 "option replication",
		"load_balance_hosts=random":            "option load_balance_hosts",
		"oauth_client_secret=hunter2":          "option oauth_client_secret",
		"keepalives_idle=hunter2":              "must be a whole number",
		"tcp_user_timeout=-1":                  "must be a whole number",
		"ssl_min_protocol_version=SSLv3":       "must be TLSv1",
		"ssl_max_protocol_version=TLSv1.1":     "is below ssl_min_protocol_version",
		"client_encoding=LATIN1":               `client_encoding is always "UTF8"`,
		"Search_Path=other":                    `search_path is always "character_db"`,
		"options=-c%20statement_timeout%3D1h":  "statement_timeout is always",
		"options=--search-path%3Dother%20-d+1": "search_path is always",
		"pool_max_conns=50":                    "option pool_max_conns",
	} {
		_, err := ParseURL("postgres://u:hunter2@127.0.0.1/d?" + query)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v, want %q", query, err, want)
		}
	}
}

func TestTheVariablesOfLibpqCountAsItsOptionsDo(t *testing.T) {
	const address = "postgres://u@127.0.0.1:1,127.0.0.1:2/d?sslmode=require"
	t.Setenv("PGSSLMINPROTOCOLVERSION", "TLSv1.3")
	t.Setenv("PGGSSENCMODE", "require")
	if _, err := ParseURL(address); err == nil || !strings.Contains(err.Error(), "the variable PGGSSENCMODE") {
		t.Errorf("PGGSSENCMODE=require gave %v", err)
	}
	config, err := ParseURL(address + "&gssencmode=disable")
	must(t, err)
	first, second := config.ConnConfig.TLSConfig, config.ConnConfig.Fallbacks[0].TLSConfig
	if first.MinVersion != tls.VersionTLS13 || second.MinVersion != tls.VersionTLS13 {
		t.Errorf("the hosts may use TLS from %x and %x", first.MinVersion, second.MinVersion)
	}
}

func TestABadURLIsNeverQuoted(t *testing.T) {
	for _, bad := range []string{
		"", "password=hunter2", "mysql://u:hunter2@h/d", "postgres://u:hunter2@h:x/d",
		"postgres://u:hunter2%@h/d", "postgres://u:1/hunter2@h/d", "postgres://u:1?hunter2@h/d",
	} {
		if err := CheckURL(bad); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q: %v", bad, err)
		}
	}
	must(t, CheckURL("postgresql://u:a%2Fb@h:5432/d?sslmode=verify-full"),
		CheckURL("postgres:///d?host=/run/postgresql"))
}

func must(t testing.TB, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}
