package lint

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/agents/claude"
	"skillbench/internal/base/rule"
	"skillbench/internal/base/words"
	"skillbench/internal/base/work"
	"skillbench/internal/check/orders"
	"skillbench/internal/check/tension"
	"skillbench/internal/format/query"
	"skillbench/model"
)

// The checks in this file say only what Claude Code was seen to do.

// readOnlyPrograms may need no permission, depending on their arguments, so nothing is said of them.
var readOnlyPrograms = words.Set(`[ [[ basename cat cd command cut date diff dirname du echo false file find git grep head
	hostname id jq ls printf pwd readlink realpath rg sed sort stat tail test tr tree true type uname uniq wc which whoami`)

var (
	quotedText       = work.LazyRegexp(`'[^']*'|"[^"]*"`)
	commandSeparator = work.LazyRegexp(`&&|\|\|?|;|\n`)
	programName      = work.LazyRegexp(`^[a-z][\w.-]*$`)
)

// checkInlineCommands finds the first command that keeps the skill from loading.
func checkInlineCommands(s *subject) {
	commands := claude.InlineCommands(s.body)
	for _, command := range commands {
		program := s.unallowedProgram(command.Text)
		if program == "" {
			continue
		}
		message := "Claude Code runs " + program + " as the skill loads, and stops as allowed-tools does not allow it"
		d := s.inBody(command.Offset, "").Finding(rule.InlineCommand, message)
		allowsOthers := strings.Contains(strings.Join(s.Tools, " "), "Bash(")
		switch {
		case s.isInCodeBlock(command.Offset) && !command.IsFenced:
			d.Message += "; a code block does not keep it from running"
		case s.isUsedInPlace() && !allowsOthers:
			d = d.WithSeverity(model.Info) // The project's settings may allow it.
		}
		s.report(d, program)
		return
	}
	needsRepository := func(command claude.InlineCommand) bool {
		return strings.HasPrefix(command.Text, "git ") && !words.ContainsAny(command.Text, "|", ";")
	}
	if at := slices.IndexFunc(commands, needsRepository); at >= 0 && !s.isUsedInPlace() {
		const message = "this command fails outside a git repository, and then the skill does not load"
		d := s.inBody(commands[at].Offset, "").Finding(rule.InlineCommand, message)
		s.report(d.WithSeverity(model.Info).WithRemedy("add || true, if the skill is of use there"), "git")
	}
}

// unallowedProgram returns the first program of a command line that surely needs the user's approval, or "".
func (s *subject) unallowedProgram(line string) string {
	unquoted := quotedText().ReplaceAllString(line, `""`)
	if words.ContainsAny(unquoted, "$(", "if ", "for ", "case ", "while ", "<<", "\\\n") {
		return "" // Only a shell's parser could tell its programs.
	}
	for _, command := range commandSeparator().Split(unquoted, -1) {
		program, _, _ := strings.Cut(strings.TrimSpace(command), " ")
		mayAllow := func(tool string) bool {
			pattern, isBash := strings.CutPrefix(tool, "Bash(")
			fits := strings.HasPrefix(pattern, program) || strings.HasPrefix(pattern, "*")
			return tool == "Bash" || tool == "*" || isBash && fits
		}
		if programName().MatchString(program) && !readOnlyPrograms[program] && !slices.ContainsFunc(s.Tools, mayAllow) {
			return program
		}
	}
	return ""
}

// folderVariable matches the start of a path whose variable is meant to be a folder of Claude Code's.
var folderVariable = work.LazyRegexp(`\$\{?CLAUDE_(?:SKILL|PLUGIN)_(?:DIR|ROOT|PATH)\}?"?/`)

// checkVariables finds the folder variables that stay empty.
func checkVariables(s *subject) {
	if !words.ContainsAny(s.text, "CLAUDE_") || s.isEmbedded {
		return
	}
	if hooks := s.Fields.Field("hooks"); hooks != nil {
		_, start := s.headerLine(hooks.Line)
		declared, _ := hooks.Value.MarshalJSON() // Every value has a JSON form.
		hasDefault := bytes.Contains(declared, []byte("CLAUDE_SKILL_DIR:-"))
		if bytes.Contains(declared, []byte("CLAUDE_SKILL_DIR")) && !hasDefault {
			at := s.at(start + max(0, strings.Index(s.text[start:], "CLAUDE_SKILL_DIR")))
			const remedy = "start the path with ${CLAUDE_PLUGIN_ROOT}, which outside a plugin is the skill's folder"
			s.report(at.Finding(rule.SkillVariable, "CLAUDE_SKILL_DIR is empty in a hook").WithRemedy(remedy), "hook")
		}
	}
	if slips := s.variableSlips(); len(slips) > 0 {
		written := s.text[slips[0].Start:slips[0].End]
		message := "neither Claude Code nor the shell fills in " + written + andMore(len(slips)-1)
		d := s.between(slips[0].Start, slips[0].End).Finding(rule.SkillVariable, message)
		s.report(d.WithRemedy("write "+slips[0].Text), "")
	}
}

