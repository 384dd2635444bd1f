package dispatch

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
	"skillbench/internal/run/engine"
	"skillbench/internal/run/settings"
	"skillbench/model"
)

// TokenVariable holds a token that has no role.
const TokenVariable = "SKILLBENCH_TOKEN"

// ErrForbidden is wrapped by the error for a skill that its caller may not run.
var ErrForbidden = errors.New("refused")

// Caller is who started a run. The runs that it triggers are theirs too. The zero Caller has no token.
type Caller struct {
	token settings.Token
	// secret is empty for a signed webhook, a schedule or a file.
	secret string
}

// HasToken reports whether the caller showed one of the user's tokens.
func (c Caller) HasToken() bool { return c.secret != "" }

// Identify returns the caller whose secret a request bears, or else the zero Caller.
func (d *Dispatcher) Identify(bears func(secret string) bool) Caller {
	for _, caller := range d.callers {
		if bears(caller.secret) {
			return caller
		}
	}
	return Caller{}
}

// ownCaller stands for the user, who started the dispatcher.
func (d *Dispatcher) ownCaller() Caller {
	return Caller{token: settings.Token{Archetype: d.options.Order.Archetype}}
}

func (d *Dispatcher) readTokens() error {
	for _, token := range append(d.settings.Tokens, settings.Token{Env: TokenVariable}) {
		if secret := strings.TrimSpace(d.options.Getenv(token.Env)); secret != "" {
			d.callers = append(d.callers, Caller{token: token, secret: secret})
		} else if token.Env != TokenVariable {
			return fmt.Errorf("%s names a token in %q, which is empty; set that variable", d.settings.Path, token.Env)
		}
	}
	if len(d.callers) > 0 {
		return nil
	}
	return d.useOwnToken()
}

// useOwnToken makes a token for a user who has none. The token goes in a file, and not in the log.
func (d *Dispatcher) useOwnToken() error {
	dir, err := paths.StateDir(d.options.Getenv, "serve")
	if err != nil {
		return err
	}
	file := filepath.Join(dir, "token")
	data, _ := os.ReadFile(file) // A token that cannot be read is made anew.
	if len(bytes.TrimSpace(data)) == 0 {
		data = []byte(rand.Text())
		err = errors.Join(os.MkdirAll(dir, 0o700), textfile.Write(file, data, 0o600))
	}
	d.callers = []Caller{{secret: string(bytes.TrimSpace(data))}}
	d.options.Logger.Info("requests need the bearer token in this file", "path", file)
	return err
}

// admit holds a caller to a skill's rbac. A demand that cannot be checked leads to a refusal.
func (c Caller) admit(skill *model.Skill) error {
	rbac := skill.IR().Get("rbac")
	for _, key := range []string{"require_mfa_in_session", "require_decision_capture"} {
		required, isBool := rbac.Get(key).Bool()
		if required || !isBool && !rbac.Get(key).IsNull() {
			return fmt.Errorf("%w: the skill has %s, which this server cannot enforce", ErrForbidden, key)
		}
	}
	blocked := rbac.Get("blocklist_groups").Strings()
	switch {
	case !skill.VisibleTo(c.token.Archetype):
		return fmt.Errorf("%w: the skill is not for the role %q; use a token that has one of the skill's roles",
			ErrForbidden, c.token.Archetype)
	case len(blocked) > 0 && c.token.Groups == nil:
		return fmt.Errorf("%w: the skill blocks some groups, and the caller's groups are not known; "+
			"list the token's groups in the settings",
			ErrForbidden)
	case slices.ContainsFunc(c.token.Groups, func(group string) bool { return slices.Contains(blocked, group) }):
		return fmt.Errorf("%w: the skill blocks one of the caller's groups", ErrForbidden)
	}
	return nil
}

// owner names a caller in a way that outlasts the process, and gives no secret away.
func (c Caller) owner() engine.Owner {
	owner := engine.Owner{Archetype: c.token.Archetype}
	if c.HasToken() {
		// A token that the dispatcher made stands in for TokenVariable.
		owner.Token = cmp.Or(c.token.Env, TokenVariable)
	}
	return owner
}

// sees lets a token see its own runs. Runs that no token started are for tokens of the same role.
func (c Caller) sees(owner engine.Owner) bool {
	if owner.Token == "" {
		return owner.Archetype == c.token.Archetype
	}
	return owner.Token == c.owner().Token
}
