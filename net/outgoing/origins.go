package outgoing

import (
	"cmp"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

var defaultPorts = map[string]string{"http": "80", "https": "443"}

// originOf returns the scheme, the host and the port of a URL, in the one form that is compared.
func originOf(u *url.URL) string {
	host := strings.Map(lowerASCII, u.Hostname())
	return u.Scheme + "://" + net.JoinHostPort(host, cmp.Or(u.Port(), defaultPorts[u.Scheme]))
}

// lowerASCII leaves other letters alone. The lower case of U+0130 is a plain i, but a name with it is another domain.
func lowerASCII(r rune) rune {
	if r > unicode.MaxASCII {
		return r
	}
	return unicode.ToLower(r)
}

// CheckOrigin returns what is wrong with an entry of [Settings.Origins], or nil.
func CheckOrigin(text string) error {
	u, err := url.Parse(text)
	if err == nil {
		port, badPort := strconv.ParseUint(cmp.Or(u.Port(), defaultPorts[u.Scheme]), 10, 16)
		whole := strings.EqualFold(strings.TrimSuffix(text, "/"), u.Scheme+"://"+u.Host)
		named := u.Hostname() != "" && !strings.Contains(u.Host, "*")
		if whole && named && defaultPorts[u.Scheme] != "" && badPort == nil && port != 0 {
			return nil
		}
	}
	return fmt.Errorf(`must hold origins, such as "https://example.com", with no path and no "*", not %q`, text)
}

func (s Settings) allows(u *url.URL) bool {
	return u.User == nil && slices.ContainsFunc(s.Origins, func(text string) bool {
		listed, err := url.Parse(text)
		return err == nil && originOf(listed) == originOf(u)
	})
}
