package app_test

import (
	"bufio"
	"bytes"
	"crypto/tls"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gobwas/ws"
	"github.com/gobwas/ws/wsutil"
	protobuf "google.golang.org/protobuf/proto"

	"github.com/tickhold/tickhold/cmd/internal/servertest"
	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
)

// dialFrom connects from an address on loopback, until the test ends.
func dialFrom(t *testing.T, from, address string) net.Conn {
	t.Helper()
	socket, err := (&net.Dialer{LocalAddr: &net.TCPAddr{IP: net.ParseIP(from)}}).Dial("tcp", address)
	must(t, err)
	t.Cleanup(func() { _ = socket.Close() })
	must(t, socket.SetDeadline(time.Now().Add(time.Minute)))
	return socket
}

// httpExchange sends a GET with some more header lines, and returns the status and what follows the head.
func httpExchange(t *testing.T, socket net.Conn, path, headers string) (int, *bufio.Reader) {
	t.Helper()
	_, err := fmt.Fprintf(socket, "GET %s HTTP/1.1\r\nHost: %s\r\n%s\r\n", path, socket.RemoteAddr(), headers)
	must(t, err)
	reader := bufio.NewReader(socket)
	response, err := http.ReadResponse(reader, nil)
	must(t, err)
	must(t, response.Body.Close())
	return response.StatusCode, reader
}

const upgradeHeaders = "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n" +
	"Sec-WebSocket-Key: MDEyMzQ1Njc4OWFiY2RlZg==\r\n"

// overWebSocket sends a Hello and a login in a WebSocket. It returns "local" or "remote", by whether the account
// has test commands, or else the reason of a refusal, with the close code if there is one.
func overWebSocket(t *testing.T, socket net.Conn, headers string, login *proto.ClientMessage) string {
	t.Helper()
	status, reader := httpExchange(t, socket, "/ws", upgradeHeaders+headers)
	if status != http.StatusSwitchingProtocols {
		return fmt.Sprint(status)
	}
	frames, err := proto.AppendFrame(client.NewSession(nil, 0).Flush(time.Now()), login)
	must(t, err)
	_ = wsutil.WriteClientBinary(socket, frames) // a refusal may have closed it
	for goodbye := ""; ; {
		header, err := ws.ReadHeader(reader)
		must(t, err)
		payload, err := io.ReadAll(io.LimitReader(reader, header.Length))
		must(t, err)
		if header.OpCode == ws.OpClose {
			code, _ := ws.ParseCloseFrameData(payload)
			return fmt.Sprint(goodbye, " ", code)
		}
		for data := payload; len(data) > 0; {
			body, size, err := proto.SplitFrame(data, proto.MaxServerFrame)
			must(t, err)
			m := new(proto.ServerMessage)
			must(t, protobuf.Unmarshal(body, m))
			data = data[size:]
			switch {
			case m.GetGoodbye() != nil:
				goodbye = m.GetGoodbye().Reason.Label()
			case m.GetRefused() != nil:
				return m.GetRefused().Reason.Label()
			case m.GetAccount().GetTestCommands():
				return "local"
			case m.GetAccount() != nil:
				return "remote"
			}
		}
	}
}

func botOf(s *servertest.Server) *proto.ClientMessage {
	return client.BotLogin(proto.SignBotToken(s.BotKey, "tester", time.Now().Add(time.Hour)))
}

func expectOutcome(t *testing.T, what, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %q, want %q", what, got, want)
	}
}

const oneTooMany = "too_many_connections 1013"

func TestBehindNginxNobodyIsLocalAndEachClientHasItsQuota(t *testing.T) {
	t.Parallel()
	program := needNginx(t)
	const host = "proxy_set_header Host $http_host;"
	for name, directives := range map[string]string{
		"X-Forwarded-For":       "proxy_set_header X-Forwarded-For $proxy_add_x_forwarded_for;",
		"X-Real-IP, after Host": host + "proxy_set_header X-Real-IP $remote_addr;",
		"Forwarded":             host + `proxy_set_header Forwarded "for=$remote_addr";`,
		"no header":             "",
	} {
		for _, listener := range []string{"game", "http"} {
			t.Run(name+" to "+listener, func(t *testing.T) {
				t.Parallel()
				s := servertest.Start(t, t.TempDir(), "--set", "quotas.connections=2", "--set", "residents.count=0")
				upstream := map[string]string{"game": s.Listen, "http": s.HTTP}[listener]
				proxy := startNginx(t, program, upstream, directives)
				guest := func(from, headers string) string {
					return overWebSocket(t, dialFrom(t, from, proxy), headers, client.Guest(""))
				}
				direct := overWebSocket(t, dialFrom(t, "127.0.0.1", upstream), "", botOf(s))
				expectOutcome(t, "a direct bot", direct, "local")
				expectOutcome(t, "the first", guest("127.0.0.1", ""), "remote")
				expectOutcome(t, "the second", guest("127.0.0.1", ""), "remote")
				for _, madeUp := range []string{
					"", "X-Forwarded-For: 192.0.2.1\r\n", "X-Real-IP: 192.0.2.2\r\n", "Forwarded: for=192.0.2.3\r\n",
				} {
					expectOutcome(t, "a third, with "+madeUp, guest("127.0.0.1", madeUp), oneTooMany)
				}
				if directives == "" {
					expectOutcome(t, "another client", guest("127.0.0.2", ""), oneTooMany)
					contains(t, s.Signal(syscall.SIGTERM).Err, "have it set X-Forwarded-For")
					return
				}
				expectOutcome(t, "another client", guest("127.0.0.2", ""), "remote")
				bot := overWebSocket(t, dialFrom(t, "127.0.0.3", proxy), "X-Forwarded-For: 127.0.0.1\r\n", botOf(s))
				expectOutcome(t, "a forwarded bot", bot, "remote")
			})
		}
	}
}

