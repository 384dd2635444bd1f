package ask

import (
	"errors"
	"slices"
	"strings"

	"skillbench/internal/run/llm"
	"skillbench/internal/run/settings"
)

// Keys are the user's secret values, the longest first. They are hidden wherever text leaves a run, an eval or a judge.
type Keys []string

const (
	// HiddenMark stands in the place of a key.
	HiddenMark     = "[redacted]"
	shortestSecret = 6 // a stand-in such as "x" would garble ordinary text
)

// KeysOf returns the providers' keys, and the keys and tokens that the settings name.
func KeysOf(own settings.Settings, getenv func(string) string) (keys Keys) {
	variables := llm.KeyVariables()
	for _, key := range own.Keys {
		variables = append(variables, key.Env)
	}
	for _, token := range own.Tokens {
		variables = append(variables, token.Env)
	}
	for _, variable := range variables {
		if value := strings.TrimSpace(getenv(variable)); len(value) >= shortestSecret {
			keys = append(keys, value)
		}
	}
	slices.SortFunc(keys, func(a, b string) int { return len(b) - len(a) })
	return keys
}

// Hide puts a mark in the place of each key.
func (keys Keys) Hide(text string) string {
	for _, secret := range keys {
		text = strings.ReplaceAll(text, secret, HiddenMark)
	}
	return text
}

// Pending returns where a stream's text may have begun a secret that its next piece would finish.
func (keys Keys) Pending(text string) int {
	if len(keys) > 0 {
		for i := max(0, len(text)-len(keys[0])); i < len(text); i++ {
			if slices.ContainsFunc(keys, func(secret string) bool { return strings.HasPrefix(secret, text[i:]) }) {
				return i
			}
		}
	}
	return len(text)
}

// HideIn returns an error whose text holds no key. An error that held none is returned as it is.
func (keys Keys) HideIn(err error) error {
	if err == nil || keys.Hide(err.Error()) == err.Error() {
		return err
	}
	return errors.New(keys.Hide(err.Error()))
}
