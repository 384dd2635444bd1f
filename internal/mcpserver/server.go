// Package mcpserver serves the resolved skills over the Model Context Protocol.
// It gives text and files, and runs nothing.
package mcpserver

import (
	"context"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"skillbench/internal/workspace"
	"skillbench/layers"
	"skillbench/model"
)

// Server answers from the snapshot that it was last given.
type Server struct {
	*mcp.Server
	snapshot atomic.Pointer[layers.Snapshot]
	composer workspace.Composer
	// listed holds the skills that are registered. Only Update uses it.
	listed map[string]offer
}

// offer is a published skill and the one that answers for it: itself, or its successor.
type offer struct{ skill, serves *model.Skill }

func (o offer) same(other offer) bool {
	return o.skill.Path == other.skill.Path && o.skill.SameText(other.skill) && o.serves.SameText(other.serves)
}

// New returns a server of a snapshot.
func New(s *layers.Snapshot, version string) (*Server, error) {
	capabilities := &mcp.ServerCapabilities{}
	capabilities.AddExtension("io.modelcontextprotocol/skills", nil)
	server := &Server{Server: mcp.NewServer(&mcp.Implementation{Name: "skillbench", Version: version},
		&mcp.ServerOptions{Capabilities: capabilities})}
	server.addTools()
	server.addComposePrompt()
	server.AddResourceTemplate(&mcp.ResourceTemplate{Name: "skill-file", URITemplate: "skill://{+path}", Description: "A file of a skill: skill://NAME/PATH"}, server.readResource)
	server.Update(s)
	return server, server.addExtension()
}

// Update serves another snapshot, and tells clients if a skill changed. One goroutine may call it at a time.
func (s *Server) Update(snapshot *layers.Snapshot) {
	s.snapshot.Store(snapshot)
	gone := s.listed
	s.listed = map[string]offer{}
	for _, o := range published(snapshot) {
		skill := o.skill
		old, known := gone[skill.Name]
		delete(gone, skill.Name)
		s.listed[skill.Name] = o
		if !known || !old.same(o) {
			s.addPrompt(o)
			if uri := uriOf(skill.Name, skillFile); isURI(uri) {
				s.AddResource(&mcp.Resource{URI: uri, Name: skill.Name, Description: skill.Description, MIMEType: "text/markdown"}, s.readResource)
			}
		}
	}
	for name := range gone {
		s.RemovePrompts(name)
		s.RemoveResources(uriOf(name, skillFile))
	}
	if _, had := gone[composeName]; had { // a skill of that name had the prompt
		s.addComposePrompt()
	}
}

// Handler serves streamable HTTP. The SDK speaks the newer protocol only without sessions, and the older one needs them to notify.
func (s *Server) Handler() http.Handler {
	server := func(*http.Request) *mcp.Server { return s.Server }
	// The caller checks Host, and knows of further names.
	withSessions := mcp.NewStreamableHTTPHandler(server, &mcp.StreamableHTTPOptions{SessionTimeout: 24 * time.Hour, DisableLocalhostProtection: true})
	without := mcp.NewStreamableHTTPHandler(server, &mcp.StreamableHTTPOptions{Stateless: true, DisableLocalhostProtection: true})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Mcp-Protocol-Version") >= "2026-07-28" {
			without.ServeHTTP(w, r)
		} else {
			withSessions.ServeHTTP(w, r)
		}
	})
}

func invalid(err error) error {
	return &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: err.Error()}
}

// published returns the skills that can be called, less those whose deprecation has run out.
func published(s *layers.Snapshot) (offers []offer) {
	for _, skill := range workspace.Invocable(s) {
		if serves, _, err := s.Route(skill); err == nil {
			offers = append(offers, offer{skill, serves})
		}
	}
	return offers
}

func publishedEntry(s *layers.Snapshot, name string) *layers.Entry {
	entry := s.Entry(name)
	if entry == nil {
		return nil
	}
	if _, _, err := s.Route(entry.Skill); err != nil {
		return nil
	}
	return entry
}

func (s *Server) addPrompt(o offer) {
	prompt := &mcp.Prompt{Name: o.skill.Name, Description: o.skill.Description}
	for _, in := range o.serves.Inputs() {
		prompt.Arguments = append(prompt.Arguments, &mcp.PromptArgument{Name: in.Name, Description: in.Description, Required: in.NeedsValue()})
	}
	s.AddPrompt(prompt, func(_ context.Context, r *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
		return asPrompt(s.body(r.Params.Name, r.Params.Arguments))
	})
}

func (s *Server) addComposePrompt() {
	s.AddPrompt(&mcp.Prompt{Name: composeName, Description: composeHelp, Arguments: []*mcp.PromptArgument{
		{Name: "expression", Description: "Such as /blog | /caveman", Required: true}, {Name: "input", Description: "What the first stage works on"},
	}}, func(_ context.Context, r *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
		return asPrompt(s.compose(r.Params.Arguments["expression"], r.Params.Arguments["input"]))
	})
}

func asPrompt(text string, err error) (*mcp.GetPromptResult, error) {
	if err != nil {
		return nil, invalid(err)
	}
	return &mcp.GetPromptResult{Messages: []*mcp.PromptMessage{{Role: "user", Content: &mcp.TextContent{Text: text}}}}, nil
}
