package postgres

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"maps"
	"net"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

// pgx sends each option that it does not know to the server, as a setting of the session, and overlooks the
// variable of such an option. This file carries out or refuses all those that libpq has, up to PostgreSQL 18.

// unsupportedOption is an option of libpq that asks for something which pgx cannot do.
type unsupportedOption struct {
	// harmless has the values that ask for nothing.
	harmless []string
	advice   string
}

const (
	noRevocation = "lists of revoked certificates are not read, so remove it"
	noKerberos   = "Kerberos is not built in, so use sslmode=verify-full and a password or a client certificate"
	usePassword  = "log in with a password or a client certificate"
	removeIt     = "remove it"
)

var unsupportedOptions = map[string]unsupportedOption{
	"gssdelegation":       {[]string{"0"}, noKerberos},
	"gssencmode":          {[]string{"disable", "prefer"}, noKerberos},
	"gsslib":              {nil, noKerberos},
	"hostaddr":            {nil, "give the address as the host"},
	"load_balance_hosts":  {[]string{"disable"}, "hosts are tried in their order, so remove it"},
	"oauth_client_id":     {nil, usePassword},
	"oauth_client_secret": {nil, usePassword},
	"oauth_issuer":        {nil, usePassword},
	"oauth_scope":         {nil, usePassword},
	"replication":         {[]string{"0", "false", "off", "no"}, removeIt},
	"requirepeer":         {nil, removeIt},
	"requiressl":          {[]string{"0"}, "write sslmode=require"},
	"scram_client_key":    {nil, usePassword},
	"scram_server_key":    {nil, usePassword},
	"sslcompression":      {[]string{"0"}, removeIt},
	"sslcrl":              {nil, noRevocation},
	"sslcrldir":           {nil, noRevocation},
	"sslkeylogfile":       {nil, removeIt},
}

// optionsWithVariables are those for which libpq reads a variable when a URL lacks them. Its name is PG and the
// option's, in capitals and without underscores.
var optionsWithVariables = []string{
	"gssdelegation", "gssencmode", "gsslib", "hostaddr", "load_balance_hosts", "requirepeer", "requiressl",
	"ssl_max_protocol_version", "ssl_min_protocol_version", "sslcompression", "sslcrl", "sslcrldir",
}

var tlsVersions = map[string]uint16{
	"tlsv1": tls.VersionTLS10, "tlsv1.1": tls.VersionTLS11, "tlsv1.2": tls.VersionTLS12, "tlsv1.3": tls.VersionTLS13,
}

// sessionSettings are those of every session.
var sessionSettings = map[string]string{"search_path": schema, "client_encoding": "UTF8"}

// settingFlag matches "-c NAME=VALUE" and "--NAME=VALUE" in the option "options".
var settingFlag = regexp.MustCompile(`(?:^|\s)(?:-c\s*|--)([\w-]+)=((?:\\.|\S)*)`)

// optionReader takes options out of those that pgx would send to the server, and collects what is wrong with them.
// No error quotes a value, which may be a secret.
type optionReader struct {
	params map[string]string
	err    error
}

// applyOptions leaves in conn.RuntimeParams only settings of the server.
func applyOptions(conn *pgconn.Config) error {
	o := optionReader{params: conn.RuntimeParams}
	o.refuseUnsupported()
	o.limitTLSVersions(conn)
	conn.DialFunc = o.dialer(conn.ConnectTimeout).DialContext
	fallbackName, _ := o.take("fallback_application_name")
	o.params["application_name"] = cmp.Or(o.params["application_name"], fallbackName, "tickhold")
	o.refuseOverridden()
	maps.Copy(conn.RuntimeParams, sessionSettings)
	return o.err
}

// take returns an option's value, or "" if it has none, and how an error should name it.
func (o *optionReader) take(name string) (value, source string) {
	value, given := o.params[name]
	delete(o.params, name)
	if !given && slices.Contains(optionsWithVariables, name) {
		variable := "PG" + strings.ToUpper(strings.ReplaceAll(name, "_", ""))
		return os.Getenv(variable), "the variable " + variable
	}
	return value, "the option " + name + " in the database's URL"
}

func (o *optionReader) refuse(source, why string) {
	o.err = errors.Join(o.err, fmt.Errorf("%s %s", source, why))
}

func (o *optionReader) refuseUnsupported() {
	for _, name := range slices.Sorted(maps.Keys(unsupportedOptions)) {
		value, source := o.take(name)
		if option := unsupportedOptions[name]; value != "" && !slices.Contains(option.harmless, value) {
			o.refuse(source, "is not supported; "+option.advice)
		}
	}
}

// refuseOverridden refuses the server's settings that would lose to Tickhold's own.
func (o *optionReader) refuseOverridden() {
	plain := strings.NewReplacer("-", "", `\`, "") // as in UTF-8, or read\ committed
	check := func(name, value string) {
		name = strings.ReplaceAll(strings.ToLower(name), "-", "_")
		own := cmp.Or(sessionSettings[name], nodeSettings[name])
		if own != "" && !strings.EqualFold(plain.Replace(value), own) {
			o.refuse("the setting "+name,
				fmt.Sprintf("is always %q here; remove it from the database's URL or PGOPTIONS", own))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(o.params)) {
		check(name, o.params[name])
	}
	for _, flag := range settingFlag.FindAllStringSubmatch(o.params["options"], -1) {
		check(flag[1], flag[2])
	}
}

func (o *optionReader) limitTLSVersions(conn *pgconn.Config) {
	lowest, highest := o.tlsVersion("ssl_min_protocol_version"), o.tlsVersion("ssl_max_protocol_version")
	if highest != 0 && highest < cmp.Or(lowest, tls.VersionTLS12) {
		o.refuse("ssl_max_protocol_version", "is below ssl_min_protocol_version, which is TLSv1.2 unless set; raise it")
	}
	all := []*tls.Config{conn.TLSConfig}
	for _, fallback := range conn.Fallbacks {
		all = append(all, fallback.TLSConfig)
	}
	for _, config := range all {
		if config != nil {
			config.MinVersion, config.MaxVersion = lowest, highest
		}
	}
}

// tlsVersion returns 0 for the default.
func (o *optionReader) tlsVersion(name string) uint16 {
	value, source := o.take(name)
	version, known := tlsVersions[strings.ToLower(value)]
	if value != "" && !known {
		o.refuse(source, "must be TLSv1, TLSv1.1, TLSv1.2 or TLSv1.3")
	}
	return version
}

func (o *optionReader) dialer(timeout time.Duration) *net.Dialer {
	d := &net.Dialer{Timeout: timeout, KeepAliveConfig: net.KeepAliveConfig{
		Enable:   o.number("keepalives", 1) != 0,
		Idle:     time.Duration(o.number("keepalives_idle", 0)) * time.Second,
		Interval: time.Duration(o.number("keepalives_interval", 0)) * time.Second,
		Count:    o.number("keepalives_count", 0),
	}}
	if !d.KeepAliveConfig.Enable {
		d.KeepAlive = -1
	}
	if milliseconds := o.number("tcp_user_timeout", 0); milliseconds > 0 {
		o.err = errors.Join(o.err, setUserTimeout(d, milliseconds))
	}
	return d
}

func (o *optionReader) number(name string, otherwise int) int {
	value, source := o.take(name)
	if value == "" {
		return otherwise
	}
	n, err := strconv.ParseUint(value, 10, 31)
	if err != nil {
		o.refuse(source, "must be a whole number, 0 or more")
	}
	return int(n)
}
