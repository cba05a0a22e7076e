package admin

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/prometheus/client_golang/prometheus"
	"go.uber.org/zap"
)

// patternsInSource returns the routes that this package adds.
func patternsInSource(t *testing.T) []string {
	patterns := []string{metricsPattern}
	files, _ := filepath.Glob("*.go")
	for _, file := range slices.DeleteFunc(files, func(f string) bool { return strings.HasSuffix(f, "_test.go") }) {
		source, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range regexp.MustCompile(`[rR]oute\(\w+, "(.+?)"`).FindAllStringSubmatch(string(source), -1) {
			patterns = append(patterns, match[1])
		}
	}
	slices.Sort(patterns)
	return patterns
}

func TestOpenAPIHasEachRouteAndNoOther(t *testing.T) {
	routes, _ := addRoutes(&Config{Log: zap.NewNop(), Metrics: prometheus.NewRegistry()})
	w := httptest.NewRecorder()
	routes.mux.ServeHTTP(w, httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/api/openapi.json", nil))
	var served struct {
		Paths map[string]map[string]struct {
			OperationID string
			RequestBody struct {
				Content map[string]struct {
					Schema struct {
						Required   []string
						Properties map[string]any
					}
				}
			}
		}
	}
	if err := json.Unmarshal(w.Body.Bytes(), &served); err != nil || w.Code != http.StatusOK {
		t.Fatalf("%v: %s", err, w.Body)
	}
	for _, match := range regexp.MustCompile(`"required":\[(.*?)\]`).FindAllStringSubmatch(w.Body.String(), -1) {
		fields := slices.Sorted(strings.SplitSeq(match[1], ","))
		if count := len(fields); len(slices.Compact(fields)) != count {
			t.Errorf("JSON Schema allows no field twice in %s", match[0])
		}
	}
	var patterns []string
	ids := map[string]bool{"": true}
	for path, methods := range served.Paths {
		for method, operation := range methods {
			patterns = append(patterns, strings.ToUpper(method)+" "+path)
			if ids[operation.OperationID] {
				t.Errorf("%s %s has no id of its own", method, path)
			}
			ids[operation.OperationID] = true
			schema := operation.RequestBody.Content["application/json"].Schema
			for _, field := range schema.Required {
				if schema.Properties[field] == nil {
					t.Errorf("%s %s needs %s, which its body lacks", method, path, field)
				}
			}
		}
	}
	slices.Sort(patterns)
	if diff := cmp.Diff(patternsInSource(t), patterns); diff != "" || len(descriptions) != len(patterns) {
		t.Errorf("%d descriptions for %d routes (-routes +described):\n%s", len(descriptions), len(patterns), diff)
	}
}
