// Package settings reads the user's own choices for runs. They live outside
// every checkout, because they say whom to trust and where keys may go.
package settings

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path/filepath"
	"strings"

	"skillbench/internal/base/frontmatter"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
	"skillbench/internal/format/runspec"
)

// Settings is settings.yaml.
type Settings struct {
	Path string `json:"-"`

	Runtime   string `json:"runtime"`
	Model     string `json:"model"`
	Trust     string `json:"trust"`
	MaxTokens uint   `json:"max_tokens"`
	// Context is Ollama's window, in tokens.
	Context uint `json:"context"`
	// Webhook gets each entry of the outbox, and Hub each hub query.
	Webhook string `json:"webhook"`
	Hub     string `json:"hub"`
	// Prices are by model, and Keys by the name that skills use.
	Prices map[string]Price `json:"prices"`
	Keys   map[string]Key   `json:"keys"`
	Tokens []Token          `json:"tokens"`
}

// Token is one that serve accepts, held in the variable Env. Groups is nil if they are not known.
type Token struct {
	Env       string   `json:"env"`
	Archetype string   `json:"archetype"`
	Groups    []string `json:"groups"`
}

// Price is in US dollars for a million tokens.
type Price struct {
	Input  float64 `json:"input"`
	Output float64 `json:"output"`
	// CacheRead and CacheWrite are for input that the provider reads from its cache, or writes to it.
	CacheRead  *float64 `json:"cache_read"`
	CacheWrite *float64 `json:"cache_write"`
}

// Key is a secret in the variable Env, which may be sent to Hosts alone: in Header, or else as a bearer token.
type Key struct {
	Env    string   `json:"env"`
	Hosts  []string `json:"hosts"`
	Header string   `json:"header"`
}

// Load reads the user's settings. It is no error to have none.
func Load(getenv func(string) string) (Settings, error) {
	dir, err := paths.ConfigDir(getenv)
	if err != nil {
		return Settings{}, nil //nolint:nilerr // without a HOME there are none
	}
	s := Settings{Path: filepath.Join(dir, "settings.yaml")}
	data, err := textfile.Read(s.Path)
	if err == nil {
		err = s.read(data)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return s, fmt.Errorf("%s: %w", s.Path, textfile.Cause(err))
	}
	return s, nil
}

func (s *Settings) read(data []byte) error {
	text, _ := textfile.Decode(data)
	value, syntax := frontmatter.ParseYAML(text, 1)
	if syntax != nil {
		return fmt.Errorf("line %d: %s", syntax.Line, syntax.Message)
	}
	if twice := value.Duplicates(); len(twice) > 0 {
		return fmt.Errorf("line %d: %s is given twice; keep one", twice[0].Line, twice[0].Key)
	}
	data, _ = value.MarshalJSON() // every value has a JSON form
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(s); err != nil {
		cause := strings.TrimPrefix(err.Error(), "json: ")
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			cause = strings.TrimSpace(wrong.Field + " cannot be a " + wrong.Value)
		}
		return fmt.Errorf("%s; skillbench run --help lists the settings", cause)
	}
	for key, address := range map[string]string{"webhook": s.Webhook, "hub": s.Hub} {
		if u, err := url.Parse(address); address != "" && (err != nil || u.Host == "") {
			return fmt.Errorf("%s is not a URL; write it as https://HOST/PATH", key)
		}
	}
	_, err := runspec.ParseLevel(s.Trust)
	return err
}
