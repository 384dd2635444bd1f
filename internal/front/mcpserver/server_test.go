package mcpserver_test

import (
	"context"
	"slices"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"skillbench/internal/dev/testkit"
	"skillbench/internal/front/mcpserver"
	"skillbench/layers"
)

// Each registration tells every client that the list has changed.
func TestAnUpdateRegistersOnlyThePromptsThatChanged(t *testing.T) {
	dir := testkit.Dir(t, map[string]string{"new.md": testkit.Skill("new", "Fresh."), "other.md": testkit.Skill("other", "Other."),
		"old.md": testkit.Skill("old", "Stale.", "ir: {lifecycle: {state: deprecated, successor_skill_id: new}}")})
	snapshot, err := layers.Load(layers.Options{Path: dir, Home: t.TempDir(), NoBundled: true})
	testkit.Must(t, err)
	server, err := mcpserver.New(snapshot, "test")
	testkit.Must(t, err)
	listings := make(chan []*mcp.Prompt, 1)
	server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, r mcp.Request) (mcp.Result, error) {
			result, err := next(ctx, method, r)
			if listing, ok := result.(*mcp.ListPromptsResult); ok {
				listings <- listing.Prompts
			}
			return result, err
		}
	})
	serverEnd, clientEnd := mcp.NewInMemoryTransports()
	_, err = server.Connect(t.Context(), serverEnd, nil)
	testkit.Must(t, err)
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), clientEnd, nil)
	testkit.Must(t, err)
	defer session.Close()
	registered := func() []*mcp.Prompt {
		_, err := session.ListPrompts(t.Context(), nil)
		testkit.Must(t, err)
		return <-listings
	}

	for _, step := range []struct {
		files map[string]string
		want  []string
	}{
		{nil, nil},
		{map[string]string{"other.md": testkit.Skill("other", "Rewritten.")}, []string{"other"}},
		{map[string]string{"new.md": testkit.Skill("new", "Fresher.")}, []string{"new", "old"}},
	} {
		before := registered()
		testkit.Write(t, dir, step.files)
		snapshot = snapshot.Reload()
		server.Update(snapshot)
		var got []string
		for _, prompt := range registered() {
			if !slices.Contains(before, prompt) {
				got = append(got, prompt.Name)
			}
		}
		if !slices.Equal(got, step.want) {
			t.Errorf("after %q, %q were registered again; want %q", step.files, got, step.want)
		}
	}
}
