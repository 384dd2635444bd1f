package mcpserver

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"skillbench/internal/base/textfile"
	"skillbench/model"
)

// The largest skill that every host of the skills extension must accept.
const (
	mostFiles = 512
	mostBytes = 16 << 20
)

type listedFile struct {
	URI    string `json:"uri"`
	Digest string `json:"digest"`
	Size   int    `json:"size"`
}

type listedSkill struct {
	URI         string       `json:"uri"`
	Frontmatter *model.Value `json:"frontmatter"`
	Resources   []listedFile `json:"resources"`
}

func (l listedSkill) withinLimits() bool {
	size := 0
	for _, file := range l.Resources {
		size += file.Size
	}
	return len(l.Resources) <= mostFiles && size <= mostBytes
}

// describe returns a skill's entry, or the reason why the extension cannot carry the skill.
func (v *view) describe(skill *model.Skill, wait patience) (listedSkill, error) {
	skill, err := wait.load(skill)
	if err != nil {
		return listedSkill{}, err
	}
	contents, _ := skill.Contents() // it is loaded
	if !isAgentSkill(skill, contents.Data) {
		return listedSkill{}, fmt.Errorf("%s does not follow the Agent Skills format; see skillbench lint --spec", skill.Name)
	}
	listed := listedSkill{URI: uriOf(skill.Name, skillFile), Frontmatter: skill.Fields}
	add := func(file string, data []byte) {
		listed.Resources = append(listed.Resources,
			listedFile{URI: uriOf(skill.Name, file), Digest: "sha256:" + textfile.Hash(data), Size: len(data)})
	}
	add(skillFile, contents.Data)
	files, err := v.supportingFiles(skill)
	for _, file := range slices.Sorted(maps.Keys(files)) {
		if data, err := files[file](); err == nil { // a refused file is not served either
			add(file, data)
		}
	}
	return listed, err
}

// isAgentSkill reports whether the extension can carry a skill: its clients read SKILL.md by that specification.
func isAgentSkill(skill *model.Skill, data []byte) bool {
	return bytes.HasPrefix(bytes.TrimPrefix(data, []byte("\ufeff")), []byte("---")) &&
		skill.Fields.Get("name").String() == skill.Name &&
		skill.Fields.Get("description").String() != "" &&
		model.WellFormedName(skill.Name) &&
		isURI(uriOf(skill.Name, skillFile))
}

type extensionParams struct {
	mcp.ParamsBase
	URI string `json:"uri"`
}

type extensionResult struct {
	mcp.ResultBase
	mcp.Cacheable
	Type   string        `json:"resultType"`
	Skills []listedSkill `json:"skills,omitzero"`
	Skill  *listedSkill  `json:"skill,omitempty"`
}

func newExtensionResult() *extensionResult {
	return &extensionResult{Cacheable: mcp.Cacheable{CacheScope: "private"}, Type: "complete"}
}

func (s *Server) addExtension() error {
	return errors.Join(
		mcp.AddReceivingCustomMethod(s.Server, "skills/list", s.listEntries),
		mcp.AddReceivingCustomMethod(s.Server, "skills/get", s.getEntry))
}

// listEntries leaves out what the model may not choose, since hosts put the listing before the model.
func (s *Server) listEntries(context.Context, *mcp.ServerSession, *extensionParams) (*extensionResult, error) {
	v, wait, result := s.view.Load(), newPatience(), newExtensionResult()
	result.Skills = []listedSkill{}
	for _, o := range v.shelves[theModel].offers() {
		if listed, err := v.describe(o.skill, wait); err == nil && listed.withinLimits() {
			result.Skills = append(result.Skills, listed)
		}
	}
	return result, nil
}

// getEntry also answers for skills that are not listed, as the extension demands.
func (s *Server) getEntry(_ context.Context, _ *mcp.ServerSession, p *extensionParams) (*extensionResult, error) {
	var name, file string
	if p != nil {
		name, file = splitURI(p.URI)
	}
	if file != skillFile {
		return nil, invalid(errors.New("uri is not that of a skill; skills/list has them"))
	}
	v := s.view.Load()
	skill, err := v.shelves[anyone].named(name)
	if err != nil {
		return nil, invalid(err)
	}
	listed, err := v.describe(skill, newPatience())
	if err != nil {
		return nil, invalid(err)
	}
	result := newExtensionResult()
	result.Skill = &listed
	return result, nil
}
