package world

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"testing"

	"google.golang.org/protobuf/encoding/protojson"
	protobuf "google.golang.org/protobuf/proto"
)

var updateVectors = flag.Bool("update", false, "write the test vectors in proto/vectors from the zone's own code")

// vectorCase is one case of a file of test vectors. docs/protocol.md describes both files.
type vectorCase struct {
	head  any // a struct with all fields but the steps
	steps []any
}

// checkVectors compares a file with the cases, or with -update writes it. Each step has a line of its own.
func checkVectors(t *testing.T, name string, cases []vectorCase) {
	encode := func(value any) []byte {
		encoded, err := json.Marshal(value)
		if err != nil {
			t.Fatal(err)
		}
		return encoded
	}
	var texts [][]byte
	for _, c := range cases {
		var steps [][]byte
		for _, step := range c.steps {
			steps = append(steps, encode(step))
		}
		head := bytes.TrimSuffix(encode(c.head), []byte("}"))
		texts = append(texts, fmt.Appendf(nil, "%s,\"steps\":[\n  %s\n]}", head, bytes.Join(steps, []byte(",\n  "))))
	}
	want, path := fmt.Appendf(nil, "[\n%s\n]\n", bytes.Join(texts, []byte(",\n"))), "../proto/vectors/"+name
	if *updateVectors {
		if err := os.WriteFile(path, want, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	got, err := os.ReadFile(path)
	if err != nil || !bytes.Equal(bytes.ReplaceAll(got, []byte("\r"), nil), want) {
		t.Errorf("%s is not what the server does now (%v). If the change is meant, run "+
			`"go test ./world -run Vectors -update", and check that every client still passes.`, path, err)
	}
}

func standardJSON(t *testing.T, m protobuf.Message) json.RawMessage {
	text, err := protojson.Marshal(m)
	if err != nil {
		t.Fatal(err)
	}
	return text
}
