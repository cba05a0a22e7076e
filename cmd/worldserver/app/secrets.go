package app

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base32"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/tickhold/tickhold/cmd/internal/runfile"
)

func (s *server) loadSecrets() (err error) {
	s.run.AdminToken, err = s.secret(s.Server.AdminToken, "admin_token")
	if err == nil {
		s.run.BotKey, err = s.secret(s.Bots.Key, "bot_key")
	}
	return err
}

// secret returns a secret that is configured, or else the one in a file of the
// data folder, which is made once so that it outlasts a restart. On PostgreSQL
// that file only shows the realm's, which every node has.
func (s *server) secret(configured, file string) (string, error) {
	if configured != "" {
		return configured, nil
	}
	path := filepath.Join(s.Server.Data, file)
	if shared := s.realmSecret(file); shared != "" {
		return shared, runfile.WritePrivate(path, []byte(shared+"\n"))
	}
	data, err := os.ReadFile(path)
	if kept := strings.TrimSpace(string(data)); kept != "" || err != nil && !errors.Is(err, fs.ErrNotExist) {
		return kept, err
	}
	made := rand.Text()
	return made, runfile.WritePrivate(path, []byte(made+"\n"))
}

// realmSecret returns the secret for one purpose that all nodes share, or "" on SQLite.
func (s *server) realmSecret(purpose string) string {
	if s.Database.URL == "" {
		return ""
	}
	mac := hmac.New(sha256.New, []byte(s.db.Secret))
	mac.Write([]byte(purpose))
	return base32.StdEncoding.EncodeToString(mac.Sum(nil)[:20])
}
