package lint

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"skillbench/internal/base/rule"
	"skillbench/internal/base/words"
	"skillbench/internal/base/work"
	"skillbench/internal/check/calls"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/sip"
)

// collection is all that is linted together, once each skill has been inspected.
type collection struct {
	manifest *layers.Manifest
	parts    []part
	// twins are the pairs of descriptions that are alike or share a phrase, by their places in entries().
	twins []twin
	// resolver is made at the first call that needs it, unless Live brings the last one.
	resolver *calls.Resolver
}

// part is a snapshot with what is known of its entries, in their order.
type part struct {
	snapshot *layers.Snapshot
	entries  []*checked
	// documents are the instruction files and the subagents, and surprises what the project's agents make of it.
	documents []*checked
	surprises []model.Diagnostic
}

// checked is what is known of an entry without a look at any other.
type checked struct {
	entry *layers.Entry
	// found holds the findings in all of the entry's copies.
	found []finding
	// shown says how the findings that several copies share are reported.
	shown []showing
	// linked is set if the skill hands off to others or consults them.
	linked bool
	calls  callers
	// asked holds the paths outside the copies' listings on which the findings depend.
	asked []string
	// sketch is nil for a skill that is not the user's, or that the model does not choose.
	sketch *sketch
	// opposition holds its tensions with the instruction files.
	opposition opposition
	// reach is filled in only by Live.
	reach reach
}

// checkMissing inspects each entry of the snapshot whose place in known is nil, and returns those places.
func checkMissing(known []*checked, snapshot *layers.Snapshot, manifest *layers.Manifest) []int {
	var missing []int
	for i, c := range known {
		if c == nil {
			missing = append(missing, i)
		}
	}
	work.Each(len(missing), func(seen *sightings, n int) {
		i := missing[n]
		known[i] = checkEntry(snapshot.Entries()[i], manifest, seen)
	})
	return missing
}

func checkEntry(entry *layers.Entry, manifest *layers.Manifest, seen *sightings) *checked {
	c := outline(entry)
	c.addSketch()
	c.inspectCopies(manifest, seen)
	return c
}

func outlines(s *layers.Snapshot) []*checked {
	entries := make([]*checked, len(s.Entries()))
	for i, entry := range s.Entries() {
		entries[i] = outline(entry)
	}
	return entries
}

// outline returns what an entry's header tells, and reads no file.
func outline(entry *layers.Entry) *checked {
	c := &checked{entry: entry}
	c.linked = c.isUsersSkill() && (len(entry.Skill.Handoffs()) > 0 || len(entry.Skill.Consults()) > 0)
	return c
}

// addSketch readies the entry for a comparison of descriptions.
func (c *checked) addSketch() {
	if c.sketch == nil && c.isUsersSkill() {
		c.sketch = sketchOf(c.entry.Skill)
	}
}

func (c *checked) isUsersSkill() bool {
	return isUsers(c.entry.Copy) && c.entry.Skill.FileKind().Specified
}

// isUsers is false for a bundled copy and for one of an installed plugin, whose faults the user cannot mend.
func isUsers(c layers.Copy) bool {
	return c.Layer != layers.Bundled && c.Skill.Kind != model.FromPlugin
}

func (c *collection) entries() []*checked {
	var all []*checked
	for _, p := range c.parts {
		all = append(all, p.entries...)
	}
	return all
}

// conclude runs the checks of the collection, and returns every finding ordered, identified and graded.
func (c *collection) conclude() []model.Diagnostic { return sayOnce(c.everyFinding()) }

// everyFinding is conclude, with a hint that many skills earn still at each of its places.
func (c *collection) everyFinding() []model.Diagnostic {
	var found []finding
	var snapshots []*layers.Snapshot
	var showings []showing
	for _, p := range c.parts {
		snapshots = append(snapshots, p.snapshot)
		for _, entry := range slices.Concat(p.entries, p.documents) {
			found = append(found, entry.found...)
		}
		found = append(found, p.tensionHints()...)
	}
	found = c.onceInDocuments(append(found, c.staleCalls(snapshots)...))
	if len(snapshots) > 0 {
		found = forItsAgents(snapshots[0], found)
	}
	for _, entry := range c.entries() {
		showings = append(append(showings, entry.shown...), entry.calls.shown...)
	}
	for _, check := range collectionChecks {
		found = append(found, knownByMessage(check(c))...)
	}
	if len(snapshots) > 1 {
		found = withoutRepeats(found) // the snapshots may overlap
	}
	return c.manifest.Grade(showAll(identify(found, projectOf(snapshots...)), showings))
}

func withoutRepeats(found []finding) []finding {
	seen := map[finding]bool{}
	return slices.DeleteFunc(found, func(f finding) bool {
		repeated := seen[f]
		seen[f] = true
		return repeated
	})
}

func checkLayers(c *collection) []model.Diagnostic {
	var found []model.Diagnostic
	for _, p := range c.parts {
		found = append(found, p.snapshot.LayerDiagnostics()...)
	}
	return found
}

func checkMaskings(c *collection) []model.Diagnostic {
	var found []model.Diagnostic
	for _, p := range c.parts {
		for _, entry := range p.snapshot.Entries() {
			if len(entry.Masked) > 0 && entry.Skill.Kind != model.FromPlugin {
				found = append(found, p.snapshot.Maskings(entry)...)
			}
		}
	}
	return found
}

func checkHandoffs(c *collection) []model.Diagnostic {
	var found []model.Diagnostic
	for _, p := range c.parts {
		links := sip.NewLinkChecker(linkCatalog{Snapshot: p.snapshot})
		for _, each := range p.entries {
			if each.linked && !handsOffToFile(each.entry.Skill) {
				found = append(found, links.Check(each.entry.Skill)...)
			}
		}
	}
	return found
}

// handsOffToFile is true if the key handoff names a file that the skill writes, as some collections use it.
func handsOffToFile(skill *model.Skill) bool {
	target := skill.Fields.Get("handoff").String()
	return strings.Contains(target, "/") && path.Ext(target) != ""
}

// linkCatalog resolves the targets of links. It offers no candidates for a missing
// one, since a search for them in each of thousands of skills would be quadratic.
type linkCatalog struct{ *layers.Snapshot }

// Find implements sip.Catalog.
func (c linkCatalog) Find(name string) (*model.Skill, model.FoundBy, error) {
	if skill, by := c.Lookup(name); skill != nil {
		return skill, by, nil
	}
	return nil, "", &model.NameError{Name: name}
}

// checkRuleNames finds the rules that the manifest grades and that do not exist.
func checkRuleNames(c *collection) []model.Diagnostic {
	graded := c.manifest.Setting("lint", "rules").Pairs()
	for _, path := range c.manifest.Setting("lint", "paths").Pairs() {
		graded = slices.Concat(graded, path.Value.Pairs())
	}
	var found []model.Diagnostic
	for _, field := range graded {
		if _, exists := RuleOf(field.Key); exists {
			continue
		}
		message := fmt.Sprintf("there is no rule %q%s", field.Key, words.Hint(field.Key, RuleIDs()))
		d := model.KeyRange(c.manifest.Path, &field).Finding(rule.Manifest, message)
		found = append(found, d.WithSeverity(model.Warning).WithRemedy("run skillbench lint --rules to list the rules"))
	}
	return found
}
