package engine

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"skillbench/internal/run/llm"
	"skillbench/internal/run/sandbox"
	"skillbench/internal/run/settings"
)

// key returns the user's key of that name, if the settings bind it to the URL's host.
func (r *Run) key(name string, to *url.URL) (header, value string, err error) {
	key, known := r.settings.Keys[name]
	switch value = strings.TrimSpace(r.getenv(key.Env)); {
	case !known:
		const cause = "it needs the key %q; name the key's environment variable and its allowed hosts under keys in %s"
		err = fmt.Errorf(cause, name, r.settings.Path)
	case to != nil && !sandbox.Matches(key.Hosts, to):
		err = fmt.Errorf("the key %q may not be sent to %s; the hosts that may get it are set in %s",
			name, to.Host, r.settings.Path)
	case value == "":
		err = fmt.Errorf("the key %q is empty; set %s", name, key.Env)
	case key.Header == "":
		return "Authorization", "Bearer " + value, nil
	}
	return key.Header, value, err
}

// secrets are the values that are hidden wherever text leaves a run.
type secrets []string

const (
	hiddenMark     = "[redacted]"
	shortestSecret = 6 // a stand-in such as "x" would garble ordinary text
)

func secretsOf(own settings.Settings, getenv func(string) string) (s secrets) {
	variables := llm.KeyVariables()
	for _, key := range own.Keys {
		variables = append(variables, key.Env)
	}
	for _, token := range own.Tokens {
		variables = append(variables, token.Env)
	}
	for _, variable := range variables {
		if value := strings.TrimSpace(getenv(variable)); len(value) >= shortestSecret {
			s = append(s, value)
		}
	}
	slices.SortFunc(s, func(a, b string) int { return len(b) - len(a) })
	return s
}

func (s secrets) hide(text string) string {
	for _, secret := range s {
		text = strings.ReplaceAll(text, secret, hiddenMark)
	}
	return text
}

// pending returns where a stream's text may have begun a secret that its next piece would finish.
func (s secrets) pending(text string) int {
	if len(s) > 0 {
		for i := max(0, len(text)-len(s[0])); i < len(text); i++ {
			if slices.ContainsFunc(s, func(secret string) bool { return strings.HasPrefix(secret, text[i:]) }) {
				return i
			}
		}
	}
	return len(text)
}
