package app_test

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// needNginx returns the path of nginx, or skips the test.
func needNginx(t *testing.T) string {
	t.Helper()
	other, err := net.Listen("tcp", "127.0.0.2:0")
	if err != nil {
		t.Skip("needs all of 127.0.0.0/8 on loopback, as on Linux")
	}
	_ = other.Close()
	for _, name := range []string{"nginx", "/usr/sbin/nginx"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	t.Skip("needs nginx")
	return ""
}

const nginxConfig = `
daemon off; pid nginx.pid; error_log stderr;
events {}
http {
	access_log off; proxy_max_temp_file_size 0;
	client_body_temp_path t; proxy_temp_path t; fastcgi_temp_path t; uwsgi_temp_path t; scgi_temp_path t;
	server {
		listen %s;
		location / { proxy_pass http://%[2]s; %[3]s }
		location /ws {
			proxy_pass http://%[2]s;
			proxy_http_version 1.1;
			proxy_set_header Upgrade $http_upgrade;
			proxy_set_header Connection "upgrade";
			%[3]s
		}
	}
}`

// startNginx puts nginx before an address, with some more directives, and returns where it listens.
// It cannot listen on port 0, so it inherits a socket as it would in an upgrade.
func startNginx(t *testing.T, program, upstream, directives string) string {
	t.Helper()
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	must(t, err)
	defer listener.Close()
	socket, err := listener.File()
	must(t, err)
	defer socket.Close()
	dir := t.TempDir()
	config := filepath.Join(dir, "nginx.conf")
	must(t, os.WriteFile(config, fmt.Appendf(nil, nginxConfig, listener.Addr(), upstream, directives), 0o600))
	var log strings.Builder
	nginx := exec.Command(program, "-p", dir, "-c", config, "-e", "stderr")
	nginx.Env, nginx.ExtraFiles, nginx.Stderr = []string{"NGINX=3;"}, []*os.File{socket}, &log
	must(t, nginx.Start())
	t.Cleanup(func() {
		_ = nginx.Process.Signal(syscall.SIGTERM)
		err := nginx.Wait()
		if t.Failed() {
			t.Logf("nginx ended with %v, and said:\n%s", err, &log)
		}
	})
	return listener.Addr().String()
}
