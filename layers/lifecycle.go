package layers

import (
	"cmp"
	"fmt"
	"slices"
	"sync"
	"time"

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
	successor, until := s.successor(skill), ""
	if end := life.Since.Add(grace); !life.Since.IsZero() && now.Before(end) {
		until = ", until it is unpublished on " + end.Format(time.DateOnly)
	} else if !life.Since.IsZero() {
		err = fmt.Errorf("%s was deprecated, and has been unpublished since %s", skill.Name, end.Format(time.DateOnly))
		if successor != nil {
			err = fmt.Errorf("%w; its successor is %s", err, successor.Name)
		}
		return nil, "", err
	}
	if successor == nil {
		return skill, skill.Name + " is deprecated and has no successor here; it can still be used" + until, nil
	}
	note = fmt.Sprintf("%s is deprecated, so its successor %s is used in its place%s",
		skill.Name, successor.Name, until)
	return successor, note, nil
}

// successor returns the published skill that a deprecated one leads to, or nil.
func (s *Snapshot) successor(skill *model.Skill) *model.Skill {
	if winner := s.Entry(skill.Name); winner != nil && winner.Skill.Path == skill.Path {
		return s.successors()[skill.Name]
	}
	// The index knows only the winners' links, so another copy takes its winner's place in a new one.
	entries := slices.DeleteFunc(slices.Clone(s.entries), func(e *Entry) bool { return e.Skill.Name == skill.Name })
	entries = append(entries, &Entry{Copy: Copy{Skill: skill}})
	return indexSuccessors(entries)()[skill.Name]
}

// indexSuccessors finds, on first use, the nearest published skill for each deprecated one. It spreads
// from the published skills along links in either direction, through deprecated skills, and takes each link once.
func indexSuccessors(entries []*Entry) func() map[string]*model.Skill {
	return sync.OnceValue(func() map[string]*model.Skill {
		var queue []*model.Skill
		// These hold the deprecated skills, by the ids that they have and by the ids that they link to.
		called, linkingTo := map[string][]*model.Skill{}, map[string][]*model.Skill{}
		for _, entry := range entries {
			skill := entry.Skill
			switch life := skill.Lifecycle(); {
			case life.Deprecated:
				for _, id := range idsOf(skill) {
					called[id] = append(called[id], skill)
				}
				for _, id := range life.Links {
					linkingTo[id] = append(linkingTo[id], skill)
				}
			case !life.Draft:
				queue = append(queue, skill)
			}
		}
		successors := map[string]*model.Skill{}
		spread := func(published *model.Skill, ids []string, index map[string][]*model.Skill) {
			for _, id := range ids {
				for _, skill := range index[id] {
					if successors[skill.Name] == nil {
						successors[skill.Name] = published
						queue = append(queue, skill)
					}
				}
				delete(index, id)
			}
		}
		for len(queue) > 0 {
			skill := queue[0]
			queue = queue[1:]
			published := cmp.Or(successors[skill.Name], skill)
			spread(published, skill.Lifecycle().Links, called)
			spread(published, idsOf(skill), linkingTo)
		}
		return successors
	})
}

// idsOf returns the words by which a lifecycle link can name a skill.
func idsOf(skill *model.Skill) []string {
	if id := skill.ID(); id != "" {
		return []string{skill.Name, id}
	}
	return []string{skill.Name}
}
