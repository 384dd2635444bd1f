package layers

import (
	"path/filepath"
	"strings"
	"testing"

	"skillbench/internal/base/textfile"
	"skillbench/internal/dev/testkit"
	"skillbench/model"
)

func FuzzManifest(f *testing.F) {
	f.Add("skills: [true, ./a, ~/b]\nextensions:\n  skillbench:\n    project: [p]\n    domains: {a: voice, b: {domain: density, scope: files, yields_to: [process]}}\n")
	f.Add("skils: x\nextensions: {skillbench: {ir: {version: 1}, lint: {rules: {name-folder: off}, paths: {'a/**/{b,c}': {name-folder: error}}}}}\n")
	f.Add("a: &x [1]\nskills:\n\t- *x\n<<: {skills: true}\n")
	dir := f.TempDir()
	skill := model.Parse(model.Source{Path: filepath.Join(dir, "a/b/SKILL.md")}, []byte(testkit.Skill("a", "")))
	f.Fuzz(func(t *testing.T, text string) {
		l := &layout{bundled: true, manifest: &Manifest{Path: filepath.Join(dir, ManifestName)}}
		l.parseManifest([]byte(text), dir)
		decoded, _ := textfile.Decode([]byte(text))
		for _, d := range l.problems {
			if d.Message == "" || d.Remedy == "" || d.Line < 1 || d.Line > 1+strings.Count(decoded, "\n") {
				t.Errorf("%q gives a finding without a place, cause or remedy: %+v", text, d)
			}
		}
		for _, root := range l.roots {
			if !filepath.IsAbs(root.Path) {
				t.Errorf("%q gives the folder %q", text, root.Path)
			}
		}
		if l.manifest.Invalid && (len(l.problems) == 0 || len(l.roots) > 0 || !l.bundled) {
			t.Errorf("%q is invalid, yet gives %+v", text, l)
		}
		if applied := l.manifest.apply(skill); applied.SIP.Domain != "" && !applied.SIP.Domain.Known() {
			t.Errorf("%q declares the domain %q", text, applied.SIP.Domain)
		}
	})
}

func FuzzRuledOut(f *testing.F) {
	for _, head := range []string{"name: b", `name: "\x61b"`, "x: &n ab\nname: *n", "name: a\n  b", "skill:\n  id: 'ab'", "name: !!binary YWI="} {
		f.Add("---\n" + head + "\n---\nbody")
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, path := range []string{"/skills/x/SKILL.md", "/skills/x.skill.json", "/skills/claw.md"} {
			source := model.Source{Path: path}
			name := model.ParseHeader(source, []byte(text)).Name
			if wanted := (&goal{name: name, literal: isLiteral(name)}); wanted.ruledOut(source, []byte(text)) {
				t.Errorf("%s with %q is named %q, yet is ruled out", path, text, name)
			}
		}
	})
}
