package tui

import (
	"strings"
	"sync"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"skillbench/internal/dev/testkit"
	"skillbench/layers"
)

// transcript is what a program has written to its terminal.
type transcript struct {
	mu   sync.Mutex
	text strings.Builder
}

func (s *transcript) Write(data []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.Write(data)
}

func (s *transcript) await(t *testing.T, text string) {
	t.Helper()
	testkit.Eventually(t, func() string {
		s.mu.Lock()
		defer s.mu.Unlock()
		if !strings.Contains(s.text.String(), text) {
			return text + " was never drawn"
		}
		return ""
	})
}

func TestAFrameIsDrawnWhileDiscoveryIsStuck(t *testing.T) {
	dir := testkit.Dir(t, map[string]string{".git/HEAD": "", "deep/down/found/SKILL.md": skill("found", "")})
	// Discovery asks where the agents' home folders are before it reads any skill.
	stuck, release := make(chan struct{}), make(chan struct{})
	arrive := sync.OnceFunc(func() { close(stuck) })
	getenv := func(string) string {
		arrive()
		<-release
		return ""
	}
	options := Options{Layers: layers.Options{Dir: dir, Home: t.TempDir(), Getenv: getenv}}
	var screen transcript
	go func() {
		m, err := newWorkbench(options, system{getenv: func(string) string { return "" }, now: time.Now})
		if err == nil {
			_, _ = tea.NewProgram(m, tea.WithContext(t.Context()), tea.WithInput(nil), tea.WithOutput(&screen),
				tea.WithWindowSize(80, 24), tea.WithoutSignalHandler()).Run() // It ends with the test's context.
		}
	}()
	<-stuck
	screen.await(t, "Reading")
	close(release)
	screen.await(t, "deep/down/")
}
