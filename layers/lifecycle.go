package layers

import (
	"fmt"
	"slices"
	"time"

	"skillbench/internal/paths"
	"skillbench/model"
)

// grace is how long a deprecated skill still routes to its successor.
const grace = 30 * 24 * time.Hour

// Route returns the skill that serves a call of this one, and a note if it is
// deprecated. It fails once a deprecated skill is unpublished.
func (s *Snapshot) Route(skill *model.Skill) (serves *model.Skill, note string, err error) {
	life, now := skill.Lifecycle(), s.options.Now()
	if !life.Deprecated {
		return skill, "", nil
	}
	if now.Before(life.Since) {
		return skill, fmt.Sprintf("%s will be deprecated on %s", skill.Name, life.Since.Format(time.DateOnly)), nil
	}
	successor, until := s.successor([]*model.Skill{skill}), ""
	if end := life.Since.Add(grace); !life.Since.IsZero() && now.Before(end) {
		until = ", until it is unpublished on " + end.Format(time.DateOnly)
	} else if !life.Since.IsZero() {
		err = fmt.Errorf("%s was deprecated, and is unpublished since %s", skill.Name, end.Format(time.DateOnly))
		if successor != nil {
			err = fmt.Errorf("%w; its successor is %s", err, successor.Name)
		}
		return nil, "", err
	}
	if successor == nil {
		return skill, skill.Name + " is deprecated and has no successor here; it still serves" + until, nil
	}
	return successor, fmt.Sprintf("%s is deprecated, and routes to its successor %s%s", skill.Name, successor.Name, until), nil
}

// successor follows links in either direction, through other deprecated skills, to one that is published.
func (s *Snapshot) successor(chain []*model.Skill) *model.Skill {
	last := chain[len(chain)-1]
	points := func(from, to *model.Skill) bool {
		return slices.ContainsFunc(from.Lifecycle().Links, func(id string) bool { return id == to.ID() || id == to.Name })
	}
	var deprecated []*model.Skill
	for _, entry := range s.entries {
		switch other := entry.Skill; {
		case slices.Contains(chain, other) || !points(last, other) && !points(other, last) || other.Lifecycle().Draft:
		case other.Lifecycle().Deprecated:
			deprecated = append(deprecated, other)
		default:
			return other
		}
	}
	for _, next := range deprecated {
		chain = append(chain, next)
		if len(chain) <= paths.MaxDepth {
			if found := s.successor(chain); found != nil {
				return found
			}
		}
	}
	return nil
}
