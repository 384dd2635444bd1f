package survey

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"skillbench/model"
)

// index has the loaded copies of a view.
type index struct {
	byName, byPath map[string]*Copy
	// byGuess has the folders and declared names, by which the agent may not call a skill. One that is shared has nil.
	byGuess map[string]*Copy
}

// SetLoaded divides the copies that the agent loads into the view's skills and its built-in ones.
func (v *View) SetLoaded(copies []*Copy) {
	v.Skills = slices.DeleteFunc(slices.Clone(copies), (*Copy).IsBuiltin)
	v.Builtins = slices.DeleteFunc(slices.Clone(copies), func(c *Copy) bool { return !c.IsBuiltin() })
	v.indexed = sync.OnceValue(func() index { return indexOf(v.Skills) })
}

func (v *View) index() index {
	if v.indexed == nil {
		return index{}
	}
	return v.indexed()
}

// indexOf gives a name to the first copy that has it, else to the first with that alias, else to the first skill of a
// plugin that declares it.
func indexOf(skills []*Copy) index {
	x := index{byName: map[string]*Copy{}, byPath: map[string]*Copy{}, byGuess: map[string]*Copy{}}
	claim := func(holders map[string]*Copy, key string, c *Copy) {
		if key != "" && holders[key] == nil {
			holders[key] = c
		}
	}
	for _, c := range skills {
		claim(x.byName, c.Name, c)
		claim(x.byPath, c.Path, c)
		claim(x.byPath, c.InstalledAt, c)
	}
	for _, c := range skills {
		claim(x.byName, c.Alias, c)
		for rest := c.Alias; c.Plugin != nil && rest != ""; {
			_, rest, _ = strings.Cut(rest, ":")
			claim(x.byName, rest, c)
		}
	}
	for _, c := range skills {
		declared := c.Fields.Get("name").String()
		if c.Plugin != nil && c.Name == c.Plugin.Name+":"+declared {
			claim(x.byName, declared, c)
		}
		for _, word := range []string{c.Folder(), declared} {
			if holder, isTaken := x.byGuess[word]; isTaken && holder != c {
				x.byGuess[word] = nil
			} else if word != "" {
				x.byGuess[word] = c
			}
		}
	}
	return x
}

// Called returns the loaded copy that answers to a name or an alias, or nil. Case counts.
func (v *View) Called(name string) *Copy { return v.index().byName[name] }

// Named is Called for a copy's own name, and no alias.
func (v *View) Named(name string) *Copy {
	if c := v.Called(name); c != nil && c.Name == name {
		return c
	}
	return nil
}

// Find is Called, but also takes the path of a file.
func (v *View) Find(name string) *Copy {
	return cmp.Or(v.Called(name), v.index().byPath[v.Env.Abs(name)])
}

// Meant is Find for what a person types, which may also be the folder or the declared name of exactly one copy.
func (v *View) Meant(word string) *Copy { return cmp.Or(v.Find(word), v.index().byGuess[word]) }

// CopyFor returns the copy that the agent loads for one of our skills, which may be another file, or nil.
func (v *View) CopyFor(ours *model.Skill) *Copy {
	c := cmp.Or(v.index().byPath[ours.Path], v.Called(ours.FullName()))
	// Where plugins have their own names, a plain skill is no copy of a plugin's.
	if c == nil && (ours.Plugin == "" || v.Profile.PluginHost == "") {
		c = cmp.Or(v.Called(ours.OwnName()), v.Called(ours.Folder()))
	}
	return c
}
