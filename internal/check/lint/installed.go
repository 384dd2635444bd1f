package lint

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/base/markdown"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/rule"
	"skillbench/internal/base/words"
)

// checkInstallPaths finds the skill's own install folder written out, in a page or in a script.
func checkInstallPaths(s *subject, p *page) {
	if !words.ContainsAny(p.body, "/skills/") || p.isSample() || isHousekeeping(p.relative) {
		return
	}
	var first markdown.Mention
	var folder, inside string
	count := 0
	for m := range markdown.Words(p.body) {
		written, rest, found := s.cutInstallFolder(m.Path)
		if !found {
			continue
		}
		if count > 0 && inside == rest && agentFolderOf(written) != agentFolderOf(folder) {
			return // the text lists the places of several agents
		}
		before, after := words.LineAround(p.body, m.Start, m.End, contextReach)
		if s.liesIn(written) || isAboutInstalling(before, after) || isComment(before) {
			continue
		}
		if count == 0 {
			first, folder, inside = m, written, rest
		}
		count++
	}
	if count == 0 {
		return
	}
	message := "the skill's own folder is written out as " + folder + andMore(count-1)
	if s.Plugin != "" {
		message += ", but a plugin's skills are not installed there"
	} else {
		message += ", which is wrong if the skill is installed anywhere else"
	}
	d := p.inBody(first.Start, first.Path).Finding(rule.InstallPath, message)
	if p.isMarkdown {
		d = d.WithRemedy(remedyFromSkill(inside))
	}
	p.report(d, "")
}

func agentFolderOf(installed string) string {
	shelf, _, _ := strings.Cut(installed, "/skills/")
	return path.Base(shelf)
}

// isComment reports whether what starts a line makes it a comment in a script or in a code block.
func isComment(start string) bool {
	start = strings.TrimSpace(start)
	return strings.HasPrefix(start, "#") || strings.HasPrefix(start, "//")
}

func remedyFromSkill(inside string) string {
	return "write " + inside + ", from the skill's folder; in a command for Claude Code, ${CLAUDE_SKILL_DIR}/" + inside
}

// cutInstallFolder splits a path such as ~/.claude/skills/NAME/scripts/run.sh, if it leads to a file of this skill.
func (s *subject) cutInstallFolder(word string) (folder, inside string, found bool) {
	shelf, rest, onShelf := strings.Cut(word, "/skills/")
	if !onShelf {
		return "", "", false
	}
	holder := path.Base(shelf)
	isAgents := strings.HasPrefix(holder, ".") && strings.Trim(holder, ".") != "" ||
		strings.HasPrefix(shelf, "~") || strings.HasPrefix(shelf, "$HOME") || isMachinePath(shelf)
	if !isAgents || strings.Contains(shelf, ":-") { // ${VARIABLE:-default} lets the user choose
		return "", "", false
	}
	for _, name := range []string{s.Folder(), s.OwnName()} {
		_, inside, isNamed := strings.Cut("/"+rest, "/"+name+"/")
		if isNamed && inside != "" && s.owns(path.Clean(inside)) {
			return strings.TrimSuffix(word, "/"+inside), inside, true
		}
	}
	return "", "", false
}

func isMachinePath(word string) bool {
	return slices.ContainsFunc([]string{"/mnt", "/home/", "/Users/", "/root/"}, func(top string) bool {
		return strings.HasPrefix(word, top)
	})
}

// liesIn reports whether the skill is used at the very place that it writes out.
func (s *subject) liesIn(folder string) bool {
	own := filepath.ToSlash(filepath.Dir(s.Path))
	if !s.isUsedInPlace() {
		return false
	}
	for _, home := range []string{"~/", "$HOME/", "${HOME}/"} {
		if rest, inHome := strings.CutPrefix(folder, home); inHome {
			holder, matches := strings.CutSuffix(own, "/"+rest)
			return matches && !paths.Exists(filepath.Join(holder, ".git")) // a project is not the home folder
		}
	}
	return strings.HasSuffix(own, folder[max(0, strings.Index(folder, "/.")):])
}

// isAboutInstalling is true for a line that puts the skill there, or that tries one of several places.
func isAboutInstalling(before, after string) bool {
	line := strings.ToLower(before + after)
	return words.ContainsAny(line, "git clone", "ln -s", "mkdir ", "[ -f", "[ -x", "[ -d", "test -", "installed ",
		"installs ", "fallback")
}
