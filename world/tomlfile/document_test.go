package tomlfile

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/pelletier/go-toml/v2"
)

// TestBatchesDecodeAsTheWholeFile makes files in which the parts of one key lie far apart, with one mistake or none.
func TestBatchesDecodeAsTheWholeFile(t *testing.T) {
	const keys = 3 * keysPerBatch
	forms := []string{
		"[k%d.a]\nx = 1\n", "  [[ 'k%d'.list ]] # [note]\r\nx = 2\r\n", "[\"k%d\".b]\ntext = '''\n[k0]\n'''\n",
		"[k%d]\nrows = [\n[1],\n[2],\n]\n", "[[k%d.list]]\n",
	}
	mistakes := []string{
		"[k%d.a]\n", "[r%d.inline]\n", "[k%d.list]\n", "[k%d\n", "x%d = \n", "y = %d [z]\n", "# %d\x00\n",
	}
	for seed := range uint64(32) {
		random := rand.New(rand.NewPCG(seed, 0))
		var root, tables []string
		for i := range keys {
			root = append(root, fmt.Sprintf("r%d.inline = { x = 1 }\n", i))
			tables = append(tables, fmt.Sprintf("[r%d.more]\n", i))
			for _, form := range forms {
				tables = append(tables, fmt.Sprintf(form, i))
			}
		}
		random.Shuffle(len(tables), func(i, j int) { tables[i], tables[j] = tables[j], tables[i] })
		if seed%4 != 0 {
			tables[random.IntN(len(tables))] += fmt.Sprintf(mistakes[random.IntN(len(mistakes))], random.IntN(keys))
		}
		data := []byte(strings.TrimSpace("# A file.\n" + strings.Join(root, "") + strings.Join(tables, "")))

		var want map[string]any
		doc, got := Parse(data)
		if err := toml.Unmarshal(data, &want); err != nil {
			if diff := cmp.Diff(syntaxError(data, err), got); diff != "" {
				t.Errorf("seed %d: the error (-whole +batches):\n%s", seed, diff)
			}
		} else if got != nil {
			t.Errorf("seed %d: %v", seed, got)
		} else if diff := cmp.Diff(want, doc.Values); diff != "" {
			t.Errorf("seed %d: the values (-whole +batches):\n%s", seed, diff)
		}
	}
}
