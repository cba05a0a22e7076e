// Package runfile reads and writes run.json, through which a running server
// tells other programs on its machine how to reach it.
package runfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/tickhold/tickhold/net/admin"
	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/net/server"
)

const name = "run.json"

// Run is the content of run.json.
type Run struct {
	Listen     string `json:"listen"`
	HTTP       string `json:"http"`
	Admin      string `json:"admin"`
	AdminToken string `json:"admin_token"`
	BotKey     string `json:"bot_key"`
	// TLS lists the listeners that have it, and Certificate is the SHA-256 of what they show.
	TLS         []string `json:"tls,omitempty"`
	Certificate string   `json:"certificate,omitempty"`
	// ConfigFiles has the absolute paths of those that the server read at its start, or at its last reload.
	ConfigFiles []string `json:"config_files,omitempty"`
}

// The names of the listeners.
const (
	Game  = "game"
	HTTP  = "http"
	Admin = "admin"
)

// secured returns a listener's address after the scheme that it has with TLS or without.
func (r Run) secured(listener, plain, secure, address string) string {
	if slices.Contains(r.TLS, listener) {
		return secure + address
	}
	return plain + address
}

// GameEndpoint returns how to reach the game, with a WebSocket or without.
func (r Run) GameEndpoint(websocket bool) client.Endpoint {
	address := r.secured(Game, "", "tls://", r.Listen)
	if websocket {
		address = r.secured(Game, "ws://", "wss://", r.Listen)
	}
	return client.Endpoint{Address: address, TLS: server.Pinned(r.Certificate)}
}

// PageURL returns the address of the game's page.
func (r Run) PageURL() string { return r.secured(HTTP, "http://", "https://", r.HTTP) }

// SocketURL returns the address of the page's WebSocket.
func (r Run) SocketURL() string { return r.secured(HTTP, "ws://", "wss://", r.HTTP) + "/ws" }

// AdminClient returns a client of the admin API.
func (r Run) AdminClient() admin.Client {
	return admin.Client{
		Address: r.secured(Admin, "", "https://", r.Admin), Token: r.AdminToken,
		TLS: server.Pinned(r.Certificate),
	}
}

// Write puts run.json in a data folder.
func Write(dir string, run Run) error {
	data, err := json.MarshalIndent(run, "", "  ")
	if err != nil {
		return err
	}
	return WritePrivate(filepath.Join(dir, name), append(data, '\n'))
}

// WritePrivate writes a file that only its owner can read, and that appears whole.
func WritePrivate(path string, data []byte) error {
	file, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*")
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	err = errors.Join(err, file.Sync(), file.Close())
	if err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	return nil
}

// Remove takes run.json out of a data folder, if it is there.
func Remove(dir string) error {
	if err := os.Remove(filepath.Join(dir, name)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Read returns the run.json of a data folder.
func Read(dir string) (run Run, err error) {
	path := filepath.Join(dir, name)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		advice := "start worldserver, or name its folder with --data"
		if _, err := os.Stat(filepath.Join(dir, "data", name)); err == nil {
			advice = fmt.Sprintf("did you mean --data %s?", filepath.Join(dir, "data"))
		}
		return run, fmt.Errorf("no server is running on the data folder %s, which has no %s; %s", dir, name, advice)
	} else if err != nil {
		return run, err
	}
	if err := json.Unmarshal(data, &run); err != nil {
		return run, fmt.Errorf("%s: %w", path, err)
	}
	return run, nil
}
