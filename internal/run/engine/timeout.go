package engine

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"skillbench/internal/base/frontmatter"
	"skillbench/model"
)

// limit returns a context that ends after the order's time-out, else the skill's, else the usual one.
func (r *Run) limit(ctx context.Context, declared *model.Value, usual time.Duration) (context.Context, context.CancelFunc) {
	own, _ := duration(declared) // Prepare has checked it
	d := cmp.Or(r.order.Timeout, min(own, DefaultTimeout), usual)
	return context.WithTimeoutCause(ctx, d, fmt.Errorf("it timed out after %v; raise --timeout", d))
}

// duration reads milliseconds, or a text such as 30s.
func duration(value *model.Value) (time.Duration, error) {
	text := cmp.Or(value.String(), "0")
	if strings.Trim(text, "0123456789") == "" {
		text += "ms"
	}
	d, err := time.ParseDuration(text)
	if err != nil || d < 0 {
		return 0, fmt.Errorf("line %d: the timeout %q is neither milliseconds nor a time such as 30s", value.Line, value.String())
	}
	return d, nil
}

// checkTimeout refuses a declared time-out that cannot be read, and tells of one that will be cut.
func (p *preparation) checkTimeout(skill *model.Skill, fields *model.Value) {
	declared := frontmatter.Option(fields, "timeout")
	own, err := duration(declared)
	p.refuse(skill, err)
	if own > DefaultTimeout && p.order.Timeout == 0 {
		p.warn("%s: line %d: its timeout of %v is cut to the limit of %v; --timeout allows more", skill.Name, declared.Line, own, DefaultTimeout)
	}
}
