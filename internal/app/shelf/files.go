package shelf

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"skillbench/internal/app/session"
	"skillbench/internal/base/gitignore"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/words"
	"skillbench/internal/format/parcel"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/preview"
)

// SkillFile is what other agents call a skill's own file, whatever its name on disk.
const SkillFile = "SKILL.md"

// File is one of a skill's files. Its path is relative to the skill's folder, with forward slashes.
type File struct {
	Path string
	Data []byte
}

// Files returns the files of a loaded skill that are served, its own file first.
func (l *Library) Files(skill *model.Skill) ([]File, error) {
	data, err := ownFile(skill)
	if err != nil {
		return nil, err
	}
	files := []File{{Path: SkillFile, Data: data}}
	readers, err := l.supportingFiles(skill)
	for _, file := range slices.Sorted(maps.Keys(readers)) {
		if data, err := readers[file](); err == nil { // A file that is refused is not served.
			files = append(files, File{Path: file, Data: data})
		}
	}
	return files, err
}

// ownFile returns the bytes of a skill's own file, unless a guardrail withholds its text.
// A byte order mark is dropped, as hosts demand that the file begins with its frontmatter.
func ownFile(skill *model.Skill) ([]byte, error) {
	if _, err := preview.Skill(skill, preview.SystemForm, nil); err != nil {
		return nil, err
	}
	contents, err := skill.Contents()
	return bytes.TrimPrefix(contents.Data, []byte("\ufeff")), err
}

// LeftOut names, for each skill of a snapshot, the files that are not served with it.
func LeftOut(snapshot *layers.Snapshot) (notes []string) {
	for _, o := range newShelf(snapshot, Anyone).Offers() {
		files, _ := parcel.Of(o.Skill) // A client that asks for the files is told why they cannot be listed.
		for _, leftOut := range files.LeftOut() {
			notes = append(notes, o.Skill.Name+" is served without "+leftOut)
		}
	}
	return notes
}

// nestedSkill is a skill below another's folder. Its prefix is the way there, with forward slashes.
type nestedSkill struct {
	skill  *model.Skill
	prefix string
}

// indexNested returns, for each real folder, the skills at any depth below it.
func indexNested(snapshot *layers.Snapshot) map[string][]nestedSkill {
	index := map[string][]nestedSkill{}
	for _, entry := range snapshot.Entries() {
		for _, c := range entry.Copies() {
			prefix := ""
			for dir := c.Skill.Dir(); dir != "" && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
				prefix = path.Join(filepath.Base(dir), prefix)
				parent := filepath.Dir(dir)
				index[parent] = append(index[parent], nestedSkill{skill: c.Skill, prefix: prefix})
			}
		}
	}
	return index
}

// fileReaders holds, by relative path, the way to read each file.
type fileReaders map[string]func() ([]byte, error)

// supportingFiles returns a skill's files other than its own, less credentials.
// The skills extension counts the files of nested skills among them.
func (l *Library) supportingFiles(skill *model.Skill) (fileReaders, error) {
	files := fileReaders{}
	if err := files.addResources(skill, ""); err != nil {
		return nil, err
	}
	if skill.OwnsFolder() {
		for _, nested := range l.nested()[skill.Dir()] {
			if gitignore.IgnoresFile(nested.skill.Path) && !gitignore.IgnoresFile(skill.Path) {
				continue
			}
			files[path.Join(nested.prefix, nested.skill.FileName())] = func() ([]byte, error) {
				return ownFile(nested.skill)
			}
			if err := files.addResources(nested.skill, nested.prefix); err != nil {
				return nil, err
			}
		}
	}
	maps.DeleteFunc(files, func(file string, _ func() ([]byte, error)) bool { return paths.IsPrivate(file) })
	return files, nil
}

func (f fileReaders) addResources(skill *model.Skill, prefix string) error {
	files, err := parcel.Of(skill)
	for _, resource := range files.Files {
		f[path.Join(prefix, resource.Path)] = func() ([]byte, error) {
			data, err := resource.Read()
			if err != nil {
				return nil, err
			}
			if err := preview.GuardResource(skill, resource.Path, data); err != nil {
				return nil, err
			}
			return data, nil
		}
	}
	return err
}

// File reads one of a skill's files. The audience must be allowed the skill's own file. The others
// are open to anyone, since the model needs them after the user has chosen a skill that it could not.
func (l *Library) File(who Audience, name, file string) ([]byte, error) {
	file = path.Clean(filepath.ToSlash(file))
	if file != SkillFile {
		who = Anyone
	}
	skill, err := l.shelves[who].Named(name)
	if err != nil {
		return nil, err
	}
	if paths.IsPrivate(file) {
		return nil, fmt.Errorf("%s may hold credentials, and is not served", file)
	}
	wait := NewPatience()
	skill, err = wait.Load(skill)
	if err != nil {
		return nil, err
	}
	if file == SkillFile {
		return ownFile(skill)
	}
	for {
		data, err := l.supportingFile(skill, file)
		if err == nil || !folderJustChanged(skill, file) || !wait.pause() {
			return data, err
		}
	}
}

func (l *Library) supportingFile(skill *model.Skill, file string) ([]byte, error) {
	files, err := l.supportingFiles(skill)
	if err != nil {
		return nil, err
	}
	if read := files[file]; read != nil {
		return read()
	}
	if divided, _ := parcel.Of(skill); divided.Reason(file) != "" { // supportingFiles has reported any error.
		return nil, fmt.Errorf("%s is served without %s, which %s", skill.Name, file, divided.Reason(file))
	}
	names := slices.Sorted(maps.Keys(files))
	hint := words.Hint(file, names)
	if hint == "" && len(names) > 0 {
		hint = "; try " + words.Or(names[:min(len(names), 8)])
	}
	return nil, fmt.Errorf("%s has no resource %q%s", skill.Name, file, hint)
}

// folderJustChanged reports whether a missing file may be one that an editor has just renamed away.
func folderJustChanged(skill *model.Skill, file string) bool {
	if skill.Dir() == "" || !filepath.IsLocal(file) {
		return false
	}
	info, err := os.Stat(filepath.Join(skill.Dir(), filepath.Dir(file)))
	return err == nil && time.Since(info.ModTime()) < session.SaveTime
}

// Patience lets one request wait for files that an editor is saving. Texts are
// read on demand, so a request can find a listed file renamed away or half written.
type Patience struct{ left *time.Duration }

// NewPatience returns the patience of one request.
func NewPatience() Patience { return Patience{left: new(session.SaveTime)} }

// pause waits a moment, and reports whether another try is worth it.
func (p Patience) pause() bool {
	const moment = 10 * time.Millisecond
	if *p.left <= 0 {
		return false
	}
	time.Sleep(moment)
	*p.left -= moment
	return true
}

// Load returns a valid version of a skill, with its text.
func (p Patience) Load(skill *model.Skill) (*model.Skill, error) {
	for {
		loaded, err := skill.Load()
		if err == nil && loaded.Invalid() {
			err = fmt.Errorf("%s is invalid, so it is not served; run skillbench lint to see why", skill.Name)
		}
		if err == nil || !p.pause() {
			return loaded, err
		}
	}
}
