package layers_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"skillbench/internal/dev/testkit"
	"skillbench/internal/dev/treegen"
	"skillbench/layers"
)

func BenchmarkLayers(b *testing.B) {
	for _, count := range []int{10, 1000, 10000} {
		dir := testkit.Dir(b, nil)
		testkit.Must(b, treegen.Write(dir, count))
		options := layers.Options{Projects: []string{dir}, Home: dir}
		b.Run(fmt.Sprint("load/", count), func(b *testing.B) {
			for b.Loop() {
				load(b, options)
			}
		})
		b.Run(fmt.Sprint("reload/", count), func(b *testing.B) {
			path, text := filepath.Join(treegen.Name(3), "SKILL.md"), treegen.Files(3)["SKILL.md"]
			snapshot := load(b, options).Reload(filepath.Join(dir, path))
			for i := 0; b.Loop(); i++ {
				testkit.Write(b, dir, map[string]string{path: fmt.Sprint(text, i)})
				snapshot = snapshot.Reload(filepath.Join(dir, path))
			}
		})
	}
}
