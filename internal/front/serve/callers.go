package serve

import (
	"bytes"
	"cmp"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
	"skillbench/internal/format/triggers"
	"skillbench/internal/front/httpx"
	"skillbench/internal/run/settings"
	"skillbench/model"
)

// TokenVariable holds a token that has no role.
const TokenVariable = "SKILLBENCH_TOKEN"

// caller is who started a run. The runs that it triggers are theirs too.
type caller struct {
	settings.Token
	// secret is empty for a signed webhook, a schedule or a file.
	secret string
}

// readTokens makes a token if the user has none. It goes in a file, and not the log.
func (s *Server) readTokens() error {
	for _, token := range append(s.settings.Tokens, settings.Token{Env: TokenVariable}) {
		if secret := strings.TrimSpace(s.Getenv(token.Env)); secret != "" {
			s.callers = append(s.callers, caller{token, secret})
		} else if token.Env != TokenVariable {
			return fmt.Errorf("%s names a token in %q, which is empty; set it", s.settings.Path, token.Env)
		}
	}
	if len(s.callers) > 0 {
		return nil
	}
	dir, err := paths.StateDir(s.Getenv, "serve")
	if err != nil {
		return err
	}
	file := filepath.Join(dir, "token")
	data, _ := os.ReadFile(file) // then one is made
	if len(bytes.TrimSpace(data)) == 0 {
		data = []byte(rand.Text())
		err = errors.Join(os.MkdirAll(dir, 0o700), textfile.Write(file, data, 0o600))
	}
	s.callers = []caller{{secret: string(bytes.TrimSpace(data))}}
	s.Logger.Info("requests need the bearer token in this file", "path", file)
	return err
}

func (s *Server) bearer(r *http.Request) (caller, bool) {
	for _, c := range s.callers {
		if httpx.Bears(r, c.secret) {
			return c, true
		}
	}
	return caller{}, false
}

// signed checks a body against the key that a webhook names. Only the user's settings hold keys, so a checkout cannot open the door.
func (s *Server) signed(t triggers.Trigger, r *http.Request, body []byte) bool {
	secret := s.Getenv(s.settings.Keys[t.Key].Env)
	given, err := hex.DecodeString(strings.TrimPrefix(cmp.Or(r.Header.Get("X-Hub-Signature-256"), r.Header.Get("X-Signature-256")), "sha256="))
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write(body)
	return secret != "" && err == nil && hmac.Equal(given, mac.Sum(nil))
}

var errForbidden = errors.New("refused")

// admit holds a caller to a skill's rbac. What cannot be checked is a refusal.
func (c caller) admit(skill *model.Skill) error {
	rbac := skill.IR().Get("rbac")
	for _, key := range []string{"require_mfa_in_session", "require_decision_capture"} {
		if required, said := rbac.Get(key).Bool(); required || !said && !rbac.Get(key).IsNull() {
			return fmt.Errorf("%w: it has %s, which cannot be met here", errForbidden, key)
		}
	}
	blocked := rbac.Get("blocklist_groups").Strings()
	switch {
	case !skill.VisibleTo(c.Archetype):
		return fmt.Errorf("%w: it is not for the role %q; use a token that has one of its roles", errForbidden, c.Archetype)
	case len(blocked) > 0 && c.Groups == nil:
		return fmt.Errorf("%w: it blocks some groups, and the caller's are not known; give the token its groups", errForbidden)
	case slices.ContainsFunc(c.Groups, func(group string) bool { return slices.Contains(blocked, group) }):
		return fmt.Errorf("%w: it blocks one of the caller's groups", errForbidden)
	}
	return nil
}
