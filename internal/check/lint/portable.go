package lint

import (
	"fmt"
	"strings"

	"skillbench/internal/base/rule"
	"skillbench/internal/base/words"
	"skillbench/internal/base/work"
	"skillbench/model"
)

var xmlTag = work.LazyRegexp(`</?[A-Za-z][\w:-]*(?: [^<>]*)?/?>`)

var deviceNames = words.Set(`con prn aux nul com1 com2 com3 com4 com5 com6 com7 com8 com9
	lpt1 lpt2 lpt3 lpt4 lpt5 lpt6 lpt7 lpt8 lpt9`)

// isUnportable reports whether a path has a name that Windows refuses.
func isUnportable(path string) bool {
	for name := range strings.SplitSeq(path, "/") {
		stem, _, _ := strings.Cut(name, ".")
		if strings.ContainsAny(name, `<>:"|?*\`) || words.HasAnySuffix(name, ".", " ") ||
			deviceNames[strings.ToLower(stem)] {
			return true
		}
	}
	return false
}

// checkUpload finds what claude.ai refuses. A skill in an agent's own folder is seldom uploaded, so it gets a hint.
func checkUpload(s *subject) {
	if strings.Contains(s.Description, "<") && xmlTag().MatchString(s.Description) {
		message := fmt.Sprintf("claude.ai refuses the skill, because its description has the tag %s",
			words.Excerpt(xmlTag().FindString(s.Description), 40))
		d := s.atKey("description").Finding(rule.UploadRefused, message)
		if s.isUsedInPlace() {
			d = d.WithSeverity(model.Info)
		}
		s.report(d, "description")
	}
	if words.ContainsAny(strings.ToLower(s.OwnName()), "claude", "anthropic") && !s.isUsedInPlace() {
		const message = "claude.ai refuses the skill, because its name has the word claude or anthropic"
		s.report(s.atKey("name").Finding(rule.UploadRefused, message).WithSeverity(model.Info), "name")
	}
}

// checkFileNames finds the skill's files that not every system can check out.
func checkFileNames(s *subject) {
	reported := 0
	report := func(name, message string) {
		if reported++; reported <= mostPerRule {
			s.report(s.atLine(1).Finding(rule.FileUnportable, message), name)
		}
	}
	own := s.FileName()
	if !s.AtRoot && s.FileKind().OwnsFolder {
		own = s.Folder() + "/" + own
	}
	if isUnportable(own) {
		report(own, fmt.Sprintf("Windows cannot check out the file %q", own))
	}
	if len(s.files.all) == 0 {
		return
	}
	byLowerCase := map[string]string{strings.ToLower(s.FileName()): s.FileName()}
	isTold := map[string]bool{}
	for _, r := range s.files.all {
		switch name, twin := twinByCase(r.Path, byLowerCase); {
		case twin != "" && !isTold[name]:
			isTold[name] = true
			report(name, fmt.Sprintf("%s and %s differ only in letter case", twin, name))
		case isUnportable(r.Path):
			report(r.Path, fmt.Sprintf("Windows cannot check out the file %q", r.Path))
		}
	}
}

// twinByCase returns the outermost folder of a path, or else the path, that is known in other letter case.
// It adds those that are not known yet.
func twinByCase(path string, byLowerCase map[string]string) (name, twin string) {
	for end := 1; end <= len(path); end++ {
		if end < len(path) && path[end] != '/' {
			continue
		}
		name = path[:end]
		lower := strings.ToLower(name)
		if known := byLowerCase[lower]; known != "" && known != name {
			return name, known
		}
		byLowerCase[lower] = name
	}
	return "", ""
}
