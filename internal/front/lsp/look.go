package lsp

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"skillbench/internal/app/assist"
	"skillbench/internal/format/ir"
	"skillbench/model"
)

// document is a file that a request is about.
type document struct {
	*assist.Document
	lines text
}

// documentAt returns nil for a file that belongs to no skill. One that the editor has not opened is read from disk.
func (s *server) documentAt(uri string) (*document, error) {
	if uri == "" {
		return nil, errNoDocument
	}
	path := pathOf(uri)
	if path == "" {
		return nil, nil
	}
	doc, err := s.editor.Document(path)
	if doc == nil {
		return nil, err
	}
	return &document{Document: doc, lines: s.textAt(path)}, nil
}

// positionParams are those of each request about a position. The last two belong to references and to rename.
type positionParams struct {
	TextDocument protocol.TextDocumentIdentifier `json:"textDocument"`
	Position     *protocol.Position              `json:"position"`
	Context      protocol.ReferenceContext       `json:"context"`
	NewName      string                          `json:"newName"`
}

// cursor is a position in a document.
type cursor struct {
	*document
	at     assist.Position
	params positionParams
}

// cursorAt returns nil in a file that belongs to no skill.
func (s *server) cursorAt(params positionParams) (*cursor, error) {
	if params.Position == nil {
		return nil, badParams("the request needs a position")
	}
	doc, err := s.documentAt(params.TextDocument.URI)
	if doc == nil {
		return nil, err
	}
	return &cursor{document: doc, at: doc.lines.ourPosition(*params.Position), params: params}, nil
}

// atPosition makes a handler that answers null in a file that belongs to no skill.
func atPosition[Result any](handle func(*server, *cursor) (Result, error)) handler {
	return request(func(s *server, params positionParams) (nothing Result, err error) {
		c, err := s.cursorAt(params)
		if c == nil {
			return nothing, err
		}
		return handle(s, c)
	})
}

// markup turns Markdown into plain text for an editor that does not list it among its formats.
func markup(value string, formats []protocol.MarkupKind) protocol.MarkupContent {
	if !slices.Contains(formats, protocol.MarkupKindMarkdown) {
		plain := strings.NewReplacer("**", "", "`", "").Replace(value)
		return protocol.MarkupContent{Kind: protocol.MarkupKindPlainText, Value: plain}
	}
	return protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: value}
}

func (s *server) hover(c *cursor) (*protocol.Hover, error) {
	explanation, place := c.Hover(c.at)
	if explanation == "" {
		return nil, nil
	}
	contents := markup(explanation, s.client.TextDocument.Hover.ContentFormat)
	return &protocol.Hover{Contents: contents, Range: new(c.lines.rangeOf(place))}, nil
}

var itemKinds = map[assist.OfferKind]protocol.CompletionItemKind{
	assist.KeyOffer:     protocol.CompletionItemKindProperty,
	assist.ValueOffer:   protocol.CompletionItemKindEnumMember,
	assist.SkillOffer:   protocol.CompletionItemKindModule,
	assist.FileOffer:    protocol.CompletionItemKindFile,
	assist.HeadingOffer: protocol.CompletionItemKindReference,
}

func (s *server) completion(c *cursor) (*protocol.CompletionList, error) {
	completion := c.Complete(c.at)
	// The offers are only those that fit what is typed, so the editor has to ask again after each key.
	list := &protocol.CompletionList{IsIncomplete: true, Items: []protocol.CompletionItem{}}
	for i, offer := range completion.Offers {
		item := protocol.CompletionItem{
			Label:    strings.TrimSuffix(offer.Text, ": "),
			Kind:     new(itemKinds[offer.Kind]),
			SortText: new(fmt.Sprintf("%05d", i)),
			TextEdit: protocol.TextEdit{Range: c.lines.rangeOf(completion.Typed), NewText: offer.Text},
		}
		if offer.Detail != "" {
			item.Detail = &offer.Detail
		}
		if offer.Explanation != "" {
			formats := s.client.TextDocument.Completion.CompletionItem.DocumentationFormat
			item.Documentation = markup(offer.Explanation, formats)
		}
		list.Items = append(list.Items, item)
	}
	return list, nil
}

