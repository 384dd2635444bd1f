package words

import "testing"

func TestWording(t *testing.T) {
	known := []string{"description", "name", "voice"}
	for _, c := range [][2]string{
		{Hint("descripton", known), "; did you mean description?"},
		{Hint("nmae", known), "; did you mean name?"},
		{Hint("tags", known), ""},
		{Some(known, 1, "other"), "description and 2 others"},
		{Some(known, 2, "other"), And(known)},
		{Near("lnit", []string{"init", "lint"})[0], "lint"},
		{OneLine(" a\n\tb  c\n"), "a b c"},
		{Excerpt("één\ntwee", 6), "één t…"},
		{Shorten("one, two", 6), "one…"},
		{And(known), "description, name and voice"},
		{Or(known[:1]), "description"},
		{Number(-1000), "-1,000"},
		{Count(1, "copy"), "1 copy"},
		{Count(1234567, "copy"), "1,234,567 copies"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
