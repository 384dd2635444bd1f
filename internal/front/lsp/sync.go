package lsp

import (
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"skillbench/internal/app/assist"
	"skillbench/internal/base/paths"
	"skillbench/model"
)

// openFile is a file that the editor holds.
type openFile struct {
	uri, path, real string
	version         protocol.Integer
	text            string

	// isEdited is set until the findings of this version are sent. isDoubted is set if something else has changed,
	// so that they are sent again if they differ.
	isEdited, isDoubted bool
	findings            []model.Diagnostic
	reach               assist.Reach
}

func (s *server) didOpen(params protocol.DidOpenTextDocumentParams) error {
	item := params.TextDocument
	if item.URI == "" {
		return errNoDocument
	}
	if path := pathOf(item.URI); path != "" {
		s.open[path] = &openFile{uri: item.URI, path: path, real: paths.Real(path)}
		s.setText(s.open[path], item.Version, item.Text)
	} else if strings.HasPrefix(item.URI, "file:") {
		return errors.New(item.URI + " is not checked, because it names no file that this machine can read")
	}
	return nil
}

var errNoDocument = badParams("the request needs a textDocument with a uri")

type didChangeParams struct {
	TextDocument   protocol.VersionedTextDocumentIdentifier  `json:"textDocument"`
	ContentChanges []protocol.TextDocumentContentChangeEvent `json:"contentChanges"`
}

func (s *server) didChange(params didChangeParams) error {
	path := pathOf(params.TextDocument.URI)
	file := s.open[path]
	switch {
	case params.TextDocument.URI == "":
		return errNoDocument
	case path == "":
		return nil
	case file == nil:
		return errors.New(params.TextDocument.URI + " was not opened")
	}
	whole := file.text
	for _, change := range params.ContentChanges {
		whole = changed(whole, change)
	}
	s.setText(file, params.TextDocument.Version, whole)
	return nil
}

func (s *server) setText(file *openFile, version protocol.Integer, whole string) {
	file.version, file.text, file.isEdited = version, whole, true
	s.editor.SetText(file.path, whole)
}

// didSave leaves the reading to the watch, since the editor's text stands for the file until then.
func (s *server) didSave(params protocol.DidSaveTextDocumentParams) error {
	if file := s.open[pathOf(params.TextDocument.URI)]; file != nil {
		file.isEdited = true
	}
	return nil
}

func (s *server) didClose(params protocol.DidCloseTextDocumentParams) error {
	file := s.open[pathOf(params.TextDocument.URI)]
	if file == nil {
		return nil
	}
	doc, _ := s.editor.Document(file.path) // A failure was told when the file was opened.
	delete(s.open, file.path)
	s.editor.Close(file.path)
	if doc != nil || len(file.findings) > 0 {
		cleared := protocol.PublishDiagnosticsParams{URI: file.uri, Diagnostics: []protocol.Diagnostic{}}
		s.notify(protocol.ServerTextDocumentPublishDiagnostics, cleared)
		s.doubtAll()
	}
	return nil
}

func (s *server) didChangeFiles(params protocol.DidChangeWatchedFilesParams) error {
	var changed []string
	for _, event := range params.Changes {
		if path := pathOf(event.URI); path != "" {
			changed = append(changed, path)
		}
	}
	s.editor.Reload(changed...)
	s.diskChanged()
	return nil
}

func (s *server) diskChanged() {
	s.doubtAll()
	if s.client.Workspace.CodeLens.RefreshSupport && len(s.open) > 0 {
		s.ask("workspace/codeLens/refresh", nil)
	}
}

func (s *server) doubtAll() {
	for _, file := range s.open {
		file.isDoubted = true
	}
}

// publish sends the findings of the files that were edited, and then of those on which that may bear.
func (s *server) publish() {
	opened := slices.Sorted(maps.Keys(s.open))
	for _, path := range opened {
		if file := s.open[path]; file.isEdited {
			before := file.reach
			s.check(file)
			for _, other := range s.open {
				isOfSameSkill := other != file && file.reach.Skill != "" && other.reach.Skill == file.reach.Skill
				other.isDoubted = other.isDoubted || isOfSameSkill || other != file && file.reach != before
			}
		}
	}
	for _, path := range opened {
		if file := s.open[path]; file.isDoubted {
			s.check(file)
		}
	}
}

func (s *server) check(file *openFile) {
	if err := s.sendFindings(file); err != nil && file.isEdited {
		s.log("cannot check " + file.path + ": " + err.Error())
	}
	file.isEdited, file.isDoubted = false, false
}

// sendFindings says nothing at all of a file that belongs to no skill, unless it had findings.
func (s *server) sendFindings(file *openFile) (err error) {
	defer catchBug(&err)
	doc, err := s.editor.Document(file.path)
	var found []model.Diagnostic
	if doc != nil {
		found, file.reach = doc.Findings(), doc.Reach()
	}
	if doc != nil && file.isEdited || !slices.Equal(found, file.findings) {
		file.findings = found
		s.notify(protocol.ServerTextDocumentPublishDiagnostics, protocol.PublishDiagnosticsParams{
			URI:         file.uri,
			Version:     new(protocol.UInteger(max(file.version, 0))),
			Diagnostics: s.diagnostics(textOf(file.text), found),
		})
	}
	return err
}

var severities = map[model.Severity]protocol.DiagnosticSeverity{
	model.Error:   protocol.DiagnosticSeverityError,
	model.Warning: protocol.DiagnosticSeverityWarning,
	model.Info:    protocol.DiagnosticSeverityInformation,
}

func (s *server) diagnostics(lines text, found []model.Diagnostic) []protocol.Diagnostic {
	diagnostics := []protocol.Diagnostic{}
	for _, d := range found {
		place := model.Range{Line: d.Line, Column: d.Column, EndLine: d.EndLine, EndColumn: d.EndColumn}
		diagnostic := protocol.Diagnostic{
			Range:    lines.rangeOf(place),
			Severity: new(severities[d.Severity]),
			Code:     &protocol.IntegerOrString{Value: d.Rule},
			Source:   new("skillbench"),
			Message:  d.Message,
		}
		if d.Remedy != "" {
			diagnostic.Message += "\nFix: " + d.Remedy
		}
		hasNoFile := func(r model.Range) bool { return !filepath.IsAbs(r.Path) }
		for _, location := range s.locations(slices.DeleteFunc(d.Related.All(), hasNoFile)...) {
			related := protocol.DiagnosticRelatedInformation{Location: location, Message: "this place is part of the same problem"}
			diagnostic.RelatedInformation = append(diagnostic.RelatedInformation, related)
		}
		diagnostics = append(diagnostics, diagnostic)
	}
	return diagnostics
}
