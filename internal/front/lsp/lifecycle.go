package lsp

import (
	"os"
	"path/filepath"
	"slices"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"skillbench/internal/base/paths"
)

// initializeParams names only what the server reads, so that it takes the capabilities of any protocol version.
type initializeParams struct {
	RootURI          string                     `json:"rootUri"`
	RootPath         string                     `json:"rootPath"`
	WorkspaceFolders []protocol.WorkspaceFolder `json:"workspaceFolders"`
	Capabilities     abilities                  `json:"capabilities"`
	ClientInfo       struct{ Name string }      `json:"clientInfo"`
}

type abilities struct {
	Workspace struct {
		WorkspaceEdit struct{ ResourceOperations []string }
		CodeLens      struct{ RefreshSupport bool }
	}
	TextDocument struct {
		Rename     struct{ PrepareSupport bool }
		Hover      struct{ ContentFormat []protocol.MarkupKind }
		Completion struct {
			CompletionItem struct{ DocumentationFormat []protocol.MarkupKind }
		}
		CodeLens *struct{}
	}
	Window struct{ ShowDocument struct{ Support bool } }
}

func (a abilities) movesFiles() bool {
	return slices.Contains(a.Workspace.WorkspaceEdit.ResourceOperations, "rename")
}

// folder is one that the editor has open: as the editor spells it, and with its links followed.
type folder struct{ path, real string }

func (s *server) initialize(params initializeParams) (protocol.InitializeResult, error) {
	s.phase, s.client = running, params.Capabilities
	if params.ClientInfo.Name == "helix" { // It opens a document when asked, and does not declare so.
		s.client.Window.ShowDocument.Support = true
	}
	dirs := pathsOfFolders(params.WorkspaceFolders)
	if root := pathOf(params.RootURI); dirs == nil && root != "" {
		dirs = []string{root}
	}
	if dirs == nil && params.RootPath != "" {
		dirs = []string{params.RootPath}
	}
	if dirs == nil {
		dirs = s.workingFolder()
	}
	s.setFolders(dirs)
	return protocol.InitializeResult{
		Capabilities: capabilities(s.client),
		ServerInfo:   &protocol.InitializeResultServerInfo{Name: "skillbench", Version: &s.options.Version},
	}, nil
}

// workingFolder stands in for a root, unless it is the home folder or the top of the disk, where programs merely start.
func (s *server) workingFolder() []string {
	dir, err := os.Getwd()
	if err != nil || dir == paths.HomeDir(s.options.Session.Getenv) || dir == filepath.Dir(dir) {
		return nil
	}
	return []string{dir}
}

func capabilities(client abilities) protocol.ServerCapabilities {
	offered := protocol.ServerCapabilities{
		TextDocumentSync: protocol.TextDocumentSyncOptions{
			OpenClose: new(true),
			Change:    new(protocol.TextDocumentSyncKindIncremental),
			Save:      true,
		},
		CompletionProvider:     &protocol.CompletionOptions{TriggerCharacters: []string{"/", "(", "`", "$", "#"}},
		HoverProvider:          true,
		DefinitionProvider:     true,
		ReferencesProvider:     true,
		RenameProvider:         true,
		CodeActionProvider:     protocol.CodeActionOptions{CodeActionKinds: []string{quickFix, fixAll, showText}},
		CodeLensProvider:       &protocol.CodeLensOptions{},
		ExecuteCommandProvider: &protocol.ExecuteCommandOptions{Commands: []string{showTextCommand}},
		Workspace: &protocol.ServerCapabilitiesWorkspace{
			WorkspaceFolders: &protocol.WorkspaceFoldersServerCapabilities{
				Supported:           new(true),
				ChangeNotifications: &protocol.BoolOrString{Value: true},
			},
		},
	}
	if client.TextDocument.Rename.PrepareSupport {
		offered.RenameProvider = protocol.RenameOptions{PrepareProvider: new(true)}
	}
	return offered
}

func (s *server) shutdown([]byte) (any, error) {
	s.phase = afterShutdown
	clear(s.open)
	return nil, nil
}

func pathsOfFolders(folders []protocol.WorkspaceFolder) []string {
	var dirs []string
	for _, f := range folders {
		if dir := pathOf(f.URI); dir != "" {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

func (s *server) setFolders(dirs []string) {
	s.folders, s.editor.Folders = nil, nil
	for _, dir := range dirs {
		real := paths.Real(dir)
		s.folders = append(s.folders, folder{path: dir, real: real})
		s.editor.Folders = append(s.editor.Folders, real)
	}
}

func (s *server) didChangeFolders(params protocol.DidChangeWorkspaceFoldersParams) error {
	dirs, removed := pathsOfFolders(params.Event.Added), pathsOfFolders(params.Event.Removed)
	for _, f := range s.folders {
		if !slices.Contains(removed, f.path) {
			dirs = append(dirs, f.path)
		}
	}
	s.setFolders(dirs)
	s.diskChanged()
	return nil
}
