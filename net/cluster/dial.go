package cluster

import (
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nkeys"
	"go.uber.org/zap"
)

const (
	redialPause = 200 * time.Millisecond
	// socketTimeout bounds a handshake, and a write to a server that has stopped reading.
	socketTimeout = time.Second
	// A server that leaves so many pings unanswered is given up.
	pingPause, lostPings = time.Second, 3
)

// CheckURL returns why text is not the URL of a NATS server, and never repeats it.
func CheckURL(text string) error {
	u, err := url.Parse(text)
	if err != nil || !slices.Contains([]string{"nats", "tls"}, u.Scheme) || u.Hostname() == "" ||
		strings.Trim(u.Path, "/")+u.RawQuery+u.Fragment != "" || strings.Contains(text, ",") {
		return errors.New(`must hold URLs such as "nats://10.0.0.5:4222" or "tls://nats.example.com:4222"`)
	}
	return nil
}

// Redact returns a URL that has passed [CheckURL], without any password or token in it.
func Redact(text string) string {
	u, err := url.Parse(text)
	if err != nil {
		return ""
	}
	return u.Scheme + "://" + u.Host
}

// dial returns the first connection, and a function that makes another like it if NATS is up.
func dial(config Config, d *dialer) (conn *nats.Conn, redial func() (*nats.Conn, error), err error) {
	var shown []string
	for _, text := range config.URLs {
		if err := CheckURL(text); err != nil {
			return nil, nil, fmt.Errorf("nats.url %w", err)
		}
		shown = append(shown, Redact(text))
	}
	options, err := config.access()
	if err != nil {
		return nil, nil, err
	}
	servers, log := strings.Join(config.URLs, ","), config.Log.With(zap.Strings("nats", shown))
	options = append(append(options, reporting(log)...), nats.SetCustomDialer(d),
		nats.Name("tickhold "+config.Name), nats.NoEcho(), nats.NoCallbacksAfterClientClose(),
		nats.MaxReconnects(-1), nats.IgnoreAuthErrorAbort(), nats.ReconnectWait(redialPause),
		nats.ReconnectJitter(redialPause/2, redialPause/2),
		nats.ReconnectBufSize(-1), nats.Timeout(socketTimeout), nats.FlusherTimeout(socketTimeout),
		nats.PingInterval(pingPause), nats.MaxPingsOutstanding(lostPings))
	redial = func() (*nats.Conn, error) { return nats.Connect(servers, options...) }
	conn, err = redial()
	if isOutage(err) {
		log.Warn("cannot reach NATS, and will keep trying", zap.Error(err))
		conn, err = nats.Connect(servers, append(options, nats.RetryOnFailedConnect(true))...)
	}
	if err != nil {
		return nil, nil, fmt.Errorf("cannot use NATS at %s: %w; check the credentials and the TLS files in [nats]",
			strings.Join(shown, ", "), err)
	}
	return conn, redial, nil
}

// dialer dials for the client of NATS, and so knows when the connection in use began.
type dialer struct{ dialled atomic.Pointer[time.Time] }

func (d *dialer) Dial(network, address string) (net.Conn, error) {
	defer func() { d.dialled.Store(new(time.Now())) }()
	return net.DialTimeout(network, address, socketTimeout)
}

// isOutage tells a server that is down from one that refuses.
func isOutage(err error) bool {
	if op, ok := errors.AsType[*net.OpError](err); ok && op.Op == "dial" {
		return true
	}
	return errors.Is(err, nats.ErrNoServers) || errors.Is(err, os.ErrDeadlineExceeded) ||
		errors.Is(err, io.EOF) && !errors.Is(err, nats.ErrTLS)
}

// access returns the options for credentials and TLS. It tries each file now, as NATS may be down.
// They are read again at each reconnection.
func (c Config) access() (options []nats.Option, err error) {
	if c.User != "" {
		options = append(options, nats.UserInfo(c.User, c.Password))
	}
	if c.Token != "" {
		options = append(options, nats.Token(c.Token))
	}
	if c.Credentials != "" {
		text, err := os.ReadFile(c.Credentials)
		if err != nil {
			return nil, fmt.Errorf("cannot read nats.credentials: %w", err)
		}
		if _, err := nkeys.ParseDecoratedUserNKey(text); err != nil {
			return nil, fmt.Errorf("nats.credentials: %s is not a user's .creds file: %w", c.Credentials, err)
		}
		options = append(options, nats.UserCredentials(c.Credentials))
	}
	if c.CA != "" {
		if err := nats.RootCAs(c.CA)(new(nats.Options)); err != nil {
			return nil, fmt.Errorf("cannot use nats.ca: %w", err)
		}
		options = append(options, nats.RootCAs(c.CA))
	}
	if c.Certificate != "" {
		if _, err := tls.LoadX509KeyPair(c.Certificate, c.Key); err != nil {
			return nil, fmt.Errorf("cannot use nats.certificate %s and nats.key %s: %w", c.Certificate, c.Key, err)
		}
		options = append(options, nats.ClientCert(c.Certificate, c.Key))
	}
	return options, nil
}

// reporting logs each change of the connection, and each trouble once.
func reporting(log *zap.Logger) []nats.Option {
	var last atomic.Value
	logError := func(_ *nats.Conn, err error) {
		isNew := err != nil && !isOutage(err) && last.Swap(err.Error()) != err.Error()
		if isNew {
			log.Error("the NATS client reported an error", zap.Error(err))
		}
	}
	connected := func(*nats.Conn) {
		last.Store("")
		log.Info("connected to NATS")
	}
	return []nats.Option{
		nats.ConnectHandler(connected), nats.ReconnectHandler(connected), nats.ReconnectErrHandler(logError),
		nats.ErrorHandler(func(conn *nats.Conn, _ *nats.Subscription, err error) { logError(conn, err) }),
		nats.DisconnectErrHandler(func(_ *nats.Conn, err error) {
			log.Warn("lost NATS, and will keep trying", zap.Error(err))
		}),
	}
}
