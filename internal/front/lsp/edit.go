package lsp

import (
	"crypto/rand"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"skillbench/internal/app/assist"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
	"skillbench/internal/write/rename"
)

// The kinds of code action. An editor may run fixAll on each save.
const (
	quickFix = protocol.CodeActionKindQuickFix
	fixAll   = "source.fixAll"
	// showText stands in for the code lens in an editor that has none.
	showText = "source.showText"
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
	isWanted := func(ours string) bool {
		return slices.ContainsFunc(only, func(kind string) bool { return strings.HasPrefix(ours+".", kind+".") })
	}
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
		case isWanted(fixAll) && fix.IsSure:
			action.Kind = new(fixAll)
		default:
			continue
		}
		actions = append(actions, action)
	}
	if s.client.TextDocument.CodeLens == nil && doc.Summary() != "" && (len(only) == 0 || isWanted(showText)) {
		title := "Show the exact text of " + doc.Skill.Name
		command := protocol.Command{Title: title, Command: showTextCommand, Arguments: []any{params.TextDocument.URI}}
		actions = append(actions, protocol.CodeAction{Title: title, Kind: new(showText), Command: &command})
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
		for _, move := range s.fileMoves(change) {
			result.DocumentChanges = append(result.DocumentChanges, move)
		}
	}
	return result
}

// fileMoves returns a change's moves in such a way that the editor's buffers follow them. Some editors, such as Helix,
// move a buffer only with its own file. So each file that is open or edited steps out of a folder before that moves,
// and then into the new one.
func (s *server) fileMoves(change assist.Change) []protocol.RenameFile {
	// buffers leads from the present path of each such file to its URI.
	buffers := map[string]string{}
	for _, edit := range change.Edits {
		buffers[edit.Path] = s.uriOf(edit.Path)
	}
	for _, file := range s.open {
		buffers[file.real] = file.uri
	}
	maps.DeleteFunc(buffers, func(path, _ string) bool { return !paths.Exists(path) })
	var steps []protocol.RenameFile
	step := func(from, to string) protocol.RenameFile {
		return protocol.RenameFile{Kind: "rename", OldURI: from, NewURI: to}
	}
	for _, move := range change.Moves {
		var returns []protocol.RenameFile
		for _, path := range slices.Sorted(maps.Keys(buffers)) {
			relative, inside := paths.Within(move.From, path)
			if !inside {
				continue
			}
			was, now := buffers[path], filepath.Join(move.To, relative)
			delete(buffers, path)
			buffers[now] = s.uriInFolder(now)
			if path != move.From {
				name := ".skillbench-" + rand.Text()[:8] + "-" + filepath.Base(path)
				aside := s.uriInFolder(filepath.Join(filepath.Dir(move.From), name))
				steps, returns = append(steps, step(was, aside)), append(returns, step(aside, buffers[now]))
			}
		}
		steps = append(steps, step(s.uriInFolder(move.From), s.uriInFolder(move.To)))
		steps = append(steps, returns...)
	}
	return steps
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
