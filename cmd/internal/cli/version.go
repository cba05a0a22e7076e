package cli

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"
)

const module = "github.com/tickhold/tickhold"

// These are set by scripts/release, and otherwise taken from what Go has noted in the program.
var version, releasedCommit string

// DescribeBuild returns Tickhold's version and commit, also in a game's own binary.
func DescribeBuild() string {
	stamped, commit := "(devel)", releasedCommit
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, m := range append(info.Deps, &info.Main) {
			if m.Path == module {
				stamped = cmp.Or(m.Version, stamped)
			}
		}
		for _, setting := range info.Settings {
			if setting.Key == "vcs.revision" && info.Main.Path == module && commit == "" {
				commit = setting.Value[:min(len(setting.Value), 12)]
			}
		}
	}
	if parts := strings.Split(stamped, "-"); commit == "" && len(parts) == 3 { // a pseudo-version, from go install
		commit = parts[2]
	}
	return fmt.Sprintf("%s, commit %s, %s, %s/%s",
		cmp.Or(version, stamped), cmp.Or(commit, "unknown"), runtime.Version(), runtime.GOOS, runtime.GOARCH)
}
