package calls

import (
	"slices"
	"strings"

	"skillbench/model"
)

// IsSure reports whether a stale call can mean no other skill than Meant: it differs only in its prefix,
// its letter case or its joins, and no second skill has that name.
func (r *Resolver) IsSure(stale Reference) bool {
	if stale.To != nil || stale.Meant == nil || stale.Form == Link {
		return false
	}
	if stale.Form == Subagent {
		return r.isSureSubagent(stale)
	}
	isRespelt := strings.EqualFold(strings.ReplaceAll(stale.Name, "_", "-"), stale.Spelling())
	if !stale.OldPrefix && !isRespelt {
		return false
	}
	candidates := r.called(stale.Meant.OwnName())
	if _, name, hasPrefix := strings.Cut(stale.Name, ":"); hasPrefix {
		candidates = slices.Concat(candidates, r.called(name))
	}
	isOther := func(skill *model.Skill) bool { return skill.FullName() != stale.Meant.FullName() }
	return !slices.ContainsFunc(candidates, isOther) && r.Lookup(stale.From, stale.Spelling()) != nil
}

// isSureSubagent is IsSure for a subagent. Of several namesakes, the plugin that the call names may single one out.
func (r *Resolver) isSureSubagent(stale Reference) bool {
	prefix, own := splitSubagent(stale.Name)
	if !strings.EqualFold(strings.ReplaceAll(own, "_", "-"), stale.Meant.Name) {
		return false
	}
	isOther := func(subagent *model.Skill) bool { return subagent.FullName() != stale.Meant.FullName() }
	isSole := !slices.ContainsFunc(r.names().subagents[stale.Meant.Name], isOther)
	return (isSole || prefix != "" && prefix == stale.Meant.Plugin) && r.subagent(stale.From, stale.Spelling()) != nil
}
