package changeset

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"testing"
)

func TestAPatchLeadsBackAndHoldsNoUnchangedValue(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	switches := func() (text []byte) {
		for range random.IntN(40) {
			text = fmt.Appendf(text, "  \"skill-%d\": \"off\xff\",\r\n", random.IntN(20))
		}
		return text
	}
	for range 25 {
		settings := func() []byte {
			return fmt.Appendf(nil, `{"a": {%s}, "env": {"DB": "hunter2"}, "b": [%s]}`, switches(), switches())
		}
		old := settings()
		now := bytes.ReplaceAll(old, []byte("skill-1"), []byte("other-1"))
		now = bytes.Replace(now, []byte("["), append([]byte("["), switches()...), 1)
		for _, h := range PatchOf(old, now).Hunks {
			if bytes.Contains(h.Old, []byte("hunter2")) {
				t.Fatalf("the patch keeps %q", h.Old)
			}
		}
		for _, now := range [][]byte{now, settings(), nil} {
			if got, err := PatchOf(old, now).Revert(now); err != nil || !bytes.Equal(got, old) {
				t.Fatalf("got %q and %v, want %q", got, err, old)
			}
		}
		if _, err := PatchOf(old, now).Revert(append(now, '\n')); err == nil {
			t.Fatal("a changed file was reverted")
		}
	}
}
