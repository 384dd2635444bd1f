package layers

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"skillbench/internal/base/words"
	"skillbench/model"
)

// tier is how good a claim on a word is; a lower one is better.
type tier int

const (
	caseTier tier = iota
	pluginTier
	pluginFolderTier
	folderTier
	domainTier
	aliasTier
	mentionTier // a command in the description, which may be another skill's
)

var foundBy = [...]model.FoundBy{
	caseTier:         model.ByCase,
	pluginTier:       model.ByPlugin,
	pluginFolderTier: model.ByPlugin,
	folderTier:       model.ByFolder,
	domainTier:       model.ByDomain,
	aliasTier:        model.ByCommand,
	mentionTier:      model.ByCommand,
}

// nameKey is a lower-case word that leads to a skill.
type nameKey struct {
	word string
	tier tier
	name string
	// invocable is false for the protocol, which no prefix should reach.
	invocable bool
}

type nameIndex struct {
	keys  []nameKey // by word, then tier
	names []string
	// domains holds the names in each domain, those of stronger layers first.
	domains map[model.Domain][]string
}

func keysOf(c Copy) []nameKey {
	skill := c.Skill
	var keys []nameKey
	taken := map[string]bool{}
	add := func(word string, t tier) {
		word = strings.ToLower(word)
		if !taken[word] {
			taken[word] = true
			keys = append(keys, nameKey{word: word, tier: t, name: skill.Name, invocable: !skill.IsProtocol()})
		}
	}
	add(skill.Name, caseTier)
	for _, shipped := range c.shipments() {
		add(shipped.plugin+":"+skill.OwnName(), pluginTier)
		add(shipped.plugin+":"+cmp.Or(shipped.name, skill.Folder()), pluginFolderTier)
	}
	add(skill.OwnName(), folderTier)
	add(skill.Folder(), folderTier)
	if skill.SIP.Domain != "" {
		add(string(skill.SIP.Domain)+"."+skill.Name, domainTier)
	}
	if id := skill.ID(); id != "" {
		add(id, domainTier)
	}
	if other := otherSpelling[skill.Name]; other != "" {
		add(other, aliasTier)
	}
	for _, alias := range skill.Aliases() {
		add(alias, aliasTier)
	}
	for _, command := range skill.Commands() {
		add(command, mentionTier)
	}
	return keys
}

// indexNames builds its index on first use, since an exact name needs none.
func indexNames(entries []*Entry) func() *nameIndex {
	return sync.OnceValue(func() *nameIndex {
		index := &nameIndex{domains: map[model.Domain][]string{}}
		owners := slices.DeleteFunc(slices.Clone(entries), func(e *Entry) bool { return !e.Skill.SIP.Domain.Known() })
		slices.SortStableFunc(owners, func(a, b *Entry) int { return a.rank - b.rank })
		for _, entry := range owners {
			index.domains[entry.Skill.SIP.Domain] = append(index.domains[entry.Skill.SIP.Domain], entry.Skill.Name)
		}
		for _, entry := range entries {
			index.keys = append(index.keys, keysOf(entry.Copy)...)
			index.names = append(index.names, entry.Skill.Name)
		}
		slices.SortStableFunc(index.keys, func(a, b nameKey) int {
			if byWord := strings.Compare(a.word, b.word); byWord != 0 {
				return byWord
			}
			return int(a.tier - b.tier)
		})
		return index
	})
}

// from returns the keys whose words start with prefix.
func (x *nameIndex) from(prefix string) []nameKey {
	start, _ := slices.BinarySearchFunc(x.keys, prefix, func(k nameKey, prefix string) int {
		return strings.Compare(k.word, prefix)
	})
	length, _ := slices.BinarySearchFunc(x.keys[start:], prefix, func(k nameKey, prefix string) int {
		if strings.HasPrefix(k.word, prefix) {
			return -1
		}
		return 1
	})
	return x.keys[start : start+length]
}

const mostCandidates = 50

// Lookup is Find for names that are written in files. It takes no prefix, and
// returns nil for an unknown or ambiguous name without the cost of a search for candidates.
func (s *Snapshot) Lookup(name string) (*model.Skill, model.FoundBy) {
	if entry := s.Entry(name); entry != nil {
		return entry.Skill, model.ByName
	}
	word := strings.ToLower(name)
	keys := s.names().from(word)
	if len(keys) == 0 || keys[0].word != word {
		return nil, ""
	}
	if len(keys) > 1 && keys[1].word == word && keys[1].tier == keys[0].tier {
		return nil, ""
	}
	return s.Entry(keys[0].name).Skill, foundBy[keys[0].tier]
}

