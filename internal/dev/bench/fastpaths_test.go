//go:build unix

package main

import (
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/text"

	"skillbench/internal/base/frontmatter"
	"skillbench/internal/base/markdown"
	"skillbench/internal/check/lint"
	"skillbench/internal/dev/testkit"
	"skillbench/internal/dev/treegen"
	"skillbench/layers"
)

// BenchmarkFastPaths reports for each hand-written fast path how many times the processor time of a command
// would grow without it. A path that stays under 1.3 does not earn its lines. Start-up is not counted.
func BenchmarkFastPaths(b *testing.B) {
	c := newCollection(b, 3000)
	list := func() { c.load("") }
	render := func() { c.load(middleName(len(c.files))) }
	lintAll := func() {
		snapshot := c.load("")
		lint.Check(nil, snapshot)
	}
	fastPaths := []struct {
		unit                 string
		command, fast, plain func()
	}{
		{unit: "x-list/simple-yaml", command: list, fast: c.parseSimpleYAML, plain: c.parseYAMLByLibrary},
		{unit: "x-lint/link-scanner", command: lintAll, fast: c.scanLinks, plain: c.parseByGoldmark},
		{unit: "x-render/until", command: render, fast: render, plain: list},
	}
	with := map[string]time.Duration{}
	saved := map[string]time.Duration{}
	for b.Loop() {
		for _, path := range fastPaths {
			with[path.unit] += processorTime(b, path.command)
			saved[path.unit] += processorTime(b, path.plain) - processorTime(b, path.fast)
		}
	}
	for unit := range with {
		b.ReportMetric(1+saved[unit].Seconds()/with[unit].Seconds(), unit)
	}
}

// processorTime returns the time that work takes on all cores, in the program and in the kernel.
func processorTime(b *testing.B, work func()) time.Duration {
	used := func() time.Duration {
		var usage syscall.Rusage
		testkit.Must(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
		return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	runtime.GC()
	before := used()
	work()
	return used() - before
}

// collection is a generated folder of skills. Its methods each do one step of a command for every skill.
type collection struct {
	b     *testing.B
	dir   string
	files []skillFile
}

type skillFile struct {
	text, yaml string
	data       []byte
}

func newCollection(b *testing.B, count int) *collection {
	c := &collection{b: b, dir: testkit.Dir(b, nil)}
	testkit.Must(b, treegen.Write(c.dir, count))
	for i := range count {
		content := treegen.Files(i)["SKILL.md"]
		c.files = append(c.files, skillFile{
			text: content,
			yaml: frontmatter.Parse(content).YAML,
			data: []byte(content),
		})
	}
	return c
}

func (c *collection) load(until string) *layers.Snapshot {
	snapshot, err := layers.Load(layers.Options{Projects: []string{c.dir}, Home: c.dir, Until: until})
	testkit.Must(c.b, err)
	return snapshot
}

func (c *collection) parseSimpleYAML() {
	for _, file := range c.files {
		_, _ = frontmatter.ParseYAML(file.yaml, 1)
	}
}

// parseYAMLByLibrary drops the last line end, for which the simple parser declines a text unread.
func (c *collection) parseYAMLByLibrary() {
	for _, file := range c.files {
		_, _ = frontmatter.ParseYAML(strings.TrimSuffix(file.yaml, "\n"), 1)
	}
}

func (c *collection) scanLinks() {
	for _, file := range c.files {
		markdown.Scan(file.text)
	}
}

func (c *collection) parseByGoldmark() {
	parser := goldmark.DefaultParser()
	for _, file := range c.files {
		parser.Parse(text.NewReader(file.data))
	}
}
