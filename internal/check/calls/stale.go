package calls

import (
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/base/words"
	"skillbench/model"
)

// isStale reports whether a call that leads nowhere was meant for a skill of this collection, and fills in which.
func (r *Resolver) isStale(reference *Reference, h habits) bool {
	name := reference.Name
	if !reference.mustExist() {
		return false
	}
	if reference.Form == Subagent {
		return r.lacksSubagent(reference)
	}
	if reference.Prefix() != "" {
		return r.hasStalePrefix(reference) && !r.isSomethingElse(reference)
	}
	if _, isPlugin := r.names().plugins[name]; isPlugin {
		return false
	}
	likely := r.names().meant(name)
	reference.Meant = r.Lookup(reference.From, likely.name)
	isStale := reference.Certainty == Sure
	switch reference.Form {
	case Slash:
		isAmongCalls := h.namesSkills(Slash)
		isStale = isStale && (IsCompound(name) || isAmongCalls || likely.isClose) ||
			likely.isClose && IsCompound(name) && (isAmongCalls || h.unknown[Slash] == 1)
	case Listed:
		isStale = isStale || h.namesSkills(Listed) || likely.isClose
	case Worded:
		isStale = isStale || likely.isClose
	}
	return isStale && !r.isSomethingElse(reference)
}

// labels stand before a colon in tags and filters, as in "mode:review".
var labels = words.Set("mode type label tag status state kind agent name id source origin topic is node scope phase step")

// hasStalePrefix judges PREFIX:NAME. A prefix that is unknown here, with a name that is too, is another publisher's.
func (r *Resolver) hasStalePrefix(reference *Reference) bool {
	prefix, name, _ := strings.Cut(reference.Name, ":")
	_, isPlugin := r.names().plugins[prefix]
	isCall := reference.Form != Prefixed || reference.Certainty == Sure
	if joined := r.Lookup(reference.From, prefix+"-"+name); joined != nil {
		reference.Meant, reference.OldPrefix = joined, true
		return isCall || isPlugin || len(prefix) <= 3
	}
	if owner := r.Lookup(reference.From, name); owner != nil && !owner.Bundled() {
		reference.Meant, reference.OldPrefix = owner, true
		isNeighbour := owner.Plugin == reference.From.Plugin
		isLabel := strings.Contains(prefix, "_") || labels[prefix]
		return isPlugin || !isLabel && (IsCompound(name) || isNeighbour && (isCall || IsCompound(prefix)) ||
			reference.Certainty == Sure && r.names().described()[reference.Name] == nil)
	}
	reference.Meant = r.Lookup(reference.From, r.names().meant(name).name)
	// A plugin's name also opens metrics and keys, such as kit:requests_total, which no skill would be named.
	return isPlugin && (isCall || IsCompound(name) && model.WellFormedName(name) || reference.Meant != nil)
}

// isSomethingElse reports whether the name is that of a subagent, a workflow, a skill's own file or a declared command.
func (r *Resolver) isSomethingElse(reference *Reference) bool {
	from, name := reference.From, reference.Name[strings.LastIndexByte(reference.Name, ':')+1:]
	if declarer := r.names().described()[reference.Name]; declarer != nil && !reference.OldPrefix &&
		reference.Form == Slash && isDeclaredBy(declarer, reference) {
		return true
	}
	if from.Bundled() {
		return false
	}
	if r.names().subagents[name] != nil {
		return true
	}
	isBeside := func(dir string) bool { return from.Beside(filepath.Join(dir, name+".md")) }
	if slices.ContainsFunc([]string{".", "agents", "references", "commands"}, isBeside) {
		return true
	}
	for _, dir := range slices.Concat(r.names().plugins[reference.Prefix()], r.names().plugins[from.Plugin]) {
		plugin, err := filepath.Rel(filepath.Dir(from.Path), dir)
		if err == nil && from.Beside(filepath.Join(plugin, "workflows", name+".js")) {
			return true
		}
	}
	return false
}

// isDeclaredBy tells a description that gives its skill a command from one that calls another skill.
func isDeclaredBy(declarer *model.Skill, reference *Reference) bool {
	return reference.Meant == nil || same(reference.Meant, declarer)
}

// Spelling returns the name by which the file of a stale call should call the skill that was meant.
func (r Reference) Spelling() string {
	if r.Prefix() != "" && r.Meant.OwnName() != strings.Replace(r.Name, ":", "-", 1) {
		return r.Meant.FullName()
	}
	return r.Meant.OwnName()
}

// same reports whether two skills are one file, though one of them may be loaded or an unsaved buffer.
func same(a, b *model.Skill) bool { return a != nil && b != nil && a.Path == b.Path }
