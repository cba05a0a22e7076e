package formula_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/tickhold/tickhold/world/internal/formula"
)

func resolve(name string) (int, error) {
	if i := slices.Index([]string{"armour", "range"}, name); i >= 0 {
		return i, nil
	}
	return 0, errors.New("no " + name)
}

func TestAFormulaIsWorkedOut(t *testing.T) {
	for text, want := range map[string]float64{
		"1 + 2 * 3": 7, "100 / (100 + armour)": 0.25, "-Range + +1": -3, "1 / 0": 0, "010": 10, "1e3": 1000,
		"min(armour, 5) - max(1, 2)": 3, "floor(7 / 2)": 3, "sqrt(range)": 2, "sqrt(-1)": 0, "1\r\n+\u00a0.5": 1.5,
	} {
		f, err := formula.Parse(text, resolve)
		if err != nil {
			t.Errorf("%q: %v", text, err)
		} else if got := f([]float64{300, 4}); got != want {
			t.Errorf("%q is %v, not %v", text, got, want)
		}
	}
}

func TestWhatIsNotArithmeticIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		"1 +": "character 4", "2 armour": "character 3", "1,5": "character 2", "armor": "no armor",
		"4 // 2": "only numbers", "2 ^ 3": "only numbers", "min(1)": "only numbers", `"1"`: "only numbers",
		"armour.x": "only numbers", "1e999": "only numbers",
	} {
		if _, err := formula.Parse(text, resolve); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v", text, err)
		}
	}
}
