package tomlfile

import (
	"bytes"
	"cmp"
	"strconv"

	"github.com/pelletier/go-toml/v2/unstable"
)

const maxDepth = 64

// lineFinder walks a document from its start up to any mistake, noting the line of each key.
type lineFinder struct {
	data         []byte
	lines        map[string]int
	offset, line int
	sections     []section      // the last has the rest of the file
	batchOf      map[string]int // by top-level key
	tooDeep      int            // the first line that is nested too deep, or 0
}

// findLines returns the document's sections, and the first line that is nested too deep, or 0.
func (d *Document) findLines(data []byte) (sections []section, tooDeep int) {
	f := lineFinder{data: data, lines: d.lines, line: 1, sections: []section{{text: data}}, batchOf: map[string]int{}}
	items := map[string]int{}
	var (
		parser unstable.Parser
		table  Path
	)
	for parser.Reset(data); f.tooDeep == 0 && parser.NextExpression(); {
		node := parser.Expression()
		if table == nil || node.Kind != unstable.KeyValue {
			f.startSection(node)
		}
		switch node.Kind {
		case unstable.Table:
			table = f.key(nil, node)
		case unstable.ArrayTable:
			list := f.key(nil, node)
			items[list.String()]++
			table = list.with(strconv.Itoa(items[list.String()]))
			f.note(table)
		default:
			f.value(f.key(table, node), node.Value())
		}
	}
	return f.sections, f.tooDeep
}

func (f *lineFinder) startSection(node *unstable.Node) {
	keys := node.Key()
	keys.Next() // every expression has a key
	top := string(keys.Node().Data)
	if _, known := f.batchOf[top]; !known {
		f.batchOf[top] = len(f.batchOf) / keysPerBatch
	}
	rest := f.data[bytes.LastIndexByte(f.data[:keys.Node().Raw.Offset], '\n')+1:]
	last := &f.sections[len(f.sections)-1]
	last.text = last.text[:len(last.text)-len(rest)]
	f.sections = append(f.sections, section{rest, f.batchOf[top]})
}

func (f *lineFinder) fits(path Path) bool {
	if len(path) > maxDepth {
		f.tooDeep = cmp.Or(f.tooDeep, f.line)
	}
	return f.tooDeep == 0
}

func (f *lineFinder) key(path Path, node *unstable.Node) Path {
	for keys := node.Key(); f.fits(path) && keys.Next(); {
		key := keys.Node()
		if at := int(key.Raw.Offset); at > f.offset {
			f.offset, f.line = at, f.line+bytes.Count(f.data[f.offset:at], []byte("\n"))
		}
		path = path.with(string(key.Data))
		f.note(path)
	}
	return path
}

func (f *lineFinder) note(path Path) {
	for _, name := range []string{path.String(), folded(path)} {
		if _, seen := f.lines[name]; !seen {
			f.lines[name] = f.line
		}
	}
}

func (f *lineFinder) value(path Path, node *unstable.Node) {
	for i, children := 1, node.Children(); f.fits(path) && children.Next(); i++ {
		if child := children.Node(); node.Kind == unstable.InlineTable {
			f.value(f.key(path, child), child.Value())
		} else {
			f.value(path.with(strconv.Itoa(i)), child)
		}
	}
}
