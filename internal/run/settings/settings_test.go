package settings

import (
	"encoding/json"
	"reflect"
	"testing"

	"skillbench/internal/format/runspec"
)

// FuzzRead checks that settings which are accepted have a valid trust, and mean the same when written out again.
func FuzzRead(f *testing.F) {
	f.Add("runtime: ollama\nmodel: m\ntrust: standard\nmax_tokens: 100\nhub: https://example.com/hub\n")
	f.Add("prices: {m: {input: 1.5, cache_read: 0}}\nkeys: {k: {env: K, hosts: [a]}}\ntokens: [{env: T, groups: []}]")
	f.Add("\ufefftrust: strict\r\ntrust: privileged\r\n")
	f.Add("trust: total")
	f.Fuzz(func(t *testing.T, text string) {
		var first, second Settings
		if first.read([]byte(text)) != nil {
			return
		}
		if _, err := runspec.ParseLevel(first.Trust); err != nil {
			t.Error(err)
		}
		written, err := json.Marshal(first)
		if err == nil && second.read(written) == nil && !reflect.DeepEqual(first, second) {
			t.Errorf("%+v became %+v", first, second)
		}
	})
}
