// Package mcpserver serves the resolved skills over the Model Context Protocol.
// It gives text and files, and runs nothing.
package mcpserver

import (
	"context"
	"errors"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"skillbench/layers"
)

// Server answers from the snapshot that it was last given.
type Server struct {
	*mcp.Server
	view atomic.Pointer[view]
	// prompts and resources hold the skills that are registered as such. Only Update uses them.
	prompts, resources registry
}

// view is a snapshot as the server shows it.
type view struct {
	shelves map[audience]*shelf
	nested  func() map[string][]nestedSkill
}

func newView(snapshot *layers.Snapshot) *view {
	v := &view{shelves: map[audience]*shelf{}}
	for _, who := range []audience{anyone, theUser, theModel} {
		v.shelves[who] = newShelf(snapshot, who)
	}
	v.nested = sync.OnceValue(func() map[string][]nestedSkill { return indexNested(snapshot) })
	return v
}

// registry holds offers by name.
type registry map[string]offer

// replace adds and removes only what differs, since each call tells every client that a list has changed.
func (r registry) replace(offers []offer, add func(offer), remove func(name string)) registry {
	next := registry{}
	for _, o := range offers {
		next[o.skill.Name] = o
		if old, known := r[o.skill.Name]; !known || !old.same(o) {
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
	server := &Server{Server: mcp.NewServer(&mcp.Implementation{Name: "skillbench", Version: version},
		&mcp.ServerOptions{Capabilities: capabilities})}
	server.addComposePrompt()
	server.AddResourceTemplate(&mcp.ResourceTemplate{Name: "skill-file", URITemplate: "skill://{+path}", Description: "A file of a skill: skill://NAME/PATH"}, server.readResource)
	server.Update(s)
	return server, errors.Join(server.addTools(), server.addExtension())
}

// Update serves another snapshot, and tells clients if a skill changed. One goroutine may call it at a time.
func (s *Server) Update(snapshot *layers.Snapshot) {
	v := newView(snapshot)
	s.view.Store(v)
	s.prompts = s.prompts.replace(v.shelves[theUser].offers(), s.addPrompt, s.removePrompt)
	s.resources = s.resources.replace(v.shelves[theModel].offers(), s.addResource, s.removeResource)
}

func (s *Server) addResource(o offer) {
	if uri := uriOf(o.skill.Name, skillFile); isURI(uri) {
		resource := &mcp.Resource{URI: uri, Name: o.skill.Name, Description: o.skill.Description, MIMEType: "text/markdown"}
		s.AddResource(resource, s.readResource)
	}
}

func (s *Server) removeResource(name string) { s.RemoveResources(uriOf(name, skillFile)) }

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

func (s *Server) removePrompt(name string) {
	s.RemovePrompts(name)
	if name == composeName { // a skill of that name had the prompt
		s.addComposePrompt()
	}
}

func (s *Server) addPrompt(o offer) {
	prompt := &mcp.Prompt{Name: o.skill.Name, Description: o.skill.Description}
	for _, in := range o.serves.Inputs() {
		prompt.Arguments = append(prompt.Arguments, &mcp.PromptArgument{Name: in.Name, Description: in.Description, Required: in.NeedsValue()})
	}
	s.AddPrompt(prompt, func(_ context.Context, r *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
		return asPrompt(s.view.Load().shelves[theUser].body(r.Params.Name, r.Params.Arguments))
	})
}

func (s *Server) addComposePrompt() {
	s.AddPrompt(&mcp.Prompt{Name: composeName, Description: composeHelp, Arguments: []*mcp.PromptArgument{
		{Name: "expression", Description: "Such as /blog | /caveman", Required: true}, {Name: "input", Description: "What the first stage works on"},
	}}, func(_ context.Context, r *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
		skills := s.view.Load().shelves[theUser]
		return asPrompt(skills.compose(r.Params.Arguments["expression"], r.Params.Arguments["input"]))
	})
}

func asPrompt(text string, err error) (*mcp.GetPromptResult, error) {
	if err != nil {
		return nil, invalid(err)
	}
	return &mcp.GetPromptResult{Messages: []*mcp.PromptMessage{{Role: "user", Content: &mcp.TextContent{Text: text}}}}, nil
}
