package loader

import "github.com/tickhold/tickhold/world/content/webpage"

// readPage keeps the page's files out of the world's digest, so that a change of them reloads no shard.
func (r *fileReader) readPage() {
	at := func(key ...string) webpage.Place {
		return webpage.Place{File: manifestFile, Line: r.manifest.at(append([]string{"page"}, key...)...).line}
	}
	page, problems := webpage.Read(r.fs.Exact, r.manifest.Page, at)
	for _, p := range problems {
		severity := Warning
		if p.Fatal {
			severity = Error
		}
		r.report.add(severity, source{p.File, p.Line}, "%s", p.Message)
	}
	r.world.Page = page
}
