package claude

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"skillbench/internal/agents/survey"
	"skillbench/internal/base/rule"
	"skillbench/internal/base/words"
	"skillbench/internal/base/work"
	"skillbench/preview"
)

const (
	memoryLines = 200
	memoryBytes = 25_000
)

var notInFolderName = work.LazyRegexp(`[^A-Za-z0-9]`)

// addMemory adds the notes that Claude Code keeps for the project.
func (b *builder) addMemory() {
	folder := notInFolderName().ReplaceAllString(b.Top(), "-")
	file := filepath.Join(b.config, "projects", folder, "memory", "MEMORY.md")
	b.Follow(file)
	text := trimmed(parseDocument(file, b.textOf(file)).text)
	if len(text) == 0 {
		return
	}
	if !b.setup.HasMemory || b.view.SwitchedOn("CLAUDE_CODE_DISABLE_AUTO_MEMORY") || b.view.SwitchedOn(disableFiles) {
		b.Leave(file, "Claude Code's memory is switched off")
		return
	}
	const heading = "\n\nContents of %s (user's auto-memory, persists across conversations):\n\n"
	b.Add(survey.Memory, file, survey.Framef(reminderStart), survey.Prose(27), survey.Framef(heading, file))
	b.Append(survey.Prose(75), survey.Framef("\n"))
	lines := strings.Split(text.String(), "\n")
	kept, size := 0, 0
	for kept < min(len(lines), memoryLines) && (kept == 0 || size+len(lines[kept]) <= memoryBytes) {
		line := preview.Segment{Text: lines[kept], Origin: preview.FromFile, Path: file, Line: text[0].Line + kept}
		b.Append(survey.Framef("\n> "), line)
		size += len(lines[kept]) + len("\n")
		kept++
	}
	if lost := len(lines) - kept; lost > 0 {
		// The warning quotes some numbers and the first line that is lost.
		const warningBytes, longestQuote = 201, 80
		numbers := 2*len(fmt.Sprint(len(lines))) + len(fmt.Sprint(lost))
		b.Append(survey.NotSent(lost, "line"), survey.Framef("\n> \n> "))
		b.Append(survey.Prose(warningBytes + numbers + min(len(lines[kept]), longestQuote)))
		message := "Claude Code cuts the last " + words.Count(lost, "line") + " off its memory"
		b.Leave(file, message)
		b.Surprise(rule.InstructionsCut, file, text[0].Line+kept, message, "move the detail into files beside this one")
	}
	b.Append(survey.Framef(reminderEnd))
}

// addOutputStyle adds the style that the settings select.
func (b *builder) addOutputStyle() {
	wanted := b.setup.OutputStyle
	if wanted == "" || wanted == "default" {
		return
	}
	for _, root := range b.foldersOf("output-styles") {
		if b.addStyleAmong(b.markdownBelow(root), "") {
			return
		}
	}
	for _, p := range b.view.Plugins {
		if b.addStyleAmong(b.markdownBelow(filepath.Join(p.Dir, "output-styles")), p.Name+":") {
			return
		}
	}
	b.Uncount("output style", wanted, "")
}

func (b *builder) addStyleAmong(files []string, prefix string) (found bool) {
	for _, file := range files {
		h, body := split(file, b.textOf(file))
		name := prefix + cmp.Or(h.fields.Get("name").String(), stemOf(file))
		if name == b.setup.OutputStyle {
			b.Add(survey.OutputStyle, file, survey.Framef("# Output Style: %s\n", name))
			b.Append(trimmed(preview.Text{body})...)
			b.Append(survey.Framef("\n\n"))
			return true
		}
	}
	return false
}

func stemOf(file string) string { return strings.TrimSuffix(filepath.Base(file), ".md") }