// Find resolves a name as a user types it: exactly, then ignoring case, as
// plugin:name, by folder, as domain.name, as a slash command that a skill
// declares, and last as a unique prefix. Its error is a *model.NameError.
func (s *Snapshot) Find(name string) (*model.Skill, model.FoundBy, error) {
	if entry := s.Entry(name); entry != nil {
		return entry.Skill, model.ByName, nil
	}
	word := strings.ToLower(name)
	keys := s.names().from(word)
	var fits []string
	by := model.ByPrefix
	if len(keys) > 0 && keys[0].word == word {
		by = foundBy[keys[0].tier]
		for _, key := range keys {
			if key.word != word || key.tier != keys[0].tier {
				break
			}
			fits = append(fits, key.name)
		}
	} else if word != "" {
		for _, key := range keys {
			if key.invocable && isPrefixOfName(word, key) && !slices.Contains(fits, key.name) {
				fits = append(fits, key.name)
				if len(fits) == mostCandidates {
					break
				}
			}
		}
	}
	switch len(fits) {
	case 0:
		return nil, "", &model.NameError{Name: name, Candidates: s.near(word)}
	case 1:
		return s.Entry(fits[0]).Skill, by, nil
	}
	return nil, "", &model.NameError{Name: name, Ambiguous: true, Candidates: fits}
}

// isPrefixOfName is false for a word that reaches a skill only through the start of its plugin's name.
func isPrefixOfName(word string, key nameKey) bool {
	return key.tier == caseTier || key.tier == pluginTier && strings.Contains(word, ":")
}

func (s *Snapshot) near(word string) []string {
	names := s.names().names
	near := words.Near(word, names)
	if _, own, hasPrefix := strings.Cut(word, ":"); hasPrefix {
		for _, entry := range s.Namesakes(own) {
			near = append(near, entry.Skill.FullName())
		}
	}
	for _, key := range s.names().keys {
		if len(near) >= mostCandidates {
			break
		}
		if key.tier >= aliasTier && !slices.Contains(near, key.name) && len(words.Near(word, []string{key.word})) > 0 {
			near = append(near, key.name)
		}
	}
	for _, name := range names {
		holdsWord := len(word) > 2 && strings.Contains(name, word)
		if len(near) < mostCandidates && holdsWord && !slices.Contains(near, name) {
			near = append(near, name)
		}
	}
	return near[:min(len(near), mostCandidates)]
}

// InDomain returns the names of the winners in a domain, those of stronger layers first.
func (s *Snapshot) InDomain(domain model.Domain) []string { return s.names().domains[domain] }

// Complete returns up to limit skills that can be invoked by a name or command
// starting with prefix.
func (s *Snapshot) Complete(prefix string, limit int) []*model.Skill {
	var skills []*model.Skill
	for _, key := range s.names().from(strings.ToLower(prefix)) {
		if len(skills) == limit {
			break
		}
		skill := s.Entry(key.name).Skill
		if key.invocable && key.tier != domainTier && !slices.Contains(skills, skill) {
			skills = append(skills, skill)
		}
	}
	return skills
}

// otherSpelling maps both ways between a bundled skill's name and that of the tool which it is about.
// Other programs name such a skill after its tool, so a file written for them must mask ours.
var otherSpelling = map[string]string{
	"read-source": "read_source", "read_source": "read-source",
	"list-source": "list_source", "list_source": "list-source",
}

// respell renames a bundled skill whose name another copy has only in the other spelling, so that this masks it.
func respell(copies []Copy) {
	for i, c := range copies {
		if c.Layer != Bundled || otherSpelling[c.Skill.Name] == "" {
			continue
		}
		other := otherSpelling[c.Skill.Name]
		isMaskedBy := func(name string) bool {
			return slices.ContainsFunc(copies, func(rival Copy) bool {
				return rival.rank < c.rank && rival.Skill.Name == name
			})
		}
		if isMaskedBy(other) && !isMaskedBy(c.Skill.Name) {
			renamed := *c.Skill
			renamed.Name = other
			copies[i].Skill = &renamed
		}
	}
}