func TestBehindNginxRequestsForThePageAreCountedByClient(t *testing.T) {
	t.Parallel()
	program := needNginx(t)
	s := servertest.Start(t, t.TempDir(), "--set", "quotas.connections=2")
	named := startNginx(t, program, s.HTTP, "proxy_set_header X-Forwarded-For $proxy_add_x_forwarded_for;")
	for _, proxy := range []string{named, startNginx(t, program, s.HTTP, "")} {
		status := http.StatusOK
		for i := 0; i < 250 && status == http.StatusOK; i++ {
			madeUp := fmt.Sprintf("X-Forwarded-For: 192.0.2.%d\r\n", i)
			status, _ = httpExchange(t, dialFrom(t, "127.0.0.2", proxy), "/", madeUp)
		}
		expectOutcome(t, "a flood", fmt.Sprint(status), "429")
	}
	for _, address := range []string{named, s.HTTP} {
		status, _ := httpExchange(t, dialFrom(t, "127.0.0.1", address), "/", "")
		expectOutcome(t, "another client", fmt.Sprint(status), "200")
	}
}

func TestAClientOfAPROXYHeaderIsNeverLocal(t *testing.T) {
	t.Parallel()
	for setting, want := range map[string]string{"auto": "remote", "true": "local"} {
		s := servertest.Start(t, t.TempDir(),
			"--set", "proxy.from=127.0.0.1", "--set", "quotas.accounts=1", "--set", "bots.test_commands="+setting)
		connect := func(address, header, headers string, login *proto.ClientMessage) string {
			socket := dialFrom(t, "127.0.0.1", address)
			_, err := fmt.Fprintf(socket, "PROXY %s\r\n", header)
			must(t, err)
			return overWebSocket(t, socket, headers, login)
		}
		for _, header := range []string{"TCP4 192.0.2.1 127.0.0.1 5 6", "TCP6 ::1 ::1 5 6", "UNKNOWN"} {
			expectOutcome(t, header, connect(s.Listen, header, "", botOf(s)), want)
			expectOutcome(t, header, connect(s.HTTP, header, "", botOf(s)), want)
			expectOutcome(t, header, connect(s.HTTP, header, "", client.Guest("")), "remote")
			again := connect(s.HTTP, header, "X-Forwarded-For: 192.0.2.9\r\n", client.Guest(""))
			expectOutcome(t, header, again, "too_many_attempts")
		}
	}
}

func TestAListedHTTPProxyIsNotHeldToOneAddressesQuota(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, t.TempDir(), "--set", "proxy.from=127.0.0.1", "--set", "proxy.listeners=admin",
		"--set", "quotas.connections=1", "--set", "quotas.trusted=192.0.2.200")
	for i, address := range []string{s.Listen, s.HTTP} {
		var sockets []net.Conn
		for range 8 {
			sockets = append(sockets, dialFrom(t, "127.0.0.1", address))
		}
		for j, socket := range sockets {
			from := fmt.Sprint("192.0.2.", 10*i+j)
			if j > 5 {
				from = "192.0.2.200"
			}
			headers := "X-Forwarded-For: " + from + "\r\n" +
				"X-Forwarded-Host: game.example\r\nOrigin: https://game.example\r\n"
			expectOutcome(t, from, overWebSocket(t, socket, headers, client.Guest("")), "remote")
		}
	}
}

func TestAFullServerRefusesAWebSocketInHTTPAndKeepsNoSocket(t *testing.T) {
	t.Parallel()
	for _, secure := range []bool{false, true} {
		data, flags := t.TempDir(), []string{"--set", "limits.connections=1"}
		if secure {
			flags = append(flags, servertest.WriteCertificate(t, data)...)
		}
		s := servertest.Start(t, data, flags...)
		first, err := s.GameEndpoint(false).Dial(t.Context(), new(client.Maps))
		must(t, err)
		must(t, first.Request(t.Context(), client.Guest("")))
		for _, address := range []string{s.Listen, s.HTTP} {
			dial := func() net.Conn {
				if secure {
					return tls.Client(dialFrom(t, "127.0.0.1", address), s.GameEndpoint(false).TLS)
				}
				return dialFrom(t, "127.0.0.1", address)
			}
			expectOutcome(t, "a WebSocket", overWebSocket(t, dial(), "", client.Guest("")), "server_full 1013")
			status, rest := httpExchange(t, dial(), "/ws", "")
			expectOutcome(t, "a request with no upgrade", fmt.Sprint(status), "503")
			_, err := io.ReadAll(rest) // until the server closes
			must(t, err)
		}
		must(t, first.Close())
	}
}

func TestFailedTLSHandshakesAreSampled(t *testing.T) {
	t.Parallel()
	data := t.TempDir()
	s := servertest.Start(t, data, servertest.WriteCertificate(t, data)...)
	socket := dialFrom(t, "127.0.0.1", s.HTTP)
	_, _ = socket.Write(bytes.Repeat([]byte{0xff}, 5))
	_, _ = io.ReadAll(socket)
	// The log is sampled by message, so that must not have the address in it.
	log := s.Signal(syscall.SIGTERM).Err
	if want := `a TLS handshake failed  {"address": "` + socket.LocalAddr().String(); !strings.Contains(log, want) {
		t.Errorf("the log lacks %s:\n%s", want, log)
	}
}
