package secrets

import "testing"

func TestWhatAPersonCallsASecretIsHidden(t *testing.T) {
	for text, want := range map[string]string{
		"log in with password=hunter2 now":       "log in with password=******* now",
		`{"api_key": "a b"}`:                     `{"api_key": *****}`,
		"AWS_SECRET_ACCESS_KEY=abc/def":          "AWS_SECRET_ACCESS_KEY=*******",
		"my password is swordfish":               "my password is *********",
		"open postgres://admin:p@ss@db/shop":     "open postgres://admin:****@db/shop",
		"Authorization: Bearer abcdef.123456789": "Authorization: Bearer ****************",
		"count the tokens of https://a.test/b":   "count the tokens of https://a.test/b",
	} {
		if got := RedactTyped(text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
