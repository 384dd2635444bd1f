package encode

import (
	"encoding/json"
	"math"
	"strings"
	"testing"
	"time"
)

type record struct {
	List  []string        `json:"list"`
	Map   map[string]int  `json:"map"`
	Empty string          `json:"empty,omitempty"`
	Raw   json.RawMessage `json:"raw,omitempty"`
}

func TestJSONWritesWhatTheStandardLibraryWrites(t *testing.T) {
	for _, value := range []any{
		nil, "<a & b>\u2028\x00\b\"é", 1e21, 1e-7, time.Second, time.Unix(0, 0).UTC(), []byte("a"), record{},
		map[string]any{"b": json.Number("1.10"), "a": []any{json.Number("12345678901234567890")}},
		record{Raw: json.RawMessage(`{"b": "\u00e9", "a": 1.0, "a": 2}`)}, json.RawMessage(nil),
	} {
		var want strings.Builder
		encoder := json.NewEncoder(&want)
		encoder.SetEscapeHTML(false)
		if err := encoder.Encode(value); err != nil {
			t.Fatal(err)
		}
		if got := string(JSON(value)) + "\n"; got != want.String() {
			t.Errorf("got %s, want %s", got, &want)
		}
	}
}

func TestWhatJSONCannotHoldIsReplaced(t *testing.T) {
	if got := string(JSON(math.NaN())); got != "null" {
		t.Errorf("NaN is %s", got)
	}
	var text string
	if err := json.Unmarshal(JSON("a\xff"), &text); err != nil || text != "a\ufffd" {
		t.Errorf("an invalid byte reads back as %q, %v", text, err)
	}
}

func TestAReportHasEmptyListsAndNoNull(t *testing.T) {
	var got strings.Builder
	if err := Line(&got, record{}); err != nil || got.String() != `{"list":[],"map":{}}`+"\n" {
		t.Errorf("got %s, %v", &got, err)
	}
}
