package luagame

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/tickhold/tickhold/world/game"
	"github.com/tickhold/tickhold/world/internal/script"
)

var outsideFunctions = map[string]function{"http_request": httpRequest, "url_escape": urlEscape}

func httpRequest(c call) results {
	var t struct {
		URL     string            `json:"url"`
		Method  string            `json:"method"`
		Headers map[string]string `json:"headers"`
		Body    string            `json:"body"`
		JSON    json.RawMessage   `json:"json"`
	}
	c.table(1, &t, `{ url = "https://example.com/path", headers = { Name = "text" }, json = data }`)
	request := game.HTTPRequest{URL: t.URL, Method: t.Method, Headers: t.Headers, Body: t.Body}
	if t.JSON != nil {
		request.JSON = script.JSON(t.JSON)
	}
	return c.act(c.tx.HTTPRequest(request, c.reply(2)))
}

// urlEscape writes a space as %20, which a path takes as well as a query does.
func urlEscape(c call) results {
	text := c.args.Printed(1)
	if !c.args.IsText(1) && !c.args.IsNumber(1) || len(text) > game.MaxData {
		c.args.Fail("argument 1 must be a number, or text of at most %d bytes", game.MaxData)
	}
	c.args.Charge(len(text))
	const unreserved = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._~"
	var escaped []byte
	for _, b := range []byte(text) {
		if strings.IndexByte(unreserved, b) >= 0 {
			escaped = append(escaped, b)
		} else {
			escaped = fmt.Appendf(escaped, "%%%02X", b)
		}
	}
	return results{string(escaped)}
}
