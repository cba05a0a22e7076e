package tomlfile

import (
	"bytes"
	"maps"

	"github.com/pelletier/go-toml/v2"
)

// keysPerBatch is how many top-level keys are decoded at once. The decoder compares each table with all before it,
// so a file of thousands is decoded in parts. No rule of TOML spans two top-level keys.
const keysPerBatch = 64

// section is a table, or a key outside every table. It runs from the start of its line to the next section.
type section struct {
	offset int
	topKey string
}

// unmarshal is [toml.Unmarshal] of data that has these sections, in a time that is in proportion to their number.
func unmarshal(data []byte, sections []section) (map[string]any, error) {
	if len(sections) == 0 {
		sections = []section{{}}
	}
	var (
		texts   = make([][]byte, len(sections))
		batchOf = map[string]int{}
		batches [][]byte
	)
	for i, s := range sections {
		from, to := s.offset, len(data)
		if i == 0 {
			from = 0
		}
		if i+1 < len(sections) {
			to = sections[i+1].offset
		}
		if _, known := batchOf[s.topKey]; !known {
			if len(batchOf)%keysPerBatch == 0 {
				batches = append(batches, nil)
			}
			batchOf[s.topKey] = len(batches) - 1
		}
		batch := batchOf[s.topKey]
		texts[i], batches[batch] = data[from:to], append(batches[batch], data[from:to]...)
	}
	values := map[string]any{}
	for batch, text := range batches {
		var part map[string]any
		if toml.Unmarshal(text, &part) == nil {
			maps.Copy(values, part)
			continue
		}
		// With blank lines in place of the other batches, the error has its line in the whole file.
		for i, s := range sections {
			if batchOf[s.topKey] != batch {
				texts[i] = bytes.Repeat([]byte("\n"), bytes.Count(texts[i], []byte("\n")))
			}
		}
		return nil, toml.Unmarshal(bytes.Join(texts, nil), new(map[string]any))
	}
	return values, nil
}
