// Package compare says whether one run was worse than another.
package compare

import (
	"fmt"
	"math"
	"regexp"
	"strings"

	"github.com/tickhold/tickhold/cmd/worldbot/internal/load"
	"github.com/tickhold/tickhold/cmd/worldbot/internal/reportfile"
)

// Status is what became of one figure.
type Status string

const (
	same   Status = "same"
	better Status = "better"
	chance Status = "within chance"
	// Worse is a change for the worse that is beyond the tolerance.
	Worse Status = "worse"
	// The rest are not compared.
	notJudged Status = "not judged"
	tooFew    Status = "too few to judge"
	onlyNew   Status = "only in the new"
	onlyOld   Status = "only in the old"
)

// Comparison is the result for all figures.
type Comparison struct {
	load.Verdict
	Changes []Change `json:"figures"`
}

// Change is one figure in both reports. A value is nil if it was not measured.
type Change struct {
	Figure string `json:"figure"`
	// Unit is "ms", "%", "a minute" or empty.
	Unit   string   `json:"unit,omitempty"`
	Old    *float64 `json:"old"`
	New    *float64 `json:"new"`
	Status Status   `json:"status"`
}

// Cells returns the old value, the new one and the difference, as text.
func (c Change) Cells() (before, after, difference string) {
	text := func(value *float64) string {
		if value == nil {
			return "-"
		}
		return load.Format(*value, c.Unit)
	}
	switch {
	case c.Old == nil || c.New == nil:
	case c.Unit == "%":
		difference = fmt.Sprintf("%+.1f points", *c.New-*c.Old)
	case *c.Old != 0:
		difference = fmt.Sprintf("%+.1f%%", 100*(*c.New-*c.Old)/math.Abs(*c.Old))
	}
	return text(c.Old), text(c.New), difference
}

// Reports compares two runs of the same load. Its error says why they are not that.
func Reports(before, after *reportfile.File, tolerances Tolerances) (*Comparison, error) {
	if err := checkAlike(before, after); err != nil {
		return nil, err
	}
	c := new(Comparison)
	var worse, lost []string
	judged := 0
	for _, r := range tolerances.rules(before.Report, after.Report) {
		change := r.apply(before.Report, after.Report)
		was, is, _ := change.Cells()
		switch {
		case change.Status == Worse:
			worse = append(worse, fmt.Sprintf("%s went from %s to %s", change.Figure, was, is))
		case change.Status == same || change.Status == better || change.Status == chance:
			judged++
		case r.asked:
			lost = append(lost, fmt.Sprintf("%s has a tolerance, but could not be judged", change.Figure))
		case change.Status == onlyOld:
			lost = append(lost, fmt.Sprintf("%s was measured in %s but not in %s", r.Name, before.Path, after.Path))
		}
		if r.asked || change.Old != nil && *change.Old != 0 || change.New != nil && *change.New != 0 {
			c.Changes = append(c.Changes, change)
		}
	}
	c.Verdict = verdict(before, after, worse, lost, judged)
	return c, nil
}

func verdict(before, after *reportfile.File, worse, lost []string, judged int) load.Verdict {
	var failures, doubts []string
	if failure := after.Failure(); failure != nil {
		failures = []string{after.Path + " failed by itself: " + strings.ReplaceAll(failure.Error(), "\n", "; ")}
	}
	for _, f := range []*reportfile.File{before, after} {
		for _, doubt := range f.Doubts() {
			doubts = append(doubts, "in "+f.Path+" "+doubt)
		}
	}
	if len(doubts) == 0 {
		failures = append(failures, worse...)
	} else { // a figure that is in doubt proves nothing either way
		doubts = append(doubts, worse...)
	}
	if judged+len(worse) == 0 {
		doubts = append(doubts, "the runs measured too little to compare")
	}
	passed := fmt.Sprintf("none of %d figures is worse by more than its tolerance", judged)
	return load.NewVerdict(failures, append(doubts, lost...), passed)
}

// folders matches the folders of a script's path, which differ from one checkout to the next.
var folders = regexp.MustCompile(`[^%,+]*[/\\]`)

func withoutFolders(scenario string) string {
	return strings.ReplaceAll(folders.ReplaceAllString(scenario, ""), " ", "")
}

func checkAlike(before, after *reportfile.File) error {
	const cure = "; compare two runs of the same plan"
	switch {
	case withoutFolders(before.Scenario) != withoutFolders(after.Scenario):
		return fmt.Errorf("%s played %q and %s played %q"+cure,
			before.Path, before.Scenario, after.Path, after.Scenario)
	case before.Bots.Peak != after.Bots.Peak && !before.CutShort && !after.CutShort:
		return fmt.Errorf("%s had %d bots and %s had %d"+cure,
			before.Path, before.Bots.Peak, after.Path, after.Bots.Peak)
	case before.Encoded == nil || after.Encoded == nil: // older versions did not say whether they ramped
	case before.Ramp != nil && after.Ramp == nil:
		return fmt.Errorf("%s had stages and %s had none"+cure, before.Path, after.Path)
	case before.Ramp == nil && after.Ramp != nil:
		return checkAlike(after, before)
	}
	return nil
}
