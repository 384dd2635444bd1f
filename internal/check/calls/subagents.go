package calls

import (
	"cmp"
	"slices"
	"strings"

	"skillbench/internal/base/words"
	"skillbench/model"
)

const subagentKey = "subagent_type"

// builtInSubagents are those that the agents bring, in lower case.
var builtInSubagents = words.Set(`general-purpose generalpurpose general explore explorer plan bash build task fork
	worker default statusline-setup output-style-setup claude-code-guide string`)

// subagents finds the value of subagent_type, as in `subagent_type: name` and Task(subagent_type="name").
func (f *finder) subagents() {
	for from := 0; ; {
		// A search is quicker if it starts with a rare character.
		const ending = "_type"
		length := strings.Index(f.text[from:], ending)
		if length < 0 {
			return
		}
		from += length + len(ending)
		if !strings.HasSuffix(f.text[:from], subagentKey) {
			continue
		}
		sign := skip(f.text, from, marks+" ")
		isAssigned := isOneOf(byteAt(f.text, sign), ":=")
		start := sign
		if isAssigned {
			start = skip(f.text, sign+1, marks+" ")
		}
		end := nameEnd(f.text, start)
		if strings.HasPrefix(f.text[end:], "::") { // The second colon is a slip, and the name goes on.
			end = nameEnd(f.text, end+len("::"))
		}
		name := f.text[start:end]
		switch {
		case !isName(name) || !closesWord(f.text, end):
		case strings.HasPrefix(f.text[end:], ":<"), strings.HasPrefix(f.text[end:], ":{"): // It is only a prefix.
		case isAssigned && (IsCompound(name) || isOneOf(byteAt(f.text, end), marks+",)\n")),
			isAssigned && endsValue(f.text, start, end):
			f.add(Subagent, Sure, start, end)
		case isMarked(f.text, start, end):
			f.add(Subagent, Possible, start, end)
		}
	}
}

var (
	// afterValue are the words with which a sentence goes on after a subagent's name.
	afterValue = words.Set("to for and with then so when if on in prompt description model")
	// aboutValue are the words with which a sentence starts to describe the value, and does not give it.
	aboutValue = words.Set(`the one any none set use used pass choose pick name type value same required optional
		defaults depends based according how what which whatever`)
)

// endsValue reports whether a plain word after subagent_type is the whole value, as in "subagent_type: rater to rate".
func endsValue(text string, start, end int) bool {
	goesOn := byteAt(text, end) == ' ' && afterValue[wordAfter(text, end)]
	return (goesOn || isOneOf(byteAt(text, end), ".;")) && !aboutValue[strings.ToLower(text[start:end])]
}

// subagent returns the subagent that a name means in a file, or nil. The one of the file's own plugin comes first.
func (r *Resolver) subagent(from *model.Skill, name string) *model.Skill {
	prefix, own := splitSubagent(name)
	candidates := slices.DeleteFunc(slices.Clone(r.names().subagents[own]), func(subagent *model.Skill) bool {
		return subagent.Name != own || prefix != "" && subagent.Plugin != prefix
	})
	if len(candidates) == 0 || strings.Contains(name, "::") {
		return nil
	}
	return slices.MaxFunc(candidates, func(a, b *model.Skill) int {
		return cmp.Or(
			compareBools(a.Plugin == from.Plugin, b.Plugin == from.Plugin),
			sharedLength(a.Path, from.Path)-sharedLength(b.Path, from.Path),
		)
	})
}

// splitSubagent takes PLUGIN:FOLDER:NAME apart.
func splitSubagent(name string) (plugin, own string) {
	return Call{Name: name}.Prefix(), name[strings.LastIndexByte(name, ':')+1:]
}

// lacksSubagent reports whether a call that leads to no subagent is a fault, and fills in which one was meant.
func (r *Resolver) lacksSubagent(reference *Reference) bool {
	prefix, own := splitSubagent(reference.Name)
	if _, isOurs := r.names().plugins[prefix]; prefix != "" && !isOurs {
		return false // The subagent is another publisher's.
	}
	if reference.From.Beside("agents/" + own + ".md") {
		return false // The skill brings the file, for its users to install.
	}
	candidates := r.names().subagents[own]
	if near := words.Near(own, r.names().subagentNames); candidates == nil && near != nil {
		candidates = r.names().subagents[near[0]]
	}
	for _, candidate := range candidates {
		if reference.Meant == nil || candidate.Plugin == cmp.Or(prefix, reference.From.Plugin) {
			reference.Meant = candidate
		}
	}
	return true
}
