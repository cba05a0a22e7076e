package chat

import "testing"

func TestDataHasTextIfAValueIsAString(t *testing.T) {
	for data, want := range map[string]bool{
		``: false, `7`: false, `{"x" : 1, "y":[true, null]}`: false, `{"a\"":1}`: false, `{"a\\":1}`: false,
		`"hi"`: true, `[1, ":"]`: true, `{"a":{"b":"\\"}}`: true, `{"a":"\":"}`: true,
	} {
		if got := HasText([]byte(data)); got != want {
			t.Errorf("%s: got %v", data, got)
		}
	}
}
