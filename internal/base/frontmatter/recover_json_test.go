package frontmatter

import (
	"encoding/json"
	"strings"
	"testing"
)

func FuzzRecoverJSON(f *testing.F) {
	f.Add(`{"a": [1, "b", null, {"c": true}]}`)
	f.Add("{/* a */ \"b\": [\"//c\",],\n} // d")
	f.Fuzz(func(t *testing.T, text string) {
		value, slips, err := RecoverJSON(text)
		if err != nil {
			if json.Valid([]byte(text)) && !err.Limit {
				t.Errorf("valid JSON is refused: %v", err)
			}
			return
		}
		if json.Valid([]byte(text)) != (len(slips) == 0) {
			t.Errorf("%q has the slips %v", text, slips)
		}
		for _, slip := range slips {
			if slip.Line < 1 || slip.Line > 1+strings.Count(text, "\n") {
				t.Errorf("%v is outside the text", slip)
			}
		}
		if written := value.appendJSON(nil); !json.Valid(written) {
			t.Errorf("%q is written as %q", text, written)
		}
	})
}
