package safetext

import (
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"
)

func TestMarks(t *testing.T) {
	for text, want := range map[string]string{
		"a\x1b[31mb":      "a␛[31mb",
		"\u009b1m":        "‹U+009B›1m",
		"zero\u200bwidth": "zero‹U+200B›width",
		"\u202eevil":      "‹U+202E›evil",
		"a\u200db":        "a‹U+200D›b",
		"a\U000e0041":     "a‹U+E0041›",
		"😀\ufe0f\ufe01":   "😀\ufe0f‹U+FE01›",
		"caf\xe9":         "caf‹E9›",
		"⚠️ 1️⃣ 👩‍💻 ❤️‍🔥 日本語 é":                                         "⚠️ 1️⃣ 👩‍💻 ❤️‍🔥 日本語 é",
		"🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f": "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f",
	} {
		if got := Line(text); got != want {
			t.Errorf("Line(%q) = %q, want %q", text, got, want)
		}
	}
	if got := Block("a\n\tb\r"); got != "a\n\tb␍" {
		t.Errorf("Block = %q", got)
	}
}

func TestNoControlCharacterSurvives(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := string(rapid.SliceOf(rapid.Byte()).Draw(t, "bytes")) + rapid.String().Draw(t, "text")
		if got := Line(text); strings.ContainsFunc(got, unicode.IsControl) {
			t.Fatalf("Line(%q) = %q", text, got)
		}
	})
}
