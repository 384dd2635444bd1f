package mcpserver

import (
	"fmt"
	"time"

	"skillbench/internal/app"
	"skillbench/model"
)

// patience lets one request wait for files that an editor is saving. Texts are
// read on demand, so a request can find a listed file renamed away or half written.
type patience struct{ deadline time.Time }

func newPatience() patience { return patience{deadline: time.Now().Add(app.SaveTime)} }

// pause waits a moment, and reports whether another try is worth it.
func (p patience) pause() bool {
	if time.Now().After(p.deadline) {
		return false
	}
	time.Sleep(10 * time.Millisecond)
	return true
}

// load returns a valid version of a skill, with its text.
func (p patience) load(skill *model.Skill) (*model.Skill, error) {
	for {
		loaded, err := skill.Load()
		if err == nil && loaded.Invalid() {
			err = fmt.Errorf("%s is invalid, so it is not served; skillbench lint says why", skill.Name)
		}
		if err == nil || !p.pause() {
			return loaded, err
		}
	}
}
