package secrets_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"skillbench/internal/base/diff"
	"skillbench/internal/base/secrets"
)

// keyLines returns the lines of a made-up key, of which the last is short.
func keyLines(seed byte, width int) []string {
	data := make([]byte, 700)
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(data)
	var lines []string
	for line := range slices.Chunk([]byte(base64.StdEncoding.EncodeToString(data)[:width*12+14]), width) {
		lines = append(lines, string(line))
	}
	return lines
}

func armoured(label, fields string, lines []string) string {
	return "-----BEGIN " + label + "-----\n" + fields + strings.Join(lines, "\n") + "\n-----END " + label + "-----\n"
}

func quoted(text string) string {
	data, _ := json.Marshal(text)
	return string(data)
}

func eachLine(format string) func(string) string {
	return func(text string) string {
		var framed strings.Builder
		for line := range strings.Lines(text) {
			fmt.Fprintf(&framed, format, strings.TrimSuffix(line, "\n"))
		}
		return framed.String()
	}
}

func checkHidden(t *testing.T, text string, lines []string) {
	t.Helper()
	const piece = 6
	hidden := secrets.Redact(text)
	for _, line := range lines {
		for at := 0; at+piece <= len(line); at++ {
			if strings.Contains(hidden, line[at:at+piece]) {
				t.Fatalf("%q is still in\n%s", line[at:at+piece], hidden)
			}
		}
	}
	if len(hidden) != len(text) || strings.Count(hidden, "\n") != strings.Count(text, "\n") {
		t.Errorf("the text has lost its shape:\n%s", hidden)
	}
	if json.Valid([]byte(text)) && !json.Valid([]byte(hidden)) {
		t.Errorf("the text is no longer JSON:\n%s", hidden)
	}
}

func TestAWholeKeyIsHiddenHoweverItIsFramed(t *testing.T) {
	frames := map[string]func(string) string{
		"plain":           eachLine("%s\n"),
		"CRLF":            eachLine("%s\r\n"),
		"added":           eachLine("+%s\n"),
		"removed":         eachLine("-%s\n"),
		"added, indented": eachLine("+\t  %s\n"),
		"quoted":          eachLine("> %s\n"),
		"commented":       eachLine("// %s\n"),
		"on one line":     eachLine("%s "),
		"joined in code":  eachLine("  \"%s\\n\" +\n"),
		"echoed":          eachLine("echo '%s' >> key\n"),
		"XML":             eachLine("%s&#xA;"),
		"annotation":      eachLine("%s%%0A"),
		"JSON":            quoted,
		"JSON in JSON":    func(text string) string { return quoted(quoted(text)) },
		"JSON of PHP":     func(text string) string { return strings.ReplaceAll(quoted(text), "/", `\/`) },
		"no footer":       func(text string) string { return text[:strings.Index(text, "-----END")] },
		"no heading":      func(text string) string { return text[strings.Index(text, "\n"):] },
	}
	for name, frame := range frames {
		t.Run(name, func(t *testing.T) {
			for seed := range byte(20) {
				lines := keyLines(seed, 64+6*int(seed%3))
				for label, fields := range map[string]string{
					"PRIVATE KEY":           "",
					"OPENSSH PRIVATE KEY":   "",
					"RSA PRIVATE KEY":       "Proc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,0A1B2C3D\n\n",
					"PGP PRIVATE KEY BLOCK": "Version: GnuPG v2\nComment: made for a test of the redactor\n\n",
				} {
					checkHidden(t, frame(armoured(label, fields, lines)), lines)
				}
			}
		})
	}
}

func TestAKeyIsHiddenWhereverAHunkCutsIt(t *testing.T) {
	lines, others := keyLines(1, 64), keyLines(2, 64)
	before := "One.\nTwo.\nThree.\n" + armoured("EC PRIVATE KEY", "", lines) + "Four.\nFive.\nSix.\n"
	for i, line := range slices.Collect(strings.Lines(before)) {
		replacement := "Other words.\n"
		if slices.Contains(lines, strings.TrimSpace(line)) {
			replacement = others[i%12] + "\n"
		}
		unified := diff.Unified("a", "b", before, strings.Replace(before, line, replacement, 1))
		checkHidden(t, unified, slices.Concat(lines, others))
		checkHidden(t, quoted(unified), slices.Concat(lines, others))
	}
}

func TestEveryTokenIsHidden(t *testing.T) {
	for _, lead := range []string{" ", "\n-", "\n+", `\n`, `\n-`, "%0A", "${KEY:-"} {
		var text string
		var tails []string
		for seed := range byte(60) {
			random := strings.NewReplacer("+", "a", "/", "b").Replace(strings.Join(keyLines(seed, 64), ""))
			random = random[:36+int(seed%2)*600]
			text, tails = text+lead+"ghp_"+random, append(tails, random[2:36], random[len(random)-30:])
		}
		checkHidden(t, text, tails)
	}
}

func TestWhatIsNoKeyStays(t *testing.T) {
	for _, text := range []string{
		armoured("CERTIFICATE", "", keyLines(1, 64)) + "It is no PRIVATE KEY.\n",
		armoured("RSA PRIVATE KEY", "", []string{"..."}),
		armoured("PRIVATE KEY", "", []string{"YOUR_KEY_HERE"}),
		"A key starts with -----BEGIN PRIVATE KEY----- and ends with -----END PRIVATE KEY-----.",
		"@@ -1,2 +1,2 @@\n-src/components/dashboard/widgets/charts/Revenue\n+src/components/widgets/Revenue\n",
		"the task-Q7W3E9R1T5Y8U2P4A6S0D7F3 and my-sk-Q7W3E9R1T5Y8U2P4A6S0D7F3",
	} {
		if hidden := secrets.Redact(text); hidden != text {
			t.Errorf("%q became %q", text, hidden)
		}
	}
}
