package rank

import (
	"strconv"
	"strings"
	"testing"
)

func TestSharedFindsEachFormWhereItStands(t *testing.T) {
	for _, c := range []struct{ text, words, want string }{
		{"Latest tests, and Testing", "test", "tests@7 Testing@18"},
		{"写发布说明", "发布 布说", "发布@3 布说@6"},
		{"the and", "the", ""},
	} {
		var got []string
		for _, span := range Shared(c.text, strings.Fields(c.words)) {
			got = append(got, c.text[span.From:span.To]+"@"+strconv.Itoa(span.From))
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("in %q: got %v, want %s", c.text, got, c.want)
		}
	}
}
