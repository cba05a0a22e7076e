package app

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"

	"github.com/spf13/cobra"

	"github.com/tickhold/tickhold/cmd/internal/cli"
	"github.com/tickhold/tickhold/net/admin"
)

// addAccountDataCommands adds the admin commands that do for a player what it can do for itself.
func addAccountDataCommands(root *cobra.Command) {
	add(root, "log-out ACCOUNT", "Log an account out everywhere, and revoke its login keys", func(w *words) call {
		return w.post("accounts", "log-out", nil)
	}, printAccount("It is logged out everywhere."))
	add(root, "export-account ACCOUNT", "Print an account's data as JSON", func(w *words) call {
		return call{http.MethodGet, "accounts/" + url.PathEscape(w.args[0]) + "/export", nil}
	}, func(w io.Writer, export json.RawMessage) { _ = cli.WriteJSON(w, export) })
	var confirmed bool
	add(root, "delete-account ACCOUNT", "Permanently delete an account and its characters", func(w *words) call {
		if !confirmed {
			w.err = errors.New("this cannot be undone; add --yes to confirm")
		}
		return w.post("accounts", "delete", nil)
	}, say(admin.Deleted.String)).Flags().BoolVar(&confirmed, "yes", false, "confirm the deletion")
}
