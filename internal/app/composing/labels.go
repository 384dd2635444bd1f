package composing

import (
	"fmt"
	"strings"

	"skillbench/internal/base/tokens"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/preview"
	"skillbench/sip"
)

// Block is a part of a request, labelled for people.
type Block struct {
	preview.Part
	// Role is "system", "user" or "tool".
	Role   string `json:"role"`
	Label  string `json:"label"`
	Tokens int    `json:"tokens"`
}

// Name returns the skill that the block holds, or else its kind.
func (b Block) Name() string {
	if b.Skill != "" {
		return b.Skill
	}
	return string(b.Kind)
}

// Blocks labels the parts of a request. Tokens are left to CountTokens, which is slower.
func Blocks(s *layers.Snapshot, r preview.Request) []Block {
	var blocks []Block
	for i, part := range r.System {
		label := fmt.Sprintf("system %d · %s", i+1, origin(s, part))
		blocks = append(blocks, Block{Part: part, Role: "system", Label: label})
	}
	for _, part := range r.User {
		blocks = append(blocks, Block{Part: part, Role: "user", Label: "user · " + origin(s, part)})
	}
	for _, tool := range r.Tools {
		blocks = append(blocks, Block{Part: tool.Part(), Role: "tool", Label: "tool definition · " + tool.Name})
	}
	for _, part := range r.Taken {
		label := "tool result, if handed off · " + origin(s, part)
		blocks = append(blocks, Block{Part: part, Role: "tool", Label: label})
	}
	return blocks
}

func origin(s *layers.Snapshot, part preview.Part) string {
	if part.Skill == "" {
		from := part.Text[0].Origin
		if from == preview.FromUser {
			from = "yours"
		}
		return fmt.Sprintf("%s · %s", part.Kind, from)
	}
	layer := string(layers.Bundled)
	if entry := s.Entry(part.Skill); entry != nil {
		layer = query.OriginOf(s, entry.Copy)
	}
	if part.Kind == preview.AdviserPart || part.Kind == preview.KnowledgePart {
		return fmt.Sprintf("%s %s · %s", part.Kind, part.Skill, layer)
	}
	return fmt.Sprintf("%s · %s", part.Skill, layer)
}

// CountTokens fills in each block's Tokens, and returns their sum.
func CountTokens(blocks []Block) (total int) {
	for i := range blocks {
		blocks[i].Tokens = tokens.Count(blocks[i].Text.String())
		total += blocks[i].Tokens
	}
	return total
}

// Subject names what a decision is about, such as "density (files)".
func Subject(d sip.Decision) string {
	if d.Kind == sip.Ruled {
		return "ruling " + d.Ruling
	}
	if d.Scope == "" {
		return string(d.Domain)
	}
	return fmt.Sprintf("%s (%s)", d.Domain, d.Scope)
}

// Outcome says in a few words who won a decision and who defers.
func Outcome(d sip.Decision) string {
	deferred := strings.Join(d.Deferred, ", ")
	switch {
	case d.Kind == sip.Safety:
		return "always wins"
	case d.Kind == sip.Ruled && d.Winner == "":
		return "your words, over " + deferred
	case d.Kind == sip.Ruled, d.Kind == sip.Prevails:
		return d.Winner + ", over " + deferred
	case d.Kind == sip.Yields:
		return deferred + " yields to " + d.Winner
	case d.Kind == sip.Advises:
		return deferred + " advises " + d.Winner
	case d.Kind == sip.AppliesLast:
		return d.Winner + " applies last"
	case d.Kind == sip.LastWord && deferred != "":
		return d.Winner + ", last word over " + deferred
	case len(d.Deferred) == 1:
		return d.Winner + "; " + deferred + " defers"
	case len(d.Deferred) > 1:
		return d.Winner + "; " + deferred + " defer"
	}
	return d.Winner
}

// StageTitle names a decision's stage.
func StageTitle(stage int) string {
	if stage == 0 {
		return "Final output"
	}
	return fmt.Sprintf("Stage %d", stage)
}
