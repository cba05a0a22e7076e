package loader

import (
	"time"

	"github.com/tickhold/tickhold/world/content"
)

var (
	defaultMail   = content.Mail{Expires: 30 * 24 * time.Hour, Letters: 100}
	defaultMarket = content.Market{Expires: 48 * time.Hour, Listings: 20}
)

func (r kindReader) readMailAndMarket() {
	w := r.world
	w.Mail, w.Market = r.manifest.Mail, r.manifest.Market
	r.checkHosts("mail", &w.Mail.Hosts)
	r.checkHosts("market", &w.Market.Hosts)
	if w.Market.Exist() && !w.Mail.Exist() && !r.report.failedIn(manifestFile) {
		r.report.add(Error, r.manifest.at("market"),
			"the market returns unsold goods by mail, so the world needs a table [mail] too")
	}
}

func (r kindReader) checkHosts(table string, hosts *content.Hosts) {
	switch {
	case !r.manifest.document.Has([]string{table}):
	case !hosts.Exist() && !r.report.failedIn(manifestFile):
		r.report.add(Error, r.manifest.at(table),
			"[%s] opens nowhere; give it npcs or objects, or set everywhere = true", table)
	case hosts.Everywhere && len(hosts.NPCs)+len(hosts.Objects) > 0:
		r.report.add(Error, r.manifest.at(table, "everywhere"),
			"[%s] is open everywhere, so it takes no npcs or objects", table)
	}
	r.links = append(r.links, func() {
		for i := range hosts.NPCs {
			r.names.checkReference("npc", &hosts.NPCs[i], r.manifest.at(table, "npcs"))
		}
		for i := range hosts.Objects {
			r.names.checkReference("object", &hosts.Objects[i], r.manifest.at(table, "objects"))
		}
	})
}
