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

// Settings is settings.yaml. The tags describe its keys, for the JSON Schema.
type Settings struct {
	Path string `json:"-"`

	Runtime   string `json:"runtime" jsonschema:"The runtime of a skill that names none."`
	Model     string `json:"model" jsonschema:"The model that runs use."`
	Trust     string `json:"trust" jsonschema:"The most trust that a skill can get. The flag --trust comes first."`
	MaxTokens uint   `json:"max_tokens" jsonschema:"The most tokens of a reply."`

	Context uint `json:"context" jsonschema:"Ollama's window in tokens. By default it fits the request."`

	Webhook string `json:"webhook" jsonschema:"The URL that gets each entry of the outbox."`
	Hub     string `json:"hub" jsonschema:"The URL that gets each hub query of an IR skill."`

	Prices map[string]Price `json:"prices" jsonschema:"US dollars for a million tokens, by model."`
	Keys   map[string]Key   `json:"keys" jsonschema:"Secrets, by the name that skills use for them."`
	Tokens []Token          `json:"tokens" jsonschema:"The tokens that serve accepts."`
}

// Token is one that serve accepts, held in the variable Env. Groups is nil if they are not known.
type Token struct {
	Env       string   `json:"env" jsonschema:"The environment variable that holds the token."`
	Archetype string   `json:"archetype" jsonschema:"The role of a caller who bears the token."`
	Groups    []string `json:"groups" jsonschema:"That caller's groups. Leave it out if they are not known."`
}

// Price is in US dollars for a million tokens.
type Price struct {
	Input  float64 `json:"input" jsonschema:"The price of input."`
	Output float64 `json:"output" jsonschema:"The price of output."`

	CacheRead  *float64 `json:"cache_read" jsonschema:"The price of input that is read from the provider's cache."`
	CacheWrite *float64 `json:"cache_write" jsonschema:"The price of input that is written to that cache."`
}

// Key is a secret in the variable Env, which may be sent to Hosts alone: in Header, or else as a bearer token.
type Key struct {
	Env    string   `json:"env" jsonschema:"The environment variable that holds the secret."`
	Hosts  []string `json:"hosts" jsonschema:"The only hosts to which the secret may be sent."`
	Header string   `json:"header" jsonschema:"The header that carries it. By default it is a bearer token."`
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
		return fmt.Errorf("line %d: %s is given twice; keep one of the two", twice[0].Line, twice[0].Key)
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
