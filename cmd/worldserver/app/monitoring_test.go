package app_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/tickhold/tickhold/cmd/internal/servertest"
)

const deployFolder = "../../../scripts/deploy"

func readDeployed(t *testing.T, name string, unmarshal func([]byte, any) error, into any) {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(deployFolder, name))
	must(t, err)
	must(t, unmarshal(text, into))
}

// query is a PromQL expression, with the name of its alert or panel, and the text that is made from its labels.
type query struct{ name, expr, text string }

func alertQueries(t *testing.T) (all []query) {
	var file struct {
		Groups []struct {
			Rules []struct {
				Alert, Expr string
				Annotations map[string]string
			}
		}
	}
	readDeployed(t, "alerts.yaml", yaml.Unmarshal, &file)
	for _, group := range file.Groups {
		for _, rule := range group.Rules {
			all = append(all, query{rule.Alert, rule.Expr, fmt.Sprint(rule.Annotations)})
		}
	}
	return all
}

func grafanaQueries(t *testing.T) (all []query) {
	var file struct {
		Templating struct {
			List []struct{ Name, Query string }
		}
		Panels []struct {
			Title   string
			Targets []struct{ Expr, LegendFormat string }
		}
	}
	readDeployed(t, "grafana.json", json.Unmarshal, &file)
	labelValues := regexp.MustCompile(`^label_values\((.+), (\w+)\)$`)
	for _, variable := range file.Templating.List {
		if match := labelValues.FindStringSubmatch(variable.Query); match != nil {
			all = append(all, query{variable.Name, match[1], "{{" + match[2] + "}}"})
		}
	}
	for _, panel := range file.Panels {
		for _, target := range panel.Targets {
			expr := strings.NewReplacer("$__rate_interval", "1m", "$__range", "1h").Replace(target.Expr)
			all = append(all, query{panel.Title, expr, target.LegendFormat})
		}
	}
	return all
}

var (
	labelLists = regexp.MustCompile(`\{[^}]*\}|\b(?:by|on) \([^)]*\)`)
	textLabels = regexp.MustCompile(`\$labels\.(\w+)|\{\{(\w+)\}\}`)
	// notNames matches strings, ranges, functions and keywords.
	notNames  = regexp.MustCompile(`"[^"]*"|\[\w+\]|\w+ *\(|\b(?:group_left|and|or|unless)\b`)
	nameWords = regexp.MustCompile(`\b[a-zA-Z_]\w*`)
)

func namesIn(text string) []string {
	return nameWords.FindAllString(notNames.ReplaceAllString(text, " "), -1)
}

// names returns the metrics and the labels that a query uses.
func (q query) names() (metrics, labels []string) {
	for _, match := range textLabels.FindAllStringSubmatch(q.text, -1) {
		labels = append(labels, match[1]+match[2])
	}
	labels = append(labels, namesIn(strings.Join(labelLists.FindAllString(q.expr, -1), " "))...)
	return namesIn(labelLists.ReplaceAllString(q.expr, " ")), labels
}

func TestEveryMetricAndLabelOfTheAlertsAndOfGrafanaExists(t *testing.T) {
	s := servertest.Start(t, t.TempDir())
	_, page := get(t, "http://"+s.Admin+"/metrics", s.AdminToken)
	served := map[string][]string{"up": nil} // Prometheus itself adds up, and the labels job and instance
	for _, series := range regexp.MustCompile(`(?m)^(\w+)(\{.*\})? \S+$`).FindAllStringSubmatch(page, -1) {
		served[series[1]] = namesIn(series[2])
	}
	alerts, panels := alertQueries(t), grafanaQueries(t)
	if len(alerts) == 0 || len(panels) == 0 {
		t.Fatalf("found %d queries in the alerts, and %d in Grafana's dashboard", len(alerts), len(panels))
	}
	for _, q := range slices.Concat(alerts, panels) {
		metrics, labels := q.names()
		if len(metrics) == 0 {
			t.Errorf("%s: found no metric in %s", q.name, q.expr)
		}
		known := []string{"job", "instance"}
		for _, metric := range metrics {
			own, ok := served[metric]
			if !ok {
				t.Errorf("%s: the server has no metric %s", q.name, metric)
			}
			known = append(known, own...)
		}
		for _, label := range labels {
			if !slices.Contains(known, label) {
				t.Errorf("%s: %v has no label %s", q.name, metrics, label)
			}
		}
	}
}

func TestEveryAlertHasAUnitTest(t *testing.T) {
	tests, err := os.ReadFile(filepath.Join(deployFolder, "alerts_test.yaml"))
	must(t, err)
	for _, alert := range alertQueries(t) {
		contains(t, string(tests), "- alertname: "+alert.name+"\n")
	}
}

func TestPromtoolPassesTheAlertsAndGrafanasQueries(t *testing.T) {
	if _, err := exec.LookPath("promtool"); err != nil {
		t.Skip("needs promtool")
	}
	// promtool parses a query only as part of a rule.
	var rules []map[string]string
	for i, q := range grafanaQueries(t) {
		rules = append(rules, map[string]string{"record": fmt.Sprint("query", i), "expr": q.expr})
	}
	text, err := yaml.Marshal(map[string]any{"groups": []any{map[string]any{"name": "grafana", "rules": rules}}})
	must(t, err)
	asRules := filepath.Join(t.TempDir(), "grafana.yaml")
	must(t, os.WriteFile(asRules, text, 0o600))

	for _, args := range [][]string{
		{"check", "config", "--syntax-only", "prometheus.yaml"},
		{"check", "rules", "--lint-fatal", "alerts.yaml", asRules},
		{"test", "rules", "alerts_test.yaml"},
	} {
		promtool := exec.CommandContext(t.Context(), "promtool", args...)
		promtool.Dir = deployFolder
		if output, err := promtool.CombinedOutput(); err != nil {
			t.Errorf("promtool %v: %v\n%s", args, err, output)
		}
	}
}
