// Package mcpserver serves the resolved skills over the Model Context Protocol.
// It gives text and files, and runs nothing.
package mcpserver

import (
	"context"
	"errors"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"skillbench/internal/app/shelf"
	"skillbench/layers"
)

// Server answers from the snapshot that it was last given.
type Server struct {
	*mcp.Server
	library atomic.Pointer[shelf.Library]
	// prompts and resources hold the skills that are registered as such. Only Update uses them.
	prompts, resources registry
}

// registry holds offers by name.
type registry map[string]shelf.Offer

// replace adds and removes only what differs, since each call tells every client that a list has changed.
func (r registry) replace(offers []shelf.Offer, add func(shelf.Offer), remove func(name string)) registry {
	next := registry{}
	for _, o := range offers {
		next[o.Skill.Name] = o
		if old, known := r[o.Skill.Name]; !known || !old.Same(o) {
			add(o)
		}
	}
	for name := range r {
		if _, stays := next[name]; !stays {
			remove(name)
		}
	}
	return next
}

// New returns a server of a snapshot.
func New(s *layers.Snapshot, version string) (*Server, error) {
	capabilities := &mcp.ServerCapabilities{}
	capabilities.AddExtension("io.modelcontextprotocol/skills", nil)
	implementation := &mcp.Implementation{Name: "skillbench", Version: version}
	server := &Server{Server: mcp.NewServer(implementation, &mcp.ServerOptions{Capabilities: capabilities})}
	server.addComposePrompt()
	server.AddResourceTemplate(&mcp.ResourceTemplate{
		Name:        "skill-file",
		URITemplate: "skill://{+path}",
		Description: "A file of a skill: skill://NAME/PATH",
	}, server.readResource)
	server.Update(s)
	return server, errors.Join(server.addTools(), server.addExtension())
}

// Update serves another snapshot, and tells clients if a skill changed. One goroutine may call it at a time.
func (s *Server) Update(snapshot *layers.Snapshot) {
	library := shelf.NewLibrary(snapshot)
	s.library.Store(library)
	s.prompts = s.prompts.replace(library.For(shelf.User).Offers(), s.addPrompt, s.removePrompt)
	s.resources = s.resources.replace(library.For(shelf.Model).Offers(), s.addResource, s.removeResource)
}

func (s *Server) addResource(o shelf.Offer) {
	if uri := uriOf(o.Skill.Name, shelf.SkillFile); isURI(uri) {
		s.AddResource(&mcp.Resource{
			URI:         uri,
			Name:        o.Skill.Name,
			Description: o.Skill.Description,
			MIMEType:    "text/markdown",
		}, s.readResource)
	}
}

func (s *Server) removeResource(name string) { s.RemoveResources(uriOf(name, shelf.SkillFile)) }

// Handler serves streamable HTTP. The SDK speaks the newer protocol only without sessions,
// and the older protocol needs sessions to notify.
func (s *Server) Handler() http.Handler {
	server := func(*http.Request) *mcp.Server { return s.Server }
	// The caller checks Host, and knows of further names.
	withSessions := mcp.NewStreamableHTTPHandler(server,
		&mcp.StreamableHTTPOptions{SessionTimeout: 24 * time.Hour, DisableLocalhostProtection: true})
	without := mcp.NewStreamableHTTPHandler(server,
		&mcp.StreamableHTTPOptions{Stateless: true, DisableLocalhostProtection: true})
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

func (s *Server) removePrompt(name string) {
	s.RemovePrompts(name)
	if name == composeName { // A skill of that name had the prompt.
		s.addComposePrompt()
	}
}

func (s *Server) addPrompt(o shelf.Offer) {
	prompt := &mcp.Prompt{Name: o.Skill.Name, Description: o.Skill.Description}
	for _, in := range o.Serves.Inputs() {
		argument := &mcp.PromptArgument{Name: in.Name, Description: in.Description, Required: in.NeedsValue()}
		prompt.Arguments = append(prompt.Arguments, argument)
	}
	s.AddPrompt(prompt, func(_ context.Context, r *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
		return asPrompt(s.library.Load().For(shelf.User).Body(r.Params.Name, r.Params.Arguments))
	})
}

func (s *Server) addComposePrompt() {
	prompt := &mcp.Prompt{Name: composeName, Description: composeHelp, Arguments: []*mcp.PromptArgument{
		{Name: "expression", Description: "Such as /blog | /caveman", Required: true},
		{Name: "input", Description: "What the first stage works on"},
	}}
	s.AddPrompt(prompt, func(_ context.Context, r *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
		skills := s.library.Load().For(shelf.User)
		return asPrompt(skills.Compose(r.Params.Arguments["expression"], r.Params.Arguments["input"]))
	})
}

func asPrompt(text string, err error) (*mcp.GetPromptResult, error) {
	if err != nil {
		return nil, invalid(err)
	}
	message := &mcp.PromptMessage{Role: "user", Content: &mcp.TextContent{Text: text}}
	return &mcp.GetPromptResult{Messages: []*mcp.PromptMessage{message}}, nil
}
