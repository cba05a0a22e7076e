package cluster

import (
	"maps"
	"slices"
	"time"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/saved"
)

// A watch lasts for watchLife. Each renewPause, those that the node's characters still need are renewed.
const (
	watchLife  = 15 * time.Second
	renewPause = 10 * time.Second
)

// watchList is the names that this node wants to hear of. It gives the social service those that are online
// elsewhere, so whispers and the lists of members need not know of nodes.
type watchList struct {
	shared
	links *links
	homes *homes
	own   *ownList

	byKey map[string]*watch
	// remote has the newest entry of each character that is watched and online, and not on this node.
	remote  map[world.CharacterID]Entry
	renewAt world.Time
	// answeredKeys has the names that homes have spoken of in this step.
	answeredKeys []string
}

type watch struct {
	// vitalsUntil is 0 unless the name is of a party here, which sees its health and position.
	until, vitalsUntil world.Time
	answers            []listing // by homes, with the zero entry if the name is not online
	shown              world.CharacterID
}

// add watches a name for at least so long, and returns its key.
func (wl *watchList) add(name string, vitals bool, life time.Duration) string {
	key := saved.NameKey(name)
	w, until := wl.byKey[key], wl.local.Now().Add(life)
	if w == nil || vitals && w.vitalsUntil == 0 {
		wl.links.watch(wl.homes.of(key), key, true)
	}
	if w == nil {
		w = new(watch)
		wl.byKey[key] = w
	}
	w.until = max(w.until, until)
	if vitals {
		w.vitalsUntil = until
	}
	return key
}

// renew keeps the watches that are needed, and ends those that have run out.
func (wl *watchList) renew() {
	now := wl.local.Now()
	wl.renewAt = now.Add(renewPause)
	if !wl.nodes.Alone() {
		wl.local.Interests(func(name string, vitals bool) { wl.add(name, vitals, watchLife) })
	}
	var ended []string
	for key, w := range wl.byKey {
		if now >= w.until {
			ended = append(ended, key)
		} else if w.vitalsUntil != 0 && now >= w.vitalsUntil {
			w.vitalsUntil = 0
			wl.links.watch(wl.homes.of(key), key, false)
		}
	}
	slices.Sort(ended)
	for _, key := range ended {
		wl.show(wl.byKey[key], Entry{})
		delete(wl.byKey, key)
		wl.links.watch(wl.homes.of(key), key, false)
	}
}

// answered takes what a home says of a name.
func (wl *watchList) answered(home shard.NodeID, key string, e Entry) {
	w := wl.byKey[key]
	if w == nil || !slices.Contains(wl.homes.of(key), home) {
		return
	}
	w.answers = slices.DeleteFunc(w.answers, func(l listing) bool { return l.by == home })
	w.answers, wl.answeredKeys = append(w.answers, listing{home, e}), append(wl.answeredKeys, key)
	wl.own.seenElsewhere(e)
	wl.refresh(key)
}

// review drops the answers of nodes that are no longer the homes of their names, and those about nodes that are gone.
func (wl *watchList) review() {
	for _, key := range slices.Sorted(maps.Keys(wl.byKey)) {
		w, homes := wl.byKey[key], wl.homes.of(key)
		w.answers = slices.DeleteFunc(w.answers, func(l listing) bool {
			return !slices.Contains(homes, l.by) || l.ID != 0 && wl.links.to(l.Node) == nil
		})
		wl.refresh(key)
	}
}

// knows reports whether nothing is to be gained by waiting for news of a name.
func (wl *watchList) knows(key string) bool {
	w := wl.byKey[key]
	if w == nil || w.shown != 0 || wl.own.byKey[key] != 0 {
		return true
	}
	homes := wl.homes.of(key)
	if len(homes) > 1 && wl.local.Now() < wl.homes.changedAt.Add(relistTime) {
		return false
	}
	return !slices.ContainsFunc(homes, func(home shard.NodeID) bool {
		return wl.nodes.inTouch(home) && !slices.ContainsFunc(w.answers, func(l listing) bool { return l.by == home })
	})
}

// refresh shows the newest entry of a name. A character whose node is out of touch stays as it was last seen.
func (wl *watchList) refresh(key string) {
	w := wl.byKey[key]
	if w == nil {
		return
	}
	newest := wl.own.sent[wl.own.byKey[key]].Entry
	for _, answer := range w.answers {
		if answer.newerThan(newest) {
			newest = answer.Entry
		}
	}
	if newest.ID < wl.own.byKey[key] { // It was deleted, and a character here has taken its name.
		newest = Entry{}
	}
	was := wl.remote[w.shown]
	if newest.ID != 0 || was.Sent || wl.nodes.peer(was.Node) == nil || wl.nodes.inTouch(was.Node) {
		wl.show(w, newest)
	}
}

// show gives the social service an entry, or with the zero one has the watch's character go offline.
func (wl *watchList) show(w *watch, e Entry) {
	if _, online := wl.remote[w.shown]; online && w.shown != e.ID {
		delete(wl.remote, w.shown)
		wl.social.Leave(w.shown)
		wl.local.RemoteOnline(w.shown, false)
		wl.local.RemoteMoved(w.shown)
	}
	w.shown = e.ID
	if e.ID == 0 || wl.local.Online(e.ID) {
		return
	}
	was, wasOnline := wl.remote[e.ID]
	wl.remote[e.ID] = e
	wl.social.SetRemote(e.Profile)
	if !wasOnline {
		wl.local.RemoteOnline(e.ID, true)
	}
	if e.Location != was.Location || e.Node != was.Node {
		wl.local.RemoteMoved(e.ID)
	}
}
