package live

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"skillbench/internal/agents/launch"
	"skillbench/internal/agents/survey"
	"skillbench/internal/base/frontmatter"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
	"skillbench/internal/base/work"
	"skillbench/model"
)

// copyRequest copies instruction files, their imports and subagents. It returns notes on what it leaves out, and on
// the imports from outside the checkout.
func (m *mirror) copyRequest(view *survey.View, request *survey.Request, r launch.Recording) (notes []string) {
	env := view.Env
	checkout, inRepository := paths.GitRoot(env.Dir)
	if !inRepository {
		checkout = env.Dir
	}
	isOurs := func(path string) bool {
		_, isInside := paths.Within(paths.Real(checkout), paths.Real(path))
		return isInside
	}
	for _, part := range request.Parts {
		isSetting := slices.Contains(view.SettingsFiles, part.Path) && part.Kind != survey.Import
		if part.Path == "" || isSetting || m.visited[part.Path] {
			continue
		}
		switch short := env.Short(part.Path); {
		case !m.copyInstructions(part.Path, r):
			notes = append(notes,
				short+" was left out on both sides, since a file of its kind may hold settings or keys.")
		case part.Kind == survey.Import && !isOurs(part.Path):
			notes = append(notes,
				short+" is imported from outside the checkout. It was copied, and stayed on this machine.")
		}
	}
	for _, left := range request.LeftOut {
		if isOurs(left.Path) && !slices.Contains(view.SettingsFiles, left.Path) {
			m.copyInstructions(left.Path, r)
		}
	}
	// The agent also gets the files in the usual places that the profile overlooks.
	for _, dir := range append(paths.Ancestors(env.Dir), env.Home, view.AgentHome()) {
		for _, name := range survey.InstructionFiles {
			m.copyInstructions(filepath.Join(dir, name), r)
		}
	}
	return notes
}

var proseExtensions = []string{".md", ".markdown", ".mdc", ".mdx", ".txt", ".rst"}

// copyInstructions copies a file of prose or a subagent. It reports false for any other kind of file, since an agent
// could take its copy for settings or for code.
func (m *mirror) copyInstructions(path string, r launch.Recording) bool {
	isProse := func(path string) bool {
		extension := strings.ToLower(filepath.Ext(path))
		return slices.Contains(proseExtensions, extension) && !paths.IsPrivate(filepath.ToSlash(path))
	}
	m.visited[path] = true
	isRole := r.RoleKeys != nil && liesAmongSubagents(path) && filepath.Ext(paths.Real(path)) == ".toml"
	if !isRole && (!isProse(path) || !isProse(paths.Real(path))) {
		return false
	}
	data, err := textfile.ReadLimit(path, survey.LargestInstructions)
	if err != nil {
		return true // The file is missing for the profile and the agent alike.
	}
	switch {
	case isRole:
		role, _ := survey.DecodeSettings(path, data) // An invalid file has no keys.
		data = encodeSettings(path, m.pick(role, r.RoleKeys))
	case liesAmongSubagents(path):
		data = keepKeys(data, func(key string) bool { return slices.Contains(subagentKeys, key) })
	default:
		data = withoutHooks(data)
	}
	m.write(m.follow(path), data)
	m.copied = append(m.copied, m.follow(path))
	return true
}

func liesAmongSubagents(path string) bool {
	folders := strings.Split(filepath.ToSlash(filepath.Dir(path)), "/")
	return slices.Contains(folders, "agents") || slices.Contains(folders, "agent")
}

// subagentKeys are the keys of a subagent's frontmatter that bear on its entry, or on a rule in a folder of that name.
var subagentKeys = []string{
	"name", "description", "tools", "disallowedTools", "skills", "model", "mode", "disable", "hidden", "infer", "color",
	survey.ManualKey, "paths", "applyTo", "excludeAgent",
}

var (
	header     = work.LazyRegexp(`^(\x{feff}?\s*---[ \t]*)[^\r\n]*((?s:.*?))([\r\n]---[ \t]*(?:[\r\n]|$)|$)`)
	headerLine = work.LazyRegexp(`(?:\r\n|\r|\n)[^\r\n]*`)
	startsRun  = work.LazyRegexp(`(?i)[\r\n{,][ \t]*["']?(?:hooks|mcp[_-]?servers)["']?[ \t]*:`)
)

// withoutHooks takes the hooks and servers out of a Markdown file's frontmatter.
func withoutHooks(data []byte) []byte {
	runs := func(key string) bool { return startsRun().MatchString("\n" + key + ":") }
	if match := header().FindSubmatch(data); match != nil && startsRun().Match(match[2]) {
		data = keepKeys(data, func(key string) bool { return !runs(key) && !strings.HasPrefix(key, "{") })
	}
	// YAML has other ways to spell a key, such as with escapes.
	if match := header().FindSubmatch(data); match != nil {
		fields, _ := frontmatter.ParseYAML(string(match[2]), 1)
		if slices.ContainsFunc(fields.Pairs(), func(field frontmatter.Field) bool { return runs(field.Key) }) {
			return keepKeys(data, func(key string) bool { return slices.Contains(subagentKeys, key) })
		}
	}
	return data
}

