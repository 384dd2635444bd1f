package shelf

import (
	"fmt"
	"time"

	"skillbench/internal/app"
	"skillbench/model"
)

// Patience lets one request wait for files that an editor is saving. Texts are
// read on demand, so a request can find a listed file renamed away or half written.
type Patience struct{ deadline time.Time }

// NewPatience returns the patience of a request that starts now.
func NewPatience() Patience { return Patience{deadline: time.Now().Add(app.SaveTime)} }

// pause waits a moment, and reports whether another try is worth it.
func (p Patience) pause() bool {
	if time.Now().After(p.deadline) {
		return false
	}
	time.Sleep(10 * time.Millisecond)
	return true
}

// Load returns a valid version of a skill, with its text.
func (p Patience) Load(skill *model.Skill) (*model.Skill, error) {
	for {
		loaded, err := skill.Load()
		if err == nil && loaded.Invalid() {
			err = fmt.Errorf("%s is invalid, so it is not served; run skillbench lint to see why", skill.Name)
		}
		if err == nil || !p.pause() {
			return loaded, err
		}
	}
}
