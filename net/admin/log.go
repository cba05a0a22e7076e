package admin

import (
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/tickhold/tickhold/shard/store"
	"github.com/tickhold/tickhold/world/content"
)

// maxLogEntries is the most of the staff's log that one request reads.
const maxLogEntries = 10_000

// logEntry is a row of the staff's log, with a sentence that says what it was.
type logEntry struct {
	store.StaffAction
	Text string `json:"text"`
}

// matches reports whether an entry has every word, each given as its [content.Key].
func (e logEntry) matches(words []string) bool {
	text := content.Key(strings.Join([]string{e.Actor, e.Via, e.Text, e.Request}, " "))
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
}

// readStaffLog answers with the latest entries that match the filter, the oldest of them first.
func (a *router) readStaffLog(r *http.Request, _ nothing) ([]logEntry, error) {
	count, text := 50, r.URL.Query().Get("count")
	if text != "" {
		count, _ = strconv.Atoi(text)
	}
	if count < 1 || count > maxLogEntries {
		return nil, refuse(http.StatusBadRequest, "the count must be from 1 to %d, not %q", maxLogEntries, text)
	}
	words, searched := strings.Fields(content.Key(r.URL.Query().Get("filter"))), count
	if len(words) > 0 {
		searched = maxLogEntries
	}
	actions, err := a.StaffLog.Latest(r.Context(), searched)
	entries := []logEntry{}
	for i := len(actions) - 1; i >= 0 && len(entries) < count; i-- {
		if e := (logEntry{actions[i], sentence(actions[i])}); e.matches(words) {
			entries = append(entries, e)
		}
	}
	slices.Reverse(entries)
	return entries, err
}
