package app

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tickhold/tickhold/cmd/internal/manualtest"
	"github.com/tickhold/tickhold/cmd/internal/servertest"
	"github.com/tickhold/tickhold/cmd/worldserver/internal/config"
	"github.com/tickhold/tickhold/shard/scenario"
	"github.com/tickhold/tickhold/world/tomlfile"
)

const (
	checkout = "../../../"
	docs     = checkout + "docs/"
)

// found returns, sorted, what the group of a pattern matches in a text.
func found(pattern, text string) (all []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		all = append(all, match[1])
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func TestTheManualHasEachSetting(t *testing.T) {
	defaults := tomlfile.Format(config.Defaults())
	text := "| Key | Default | Range | Meaning |\n|---|---|---|---|\n"
	for table := range reflect.TypeFor[config.Settings]().Fields() {
		_, own, _ := strings.Cut(defaults, "["+table.Tag.Get("toml")+"]\n")
		own, _, _ = strings.Cut(own, "\n[")
		for field := range table.Type.Fields() {
			key, value := strings.TrimSuffix(field.Tag.Get("toml"), ",omitempty"), ""
			for _, set := range found(`(?m)^`+key+` = (.*)$`, own) {
				value = "`" + set + "`"
			}
			bounds := strings.Replace(field.Tag.Get("range"), ",", " to ", 1)
			text += manualtest.Row("`"+table.Tag.Get("toml")+"."+key+"`", value, bounds, field.Tag.Get("doc"))
		}
	}
	manualtest.Section(t, docs+"reference.md", "Settings", text)
}

func TestTheManualHasEachCommandAndRoute(t *testing.T) {
	manualtest.Section(t, docs+"reference.md", "Commands", manualtest.Commands(command(gameCode{})))
	page := manualtest.Read(t, docs+"operating.md")
	for _, cmd := range adminCommand().Commands() {
		if !regexp.MustCompile("`(worldserver admin )?" + cmd.Name() + "[ `]").MatchString(page) {
			t.Errorf("the command %s is missing", cmd.Name())
		}
	}
	var routes []string
	sources, _ := filepath.Glob(checkout + "net/admin/*.go")
	for _, file := range sources {
		routes = append(routes, found(`[rR]oute\(\w+, "[A-Z]+ /api([^"]+)"`, manualtest.Read(t, file))...)
	}
	if len(routes) == 0 {
		t.Error("found no route in net/admin")
	}
	for _, route := range routes {
		pattern := regexp.MustCompile(`\{\w+\}`).ReplaceAllString(route, "[A-Z]+")
		if !regexp.MustCompile("[ `]" + pattern + "[?`]").MatchString(page) {
			t.Errorf("the route %s is missing", route)
		}
	}
}

func TestTheManualHasEachStep(t *testing.T) {
	text := "`WHO` is the name of a character that has joined. `worldserver test --steps` prints this list too.\n"
	for _, section := range scenario.Reference() {
		text += "\n### " + section.Title + "\n\n| Write | Meaning |\n|---|---|\n"
		for _, entry := range section.Entries {
			text += manualtest.Row("`"+entry.Usage+"`", entry.Doc)
		}
	}
	manualtest.Section(t, docs+"testing.md", "Steps", text)
}

func TestTheManualHasEachMetric(t *testing.T) {
	s := servertest.Start(t, t.TempDir())
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, "http://"+s.Admin+"/metrics", nil)
	request.Header.Set("Authorization", "Bearer "+s.AdminToken)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	served, _ := io.ReadAll(response.Body)
	served = append(served, "# TYPE tickhold_rescues_total counter"...) // which has no series before the first rescue

	_, section, _ := strings.Cut(manualtest.Read(t, docs+"operating.md"), "## Metrics")
	listed := found("`([a-z0-9_]+)[`{]", strings.Join(found("(?m)^\\| (`[^|]+)\\|", section), " "))
	if diff := cmp.Diff(found(`# TYPE tickhold_(\w+)`, string(served)), listed); diff != "" {
		t.Errorf("(-served +listed):\n%s", diff)
	}
}

func TestAllThatTheManualNamesExists(t *testing.T) {
	pages, _ := filepath.Glob(docs + "*.md")
	keys, targets := config.Keys(), found(`(?m)^([a-z-]+):`, manualtest.Read(t, checkout+"Makefile"))
	tables := strings.Join(found(`(\w+)\.\w+`, strings.Join(keys, " ")), "|")
	for _, page := range append(pages, checkout+"README.md") {
		text := manualtest.Read(t, page)
		for _, key := range found("[` ]((?:"+tables+`)\.[a-z_]+)(?:[`+"`"+`=]| =)`, text) {
			if !slices.Contains(keys, key) && !strings.HasSuffix(key, ".go") {
				t.Errorf("%s: there is no setting %s", page, key)
			}
		}
		for _, target := range found("(?m)(?:^|`)make ([a-z-]+)", text) {
			if !slices.Contains(targets, target) {
				t.Errorf("%s: there is no target %s", page, target)
			}
		}
		for _, link := range found(`\]\(([^):]+)\)`, text) {
			if file, anchor, _ := strings.Cut(link, "#"); !leadsTo(t, page, file, anchor) {
				t.Errorf("%s: the link %s is broken", page, link)
			}
		}
		// The walks through the code give a function, and then its file.
		functionLink := regexp.MustCompile("\\[`(?:\\w+\\.)?(\\w+)`\\]\\(([^)]+\\.go)\\)")
		for _, match := range functionLink.FindAllStringSubmatch(text, -1) {
			source := manualtest.Read(t, filepath.Join(filepath.Dir(page), match[2]))
			if !regexp.MustCompile(`(?m)^func (\(.*?\) )?` + match[1] + `\(`).MatchString(source) {
				t.Errorf("%s: %s has no function %s", page, match[2], match[1])
			}
		}
	}
}

func TestTheManualsIndexListsEachPage(t *testing.T) {
	index := manualtest.Read(t, docs+"README.md")
	pages, _ := filepath.Glob(docs + "*.md")
	for _, page := range pages {
		if name := filepath.Base(page); name != "README.md" && !strings.Contains(index, "]("+name+") |") {
			t.Errorf("docs/README.md does not list %s", name)
		}
	}
}

func leadsTo(t *testing.T, page, file, anchor string) bool {
	if file != "" {
		page = filepath.Join(filepath.Dir(page), file)
	}
	if _, err := os.Stat(page); err != nil || anchor == "" {
		return err == nil
	}
	return slices.ContainsFunc(found(`(?m)^#+ (.*)$`, manualtest.Read(t, page)), func(heading string) bool {
		plain := regexp.MustCompile(`[^a-z0-9 -]`).ReplaceAllString(strings.ToLower(heading), "")
		return strings.ReplaceAll(plain, " ", "-") == anchor
	})
}