func (s *server) definition(c *cursor) ([]protocol.Location, error) {
	place, bundledText, found := c.Definition(c.at)
	if !found {
		return nil, nil
	}
	if bundledText != "" {
		var err error
		if place.Path, err = s.scratch.write(fileNameFor(place.Path, ".md"), bundledText); err != nil {
			return nil, err
		}
	}
	return s.locations(place), nil
}

func (s *server) references(c *cursor) ([]protocol.Location, error) {
	return s.locations(c.References(s.ctx, c.at, c.params.Context.IncludeDeclaration)...), nil
}

// showTextCommand takes the URI of one of a skill's files, and optionally the id of an agent.
const showTextCommand = "skillbench.showText"

func (s *server) codeLenses(params protocol.CodeLensParams) ([]protocol.CodeLens, error) {
	doc, err := s.documentAt(params.TextDocument.URI)
	if doc == nil {
		return nil, err
	}
	summary := doc.Summary()
	if summary == "" {
		return nil, nil
	}
	command := protocol.Command{Title: summary, Command: showTextCommand, Arguments: []any{params.TextDocument.URI}}
	return []protocol.CodeLens{{Command: &command}}, nil
}

type commandParams struct {
	Command   string   `json:"command"`
	Arguments []string `json:"arguments"`
}

// executeCommand returns the exact text, and also has the editor show it.
func (s *server) executeCommand(params commandParams) (string, error) {
	if params.Command != showTextCommand {
		return "", badParams(fmt.Sprintf("there is no command %q; use %s", params.Command, showTextCommand))
	}
	arguments := append(params.Arguments, "", "")
	uri, agentID := arguments[0], arguments[1]
	if uri == "" { // An editor's menu of commands gives no arguments.
		var err error
		if uri, err = s.onlyOpenSkill(); err != nil {
			return "", err
		}
	}
	doc, err := s.documentAt(uri)
	if err != nil {
		return "", err
	}
	if doc == nil {
		return "", fmt.Errorf("%s belongs to no skill", uri)
	}
	exact, err := doc.ExactText(agentID)
	if err != nil {
		return "", err
	}
	return exact, s.show(fileNameFor(doc.Skill.Name, ".exact.txt"), exact)
}

// onlyOpenSkill returns a file of the one skill that is open. An editor does not say which of several is on screen.
func (s *server) onlyOpenSkill() (uri string, err error) {
	skill := ""
	for _, file := range s.open {
		doc, _ := s.editor.Document(file.path) // A failure was told when the file was opened.
		if doc == nil || doc.Skill == nil {
			continue
		}
		if skill != "" && skill != doc.Skill.Path {
			return "", errors.New("several skills are open; use the code action or the lens in the one that you mean")
		}
		uri, skill = file.uri, doc.Skill.Path
	}
	return uri, nil
}

// show opens a text in the editor, or says where it lies. A message cannot hold it, as it may be shown on one line.
func (s *server) show(name, content string) error {
	path, err := s.scratch.write(name, content)
	switch {
	case err != nil:
	case s.client.Window.ShowDocument.Support:
		s.ask(protocol.ServerWindowShowDocument, protocol.ShowDocumentParams{URI: uriFor(path), TakeFocus: new(true)})
	default:
		s.tell(protocol.MessageTypeInfo, "the exact text is in "+path)
	}
	return err
}

// fileNameFor makes a name that any disk takes, whatever a skill calls itself.
func fileNameFor(name, ending string) string {
	kebab := ir.Kebab(name)
	return kebab[:min(len(kebab), model.MaxNameLength)] + ending
}
