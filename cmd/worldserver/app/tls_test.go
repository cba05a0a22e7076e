package app_test

import (
	"bytes"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"testing/fstest"

	proxyproto "github.com/pires/go-proxyproto"

	"github.com/tickhold/tickhold/cmd/internal/runfile"
	"github.com/tickhold/tickhold/cmd/internal/servertest"
	"github.com/tickhold/tickhold/net/client"
)

func TestAReloadRenewsTheCertificate(t *testing.T) {
	data := t.TempDir()
	s := servertest.Start(t, data, servertest.WriteCertificate(t, data)...)
	ada, err := s.GameEndpoint(false).Dial(t.Context(), new(client.Maps))
	must(t, err)
	defer ada.Close()

	must(t, os.WriteFile(filepath.Join(data, "cert.pem"), []byte("half a file"), 0o600))
	contains(t, servertest.Run(t, "", "admin", "--data", data, "reload").Err,
		"cannot use the certificate", "nothing was changed")
	servertest.WriteCertificate(t, data)
	if got := servertest.Run(t, "", "admin", "--data", data, "reload"); got.Status != 0 {
		t.Fatalf("%+v", got)
	}
	renewed, err := runfile.Read(data)
	must(t, err)
	bo, err := renewed.GameEndpoint(true).Dial(t.Context(), new(client.Maps))
	must(t, err)
	defer bo.Close()
	if _, err := s.AdminClient().Status(t.Context()); err == nil ||
		!strings.Contains(err.Error(), "certificate is "+renewed.Certificate) {
		t.Errorf("with the old certificate pinned: %v", err)
	}
	must(t, ada.Request(t.Context(), client.Guest("")))
	if ended := s.Signal(syscall.SIGTERM); ended.Status != 0 || !strings.Contains(ended.Out, "https://"+s.HTTP) {
		t.Errorf("%+v", ended)
	}
}

func TestOnlyAListedProxyNamesItsClient(t *testing.T) {
	send := func(address string, version byte, client string, then string) {
		socket, err := net.Dial("tcp", address)
		must(t, err)
		defer socket.Close()
		var header bytes.Buffer
		if version > 0 {
			from := &net.TCPAddr{IP: net.ParseIP(client), Port: 5}
			_, err = proxyproto.HeaderProxyFromAddrs(version, from, socket.RemoteAddr()).WriteTo(&header)
			must(t, err)
		}
		for _, b := range append(header.Bytes(), then...) {
			_, _ = socket.Write([]byte{b})
		}
		_ = socket.(*net.TCPConn).CloseWrite()
		_, _ = io.ReadAll(socket)
	}
	const oversized = "\xff\xff\x7f"
	s := servertest.Start(t, t.TempDir(), "--set", "proxy.from=10.0.0.0/8, 127.0.0.1")
	send(s.Listen, 1, "192.0.2.1", oversized)
	send(s.Listen, 2, "192.0.2.2", oversized)
	send(s.HTTP, 2, "192.0.2.3", "GET /ws HTTP/1.1\r\nHost: a\r\n\r\n")
	send(s.Listen, 0, "", "this is no header at all")
	contains(t, s.Signal(syscall.SIGTERM).Err,
		"192.0.2.1:5", "192.0.2.2:5", "192.0.2.3:5", "sent no valid PROXY header")

	s = servertest.Start(t, t.TempDir(), "--set", "proxy.from=10.0.0.0/8")
	send(s.Listen, 2, "192.0.2.4", strings.Repeat("\xff", 20))
	if log := s.Signal(syscall.SIGTERM).Err; strings.Contains(log, "192.0.2.4") || !strings.Contains(log, "garbled") {
		t.Errorf("an unlisted proxy:\n%s", log)
	}
}

func TestThePublicListenerServesOnlyTheGameAndItsImages(t *testing.T) {
	tileset := func(first, image string) string {
		return `<tileset firstgid="` + first + `" tilewidth="8" tileheight="8" columns="2" margin="1" spacing="2">` +
			`<image source="` + image + `"/></tileset>`
	}
	s := servertest.Start(t, t.TempDir(), "--world", servertest.Folder(t, fstest.MapFS{
		"world.toml": {Data: []byte(`start = { map = "a", x = 0, y = 0 }`)},
		"tiles.png":  {Data: []byte("the tiles")}, "secret.png": {Data: []byte("a secret")},
		"maps/a.tmx": {Data: []byte(`<map width="3" height="1" tilewidth="8" tileheight="8">` +
			tileset("1", `..\tiles.png`) + tileset("10", "../world.toml") + tileset("20", "../secret.png") +
			`<layer><data encoding="csv">2147483652,10,0</data></layer>` +
			`<layer visible="0"><data encoding="csv">20,20,20</data></layer></map>`)},
	}))
	_, picture := get(t, "http://"+s.HTTP+"/art?map=A", "")
	const sprites = `"sprites":[[{"image":0,"part":[11,11,8,8],"matrix":[-1,0,0,1,8,0]}]]`
	contains(t, picture, `"images":[{"transparent":""}]`, sprites)
	if _, image := get(t, "http://"+s.HTTP+"/art?map=a&image=0", ""); image != "the tiles" {
		t.Errorf("the image is %q", image)
	}
	for _, path := range []string{
		"/art?map=a&image=1", "/art?map=a&image=-1", "/art?map=../world.toml",
		"/art?map=a&chunk=1,0", "/art?map=a&chunk=0,-1", "/art?map=a&chunk=0", "/art?map=a&chunk=0,9223372036854775807",
		"/secret.png", "/world.toml", "/api/status", "/metrics", "/dist/",
	} {
		if status, _ := get(t, "http://"+s.HTTP+path, s.AdminToken); status != http.StatusNotFound {
			t.Errorf("%s got %d", path, status)
		}
	}
}

func TestTheAdminAPIRefusesAnotherOrigin(t *testing.T) {
	s := servertest.Start(t, t.TempDir())
	for _, method := range []string{http.MethodPost, http.MethodOptions} {
		request, err := http.NewRequestWithContext(t.Context(), method, "http://"+s.Admin+"/api/reload", nil)
		must(t, err)
		request.Header = http.Header{"Authorization": {"Bearer " + s.AdminToken}, "Origin": {"http://" + s.HTTP}}
		response, err := http.DefaultClient.Do(request)
		must(t, err)
		must(t, response.Body.Close())
		if response.StatusCode < 400 || response.Header.Get("Access-Control-Allow-Origin") != "" {
			t.Errorf("%s got %v", method, response)
		}
		contains(t, response.Header.Get("Content-Security-Policy"), "default-src 'none'", "frame-ancestors 'none'")
	}
	if out := s.Signal(syscall.SIGTERM).Out; strings.Contains(out, s.AdminToken) {
		t.Errorf("the token was printed:\n%s", out)
	}
}
