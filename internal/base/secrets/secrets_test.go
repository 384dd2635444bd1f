package secrets_test

import (
	"strings"
	"testing"

	"skillbench/internal/base/secrets"
)

// The search skips ahead by the length of the shortest key, so each key is tried at every offset.
func TestAKeyIsFoundWhereverItStands(t *testing.T) {
	const random = "Q7W3E9R1T5Y8U2P4A6S0D7F3G9H1J5K8L2Z4X6C0"
	for _, key := range []string{
		"AKIA" + random[:16],
		"sk-" + random[:20],
		"ghp_" + random[:30],
		"-----BEGIN RSA PRIVATE " + "KEY-----\n" + random,
	} {
		for offset := range 45 {
			for _, after := range []string{"", " and more"} {
				text := strings.Repeat("a", offset) + " " + key + after
				var found []string
				secrets.Each(text, func(start, end int, _ string) { found = append(found, text[start:end]) })
				if len(found) != 1 || found[0] != key {
					t.Errorf("in %q the keys are %q", text, found)
				}
			}
		}
	}
}
