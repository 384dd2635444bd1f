package lsp

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"skillbench/internal/app/assist"
	"skillbench/internal/base/textfile"
	"skillbench/internal/write/rename"
)

// The kinds of code action. An editor may run fixAll on each save.
const (
	quickFix = protocol.CodeActionKindQuickFix
	fixAll   = "source.fixAll"
)

type codeActionParams struct {
	TextDocument protocol.TextDocumentIdentifier `json:"textDocument"`
	Range        protocol.Range                  `json:"range"`
	Context      struct{ Only []string }         `json:"context"`
}

func (s *server) codeActions(params codeActionParams) ([]protocol.CodeAction, error) {
	doc, err := s.documentAt(params.TextDocument.URI)
	if doc == nil {
		return nil, err
	}
	only := params.Context.Only
	wantsFixAll := slices.ContainsFunc(only, func(kind string) bool { return strings.HasPrefix(fixAll+".", kind+".") })
	wantsQuickFix := len(only) == 0 || slices.Contains(only, quickFix)
	isAsked := func(d protocol.Diagnostic) bool {
		return d.Range.Start.Line <= params.Range.End.Line && d.Range.End.Line >= params.Range.Start.Line
	}
	actions := []protocol.CodeAction{}
	for _, fix := range doc.Fixes() {
		action := protocol.CodeAction{
			Title:       fix.Title,
			Diagnostics: s.diagnostics(doc.lines, fix.Mends),
			IsPreferred: &fix.IsSure,
			Edit:        s.workspaceEdit(fix.Change),
		}
		switch {
		case len(action.Edit.Changes)+len(action.Edit.DocumentChanges) == 0:
			continue // It is only a move, which this editor cannot make.
		case wantsQuickFix && slices.ContainsFunc(action.Diagnostics, isAsked):
			action.Kind = new(quickFix)
		case wantsFixAll && fix.IsSure:
			action.Kind = new(fixAll)
		default:
			continue
		}
		actions = append(actions, action)
	}
	return actions, nil
}

func (s *server) prepareRename(c *cursor) (*protocol.RangeWithPlaceholder, error) {
	skill, place := c.SkillAt(c.at)
	if skill == nil {
		return nil, nil
	}
	return &protocol.RangeWithPlaceholder{Range: c.lines.rangeOf(place), Placeholder: skill.OwnName()}, nil
}

func (s *server) rename(params positionParams) (*protocol.WorkspaceEdit, error) {
	s.editor.Reload() // A rename must not miss a file of which the watch has yet to tell.
	c, err := s.cursorAt(params)
	if c == nil {
		return nil, err
	}
	change, err := c.Rename(c.at, params.NewName)
	if err != nil {
		return nil, err
	}
	if !s.client.movesFiles() {
		for _, move := range change.Moves {
			const format = "this editor cannot rename files; rename %s to %s yourself"
			s.tell(protocol.MessageTypeWarning, fmt.Sprintf(format, move.From, filepath.Base(move.To)))
		}
	}
	if len(change.Notes) > 0 {
		s.tell(protocol.MessageTypeInfo, strings.Join(change.Notes, "; "))
	}
	return s.workspaceEdit(change), nil
}

// workspaceEdit leaves the moves out for an editor that cannot make them.
func (s *server) workspaceEdit(change assist.Change) *protocol.WorkspaceEdit {
	result := &protocol.WorkspaceEdit{Changes: map[string][]protocol.TextEdit{}}
	hasMoves := len(change.Moves) > 0 && s.client.movesFiles()
	for _, edit := range change.Edits {
		switch edits := s.textEdits(edit); {
		case len(edits) == 0:
		case hasMoves:
			result.DocumentChanges = append(result.DocumentChanges, s.documentEdit(edit.Path, edits))
		default:
			result.Changes[s.uriOf(edit.Path)] = edits
		}
	}
	if hasMoves {
		for _, move := range change.Moves {
			renamed := protocol.RenameFile{Kind: "rename", OldURI: s.uriInFolder(move.From), NewURI: s.uriInFolder(move.To)}
			result.DocumentChanges = append(result.DocumentChanges, renamed)
		}
	}
	return result
}

func (s *server) textEdits(edit rename.Edit) []protocol.TextEdit {
	lines := s.textAt(edit.Path)
	_, was := textfile.Decode(edit.Was)
	whole, now := textfile.Decode(edit.Now)
	if removesMark := was.BOM && !now.BOM; !removesMark {
		whole = lines.mark(0) + whole
	}
	return lines.editsTo(textOf(whole))
}

func (s *server) documentEdit(path string, edits []protocol.TextEdit) protocol.TextDocumentEdit {
	var result protocol.TextDocumentEdit
	result.TextDocument.URI = s.uriOf(path)
	if file := s.openAt(path); file != nil {
		result.TextDocument.Version = new(file.version)
	}
	for _, edit := range edits {
		result.Edits = append(result.Edits, edit)
	}
	return result
}
