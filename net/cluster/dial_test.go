package cluster

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/jwt/v2"
	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nkeys"
	"go.uber.org/zap"
)

func file(t *testing.T, data []byte) string {
	path := filepath.Join(t.TempDir(), "file")
	must(0, os.WriteFile(path, data, 0o600))
	return path
}

// newCertificate returns the files of a certificate for loopback, which is its own authority, and of its key.
func newCertificate(t *testing.T) (certificate, key string) {
	private := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
	return file(t, pem.EncodeToMemory(&pem.Block{
			Type:  "CERTIFICATE",
			Bytes: must(x509.CreateCertificate(rand.Reader, template, template, private.Public(), private)),
		})),
		file(t, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(private))}))
}

// newAccountServer returns the options of a server with one account, and the .creds file of a user of it.
func newAccountServer(t *testing.T) (*server.Options, string) {
	operator, account, user := must(nkeys.CreateOperator()), must(nkeys.CreateAccount()), must(nkeys.CreateUser())
	accounts := new(server.MemAccResolver)
	must(0, accounts.Store(must(account.PublicKey()),
		must(jwt.NewAccountClaims(must(account.PublicKey())).Encode(operator))))
	creds := must(jwt.FormatUserConfig(must(jwt.NewUserClaims(must(user.PublicKey())).Encode(account)),
		must(user.Seed())))
	return &server.Options{TrustedKeys: []string{must(operator.PublicKey())}, AccountResolver: accounts}, file(t, creds)
}

func TestCredentialsAndTLS(t *testing.T) {
	certificate, key := newCertificate(t)
	otherCertificate, otherKey := newCertificate(t)
	enrolled, creds := newAccountServer(t)
	_, otherCreds := newAccountServer(t)
	secure := must(server.GenTLSConfig(&server.TLSConfigOpts{
		CertFile: certificate, KeyFile: key, CaFile: certificate, Verify: true,
	}))
	byPassword := startNATS(t, &server.Options{Username: "ada", Password: "hush-right"}).Addr().String()
	byToken := startNATS(t, &server.Options{Authorization: "hush-right"}).Addr().String()
	byCreds := startNATS(t, enrolled).Addr().String()
	byTLS := startNATS(t, &server.Options{TLSConfig: secure, TLSVerify: true, TLSTimeout: 60}).Addr().String()
	gone := startNATS(t, &server.Options{})
	down := gone.Addr().String()
	gone.Shutdown()

	const refused = "Authorization Violation"
	for name, c := range map[string]struct {
		address string
		Config
		want string
	}{
		"password":           {byPassword, Config{User: "ada", Password: "hush-right"}, ""},
		"password in a URL":  {"ada:hush-right@" + byPassword, Config{}, ""},
		"no password":        {byPassword, Config{}, refused},
		"wrong password":     {byPassword, Config{User: "ada", Password: "hush-wrong"}, refused},
		"wrong one in a URL": {"ada:hush-wrong@" + byPassword, Config{}, refused},
		"broken URL":         {"ada:hush/wrong@" + byPassword, Config{}, "nats.url must hold URLs"},
		"token":              {byToken, Config{Token: "hush-right"}, ""},
		"wrong token":        {byToken, Config{Token: "hush-wrong"}, refused},
		"creds":              {byCreds, Config{Credentials: creds}, ""},
		"wrong creds":        {byCreds, Config{Credentials: otherCreds}, refused},
		"not creds":          {down, Config{Credentials: file(t, []byte("hush"))}, "is not a user's .creds file"},
		"TLS":                {byTLS, Config{CA: certificate, Certificate: certificate, Key: key}, ""},
		"wrong authority": {
			byTLS, Config{CA: otherCertificate, Certificate: certificate, Key: key}, "unknown authority",
		},
		"wrong certificate": {
			byTLS, Config{CA: certificate, Certificate: otherCertificate, Key: otherKey}, "the TLS files",
		},
		"no certificate": {byTLS, Config{CA: certificate}, "the TLS files"},
		"server without TLS": {
			byToken, Config{Token: "hush-right", CA: certificate}, "secure connection not available",
		},
		"not an authority": {down, Config{CA: key}, "cannot use nats.ca"},
		"wrong key":        {down, Config{Certificate: certificate, Key: otherKey}, "cannot use nats.certificate"},
	} {
		t.Run(name, func(t *testing.T) {
			c.URLs, c.Log = []string{"nats://" + c.address}, zap.NewNop()
			b, err := Connect(c.Config)
			if err == nil {
				defer b.Close()
				if c.want != "" || !b.Connected() {
					t.Errorf("no error, and connected is %t", b.Connected())
				}
			} else if c.want == "" || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "hush") {
				t.Errorf("got %q, want %q", err, c.want)
			}
		})
	}
}