// variableSlips returns the right spelling for each folder variable of the body that is not filled in.
func (s *subject) variableSlips() (slips edits) {
	if s.showsOtherPlugins() {
		return nil
	}
	for _, at := range folderVariable().FindAllStringIndex(s.body, -1) {
		written := strings.TrimRight(s.body[at[0]:at[1]], `"/`)
		meant := "${CLAUDE_SKILL_DIR}"
		if strings.Contains(written, "PLUGIN") {
			meant = "${CLAUDE_PLUGIN_ROOT}"
		}
		isSetHere := strings.Contains(s.body, strings.Trim(written, "${}")+"=")
		if written != meant && !isSetHere && strings.Count(written, "{") == strings.Count(written, "}") {
			slips = append(slips, s.replacing(at[0], at[0]+len(written), meant))
		}
	}
	return slips
}

func respellVariables(s *subject, p *page) edits {
	if !p.isMain() {
		return nil
	}
	return s.variableSlips()
}

var pathFromPlugin = work.LazyRegexp(`\$\{CLAUDE_PLUGIN_ROOT\}"?/([\w./-]+\.[a-z]+)(?:[\s"'` + "`" + `)]|$)`)

// checkPluginPaths finds the paths from the plugin's folder that lead to nothing.
func checkPluginPaths(s *subject) {
	if s.Plugin == "" || !strings.Contains(s.body, "${CLAUDE_PLUGIN_ROOT}") || s.showsOtherPlugins() {
		return
	}
	seen := map[string]bool{}
	for _, at := range pathFromPlugin().FindAllStringSubmatchIndex(s.body, mostPerRule) {
		written := s.body[at[2]:at[3]]
		holdsIt := func(dir string) bool { return s.existsIn(dir, written) }
		before, after := words.LineAround(s.body, at[0], at[3], contextReach)
		if len(s.foldersAbove()) > 1 && filepath.IsLocal(written) && !seen[written] && !isStandIn(written) &&
			!isIllustration(before, after) && !slices.ContainsFunc(s.foldersAbove(), holdsIt) {
			message := written + " is not among the plugin's files"
			s.report(s.inBody(at[2], written).Finding(rule.PathMissing, message), written)
		}
		seen[written] = true
	}
}

// showsOtherPlugins is true for a skill about writing skills, hooks or plugins, whose paths are those of other files.
func (s *subject) showsOtherPlugins() bool {
	return s.teachesSkills() || words.ContainsAny(s.FullName(), "hook", "plugin")
}

// checkFork finds a forked skill that waits for the user.
func checkFork(s *subject) {
	if s.Fields.Get("context").String() != "fork" {
		return
	}
	read := tension.Read(s.Skill).Orders
	at := slices.IndexFunc(read, orders.Order.AwaitsTheUser)
	const message = "the skill has context: fork, so it ends here, and never gets the user's answer"
	if at < 0 {
		if tool := strings.Index(s.body, "AskUserQuestion"); tool >= 0 {
			s.report(s.inBody(tool, "").Finding(rule.ForkAsks, message).WithSeverity(model.Info), "")
		}
		return
	}
	d := s.atLine(read[at].Line).Finding(rule.ForkAsks, message)
	if read[at].Condition != "" {
		d = d.WithSeverity(model.Info) // The question may be a way to give up.
	}
	s.report(d, "")
}

// checkCommandIsOffered finds a plugin's command that the model is not told of.
func checkCommandIsOffered(s *subject) {
	needsOne := s.Plugin != "" && s.FileKind().Counted == model.ItsOwnDescription && !query.IsManual(s.Skill)
	if needsOne && s.Fields.Get("description").String() == "" && !s.Invalid() {
		const message = "the plugin's command has no description, so Claude Code does not offer it to the model"
		s.report(s.atLine(1).Finding(rule.DescriptionMissing, message).WithSeverity(model.Info), "")
	}
}
