package model

import (
	"reflect"
	"testing"

	"skillbench/internal/dev/testkit"
)

func TestNoCommandIsRuledOut(t *testing.T) {
	texts := testkit.Mixtures(6, "/", "go", " ", "“", "(", "é", "`", "1", "\n")
	testkit.Sifts(t, texts, mayNameCommand, slashCommand().MatchString)
}

func TestAHeaderIsTheSameWithoutItsBody(t *testing.T) {
	pieces := []string{
		"---\n", "---\n", "--- \n", " ---\n", "---\r\n", "name: a\n", "description: b: c\n", "\n", "Prose.\n", "\xff", "\r",
	}
	for text := range testkit.Mixtures(7, pieces...) {
		source, data := Source{Path: "/a/SKILL.md"}, []byte("---\n"+text)
		whole := Parse(source, data)
		whole.content = nil
		if header := ParseHeader(source, data); !reflect.DeepEqual(header, whole) {
			t.Fatalf("%q gives\n%+v\nwithout its body, and with it\n%+v", data, header, whole)
		}
	}
}
