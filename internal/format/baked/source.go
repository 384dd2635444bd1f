package baked

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"skillbench/internal/base/markdown"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/secrets"
	"skillbench/internal/base/textfile"
	"skillbench/internal/core/plugin"
	"skillbench/internal/format/parcel"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/sip"
)

// File is a file of a source, with the line ends that it has on every machine.
type File struct {
	Path       string
	Data       []byte
	Executable bool
}

// Source is a skill of a composition, with all that goes along with it.
type Source struct {
	// Skill is loaded, so that its text stays the one that was hashed.
	Skill *model.Skill
	Files []File
	// PluginFiles are those that the skill reaches through PluginRoot. Their paths start there.
	PluginFiles []File
	// Licenses lie above the skill's folder. Their paths are bare names.
	Licenses []File
	// LeftOut names each file of the skill that is not among Files, and says why.
	LeftOut []string
	// Ignored holds the paths of the skill's files that git ignores.
	Ignored     []string
	Fingerprint Fingerprint
}

// Sources reads each skill of a plan once: the members of its stages in order, then those that it may hand off to.
func Sources(s *layers.Snapshot, plan *sip.Plan) ([]Source, error) {
	var skills []*model.Skill
	calledAs := map[string][]string{}
	for _, stage := range plan.Stages {
		for _, m := range stage.Members {
			skills = append(skills, m.Skill)
			if m.ConsultedBy == "" && !slices.Contains(calledAs[m.Skill.Name], m.Call.Name) {
				calledAs[m.Skill.Name] = append(calledAs[m.Skill.Name], m.Call.Name)
			}
		}
	}
	for i := range plan.Stages {
		for _, handoff := range plan.Handoffs(i + 1) {
			skills = append(skills, handoff.Target)
		}
	}
	var sources []Source
	for _, skill := range skills {
		if slices.ContainsFunc(sources, func(o Source) bool { return o.Fingerprint.Name == skill.FullName() }) {
			continue
		}
		source, err := read(s, skill)
		if err != nil {
			return nil, err
		}
		source.Fingerprint.CalledAs = append([]string{}, calledAs[skill.Name]...) // The record has no null.
		source.Fingerprint.Rulings = hashOfRulings(plan, skill)
		sources = append(sources, source)
	}
	return sources, nil
}

// hashOfRulings is "" if no ruling of the plan decides anything about the skill.
func hashOfRulings(plan *sip.Plan, skill *model.Skill) string {
	var told strings.Builder
	for _, r := range plan.Rulings {
		if slices.Contains(r.Skills(), skill.Name) {
			told.WriteString(r.Order(withoutPlugin))
		}
	}
	if told.Len() == 0 {
		return ""
	}
	return Hash([]byte(told.String()))
}

func read(s *layers.Snapshot, skill *model.Skill) (Source, error) {
	loaded, err := skill.Load()
	if err != nil {
		return Source{}, err
	}
	files, err := parcel.Of(loaded)
	if err != nil {
		return Source{}, err
	}
	source := Source{Skill: loaded, LeftOut: files.LeftOut(), Ignored: files.Ignored}
	for _, resource := range files.Files {
		source.take(resource)
	}
	if !slices.ContainsFunc(source.Files, func(f File) bool { return isLicense(f.Path) }) {
		source.Licenses = licensesAbove(s, skill)
	}
	contents, _ := loaded.Contents() // A loaded skill has them.
	texts := []string{contents.Body}
	for _, f := range source.Files {
		if markdown.IsFile(f.Path) {
			texts = append(texts, string(f.Data))
		}
	}
	source.takePluginFiles(pluginFolder(s, skill), texts)
	source.Fingerprint = Fingerprint{
		Name:     skill.FullName(),
		From:     placeOf(s, s.Entry(skill.Name).Copy),
		Domain:   skill.SIP.Domain,
		Text:     Hash([]byte(contents.Text)),
		Files:    hashOfAll(slices.Concat(source.Files, source.PluginFiles)),
		Licenses: hashOfAll(source.Licenses),
	}
	return source, nil
}

func (s *Source) take(resource model.Resource) {
	data, err := resource.Read()
	var reason string
	switch {
	case resource.Refused != "":
		reason = resource.Refused
	case err != nil:
		reason = "cannot be read: " + textfile.Cause(err).Error()
	case !IsPortable(resource.Path):
		reason = "has a name that Windows cannot hold"
	case declaresSkills(resource.Path):
		reason = "would make agents find further skills or commands"
	case holdsCredentials(resource.Path, data):
		reason = "seems to hold credentials"
	default:
		data = settled(resource.Path, data)
		// An embedded folder keeps no modes, so its scripts are known by their first line.
		isScript := resource.Mode&0o100 != 0 || s.Skill.Bundled() && bytes.HasPrefix(data, []byte("#!"))
		s.Files = append(s.Files, File{Path: resource.Path, Data: data, Executable: isScript})
		return
	}
	s.LeftOut = append(s.LeftOut, resource.Path+", which "+reason)
}

// declaresSkills is true of a plugin's manifest, and of a file in a project's folder of slash commands.
func declaresSkills(file string) bool {
	return plugin.IsManifestPath(file) || strings.Contains("/"+file, "/.claude/commands/")
}

// holdsCredentials goes by the name, but not for a page, a program or a sample that only speaks of credentials.
func holdsCredentials(file string, data []byte) bool {
	if !paths.IsPrivate(file) {
		return false
	}
	switch strings.ToLower(path.Ext(file)) {
	case ".md", ".py", ".js", ".mjs", ".ts", ".example", ".sample", ".template":
		return secrets.Redact(string(data)) != string(data)
	}
	return true
}

// settled gives a text the same line ends whatever the checkout did: LF, unless its format needs CRLF.
func settled(file string, data []byte) []byte {
	if markdown.IsFile(file) {
		if text, isText := textfile.AsText(data); isText {
			return []byte(text)
		}
	}
	extension := strings.ToLower(path.Ext(file))
	if !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0 || extension == ".pdf" {
		return data
	}
	if slices.Contains([]string{".bat", ".cmd", ".eml", ".ics", ".vcf"}, extension) {
		return bytes.ReplaceAll(withLF(data), []byte("\n"), []byte("\r\n"))
	}
	return withLF(data)
}

// hashOfAll hashes the list of the files' hashes and paths, as sha256sum prints it. It is "" for no files.
func hashOfAll(files []File) string {
	if len(files) == 0 {
		return ""
	}
	var list bytes.Buffer
	for _, f := range files {
		fmt.Fprintf(&list, "%s  %s\n", Hash(f.Data), f.Path)
	}
	return textfile.Hash(list.Bytes())
}