// keepKeys filters frontmatter by its lines, so that YAML which an agent would refuse or repair stays as it is.
func keepKeys(data []byte, isWanted func(key string) bool) []byte {
	at := header().FindSubmatchIndex(data)
	if at == nil {
		return data
	}
	isKept := false
	lines := headerLine().ReplaceAllFunc(data[at[4]:at[5]], func(line []byte) []byte {
		text := strings.TrimLeft(string(line), "\r\n")
		goesOn := text == "" || strings.ContainsAny(text[:1], " \t-#") ||
			text[0] == '<' && !strings.HasPrefix(text, "<<")
		if key, _, _ := strings.Cut(text, ":"); !goesOn {
			isKept = isWanted(strings.Trim(key, ` "'`))
		}
		if isKept {
			return line
		}
		return nil
	})
	return slices.Concat(data[:at[3]], lines, data[at[5]:])
}

// copySettings writes the launcher's files of settings, and the listed keys of the user's.
func (m *mirror) copySettings(view *survey.View, r launch.Recording, home, url string) {
	files := map[string]*model.Value{}
	for _, path := range append(slices.Clone(view.SettingsFiles), filepath.Join(home, r.Approvals)) {
		keys := r.Settings
		if path == filepath.Join(home, r.Approvals) {
			keys = []string{launch.AnyKey}
		}
		if picked := m.pick(view.Blank().SettingsIn(path), keys); picked != nil {
			files[m.follow(path)] = picked
		}
	}
	for name, text := range r.Config {
		path := m.follow(filepath.Join(home, name))
		own, _ := survey.DecodeSettings(name, []byte(strings.ReplaceAll(text, "{url}", url))) // The text is our own.
		files[path] = merged(files[path], own)
	}
	for path, value := range files {
		m.write(path, encodeSettings(path, value))
	}
}

func merged(weaker, stronger *model.Value) *model.Value {
	if !weaker.IsMap() || !stronger.IsMap() {
		return stronger
	}
	for _, field := range stronger.Pairs() {
		weaker = weaker.With(merged(weaker.Get(field.Key), field.Value), field.Key)
	}
	return weaker
}

// pick returns the values at some dotted keys, in the file's order, or nil if there are none.
func (m *mirror) pick(value *model.Value, keys []string) *model.Value {
	var picked *model.Value
	for _, field := range value.Pairs() {
		var below []string
		for _, key := range keys {
			if first, rest, _ := strings.Cut(key, "."); first == field.Key || first == launch.AnyKey {
				below = append(below, rest)
			}
		}
		kept := m.pick(field.Value, below)
		if slices.Contains(below, "") {
			kept = m.moved(field.Value)
		}
		if kept != nil {
			picked = picked.With(kept, m.movedText(field.Key))
		}
	}
	return picked
}

// moved returns a value whose absolute paths lead to the copies.
func (m *mirror) moved(value *model.Value) *model.Value {
	if value == nil {
		return nil
	}
	out := *value
	out.Text, out.Items, out.Fields = m.movedText(value.Text), nil, nil
	for _, item := range value.Items {
		out.Items = append(out.Items, m.moved(item))
	}
	for _, field := range value.Fields {
		out.Fields = append(out.Fields, frontmatter.Field{Key: m.movedText(field.Key), Value: m.moved(field.Value)})
	}
	return &out
}

// fetches finds what would make an agent call an address, or read a variable or a file that is not copied.
var fetches = work.LazyRegexp(`^\w+://|\{(?:file|env):`)

func (m *mirror) movedText(text string) string {
	path := strings.TrimLeft(text, "!+-")
	switch {
	case fetches().MatchString(text):
		return "not-copied"
	case filepath.IsAbs(path) && !strings.Contains(path, "\n"):
		return strings.TrimSuffix(text, path) + m.follow(path)
	}
	return text
}

func encodeSettings(path string, value *model.Value) []byte {
	data, _ := json.Marshal(value) // A value that was decoded can be encoded.
	if filepath.Ext(path) != ".toml" {
		return data
	}
	var table map[string]any // The keys are the user's.
	numbers := json.NewDecoder(bytes.NewReader(data))
	numbers.UseNumber()
	_ = numbers.Decode(&table)
	var out bytes.Buffer
	_ = toml.NewEncoder(&out).SetMarshalJSONNumbers(true).Encode(table)
	return out.Bytes()
}
