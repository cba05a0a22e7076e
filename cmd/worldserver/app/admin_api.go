package app

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/tickhold/tickhold/cmd/internal/cli"
	"github.com/tickhold/tickhold/net/admin"
	"github.com/tickhold/tickhold/world/content"
)

// addAPICommands adds the admin commands for those who connect other programs to the realm.
func addAPICommands(root *cobra.Command) {
	create := add(root, "create-token NAME SCOPE...", "Make a token for a part of the admin API, and print it",
		func(w *words) call {
			return call{http.MethodPost, "tokens", admin.TokenRequest{Name: w.args[0], Scopes: w.args[1:]}}
		}, func(w io.Writer, t admin.Token) { fmt.Fprintln(w, t.Token) })
	create.Long = create.Short + ". It cannot be shown again.\n\nThe scopes are " + strings.Join(admin.Scopes(), ", ") +
		", and game:ROUTE for one of the game's routes."
	add(root, "tokens", "List the named tokens", func(*words) call { return call{http.MethodGet, "tokens", nil} },
		printTokens)
	add(root, "revoke-token NAME", "Revoke a named token at once, on every node",
		func(w *words) call { return w.post("tokens", "revoke", nil) },
		func(w io.Writer, t admin.Token) { fmt.Fprintf(w, "Revoked the token %s.\n", t.Name) })
	add(root, "openapi", "Print the description of the admin API in OpenAPI",
		func(*words) call { return call{http.MethodGet, "openapi.json", nil} }, printJSON)

	var character string
	add(root, "call ROUTE [JSON]", "Call an admin route that the game's scripts define", func(w *words) call {
		c := call{method: http.MethodPost, path: "game/" + url.PathEscape(w.args[0])}
		if character != "" {
			c.path = "characters/" + url.PathEscape(character) + "/" + c.path
		}
		if body := w.rest(1); json.Valid([]byte(body)) {
			c.body = json.RawMessage(body)
		} else if body != "" {
			w.err = errors.New(`the body must be JSON, such as '{"count": 2}'`)
		}
		return c
	}, printJSON).Flags().StringVar(&character, "character", "", "run it for the character `NAME`, online or not")
}

func printJSON(w io.Writer, answer json.RawMessage) { _ = cli.WriteJSON(w, answer) }

func printTokens(w io.Writer, tokens []admin.Token) {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "NAME\tMADE\tSCOPES")
	for _, t := range tokens {
		fmt.Fprintf(table, "%s\t%s\t%s\n", t.Name, t.Made.Format(time.RFC3339),
			content.Printable(strings.Join(t.Scopes, " ")))
	}
	_ = table.Flush()
}
