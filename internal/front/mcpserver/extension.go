package mcpserver

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/big"
	"strconv"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"skillbench/internal/app/shelf"
	"skillbench/internal/base/frontmatter"
	"skillbench/internal/base/textfile"
	"skillbench/internal/base/work"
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
func describe(library *shelf.Library, skill *model.Skill, wait shelf.Patience) (listedSkill, error) {
	skill, err := wait.Load(skill)
	if err != nil {
		return listedSkill{}, err
	}
	contents, _ := skill.Contents() // This cannot fail, because the skill is loaded.
	if !isAgentSkill(skill, contents.Data) {
		const refusal = "%s does not follow the Agent Skills format; see skillbench lint --spec"
		return listedSkill{}, fmt.Errorf(refusal, skill.Name)
	}
	listed := listedSkill{URI: uriOf(skill.Name, shelf.SkillFile), Frontmatter: asHostsRead(skill.Fields)}
	files, err := library.Files(skill)
	for _, file := range files {
		listed.Resources = append(listed.Resources, listedFile{
			URI:    uriOf(skill.Name, file.Path),
			Digest: "sha256:" + textfile.Hash(file.Data),
			Size:   len(file.Data),
		})
	}
	return listed, err
}

// isAgentSkill reports whether the extension can carry a skill: its clients read SKILL.md by that specification.
func isAgentSkill(skill *model.Skill, data []byte) bool {
	return bytes.HasPrefix(bytes.TrimPrefix(data, []byte("\ufeff")), []byte("---")) &&
		skill.Fields.Get("name").String() == skill.OwnName() &&
		skill.Fields.Get("description").String() != "" &&
		model.WellFormedName(skill.OwnName()) &&
		isURI(uriOf(skill.Name, shelf.SkillFile))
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
	library, wait, result := s.library.Load(), shelf.NewPatience(), newExtensionResult()
	result.Skills = []listedSkill{}
	for _, o := range library.For(shelf.Model).Offers() {
		if listed, err := describe(library, o.Skill, wait); err == nil && listed.withinLimits() {
			result.Skills = append(result.Skills, listed)
		}
	}
	return result, nil
}

// getEntry also answers for skills that are not listed, as the extension demands.
func (s *Server) getEntry(_ context.Context, _ *mcp.ServerSession, p *extensionParams) (*extensionResult, error) {
	library := s.library.Load()
	var name, file string
	if p != nil {
		name, file = splitURI(library, p.URI)
	}
	if file != shelf.SkillFile {
		return nil, invalid(errors.New("uri is not that of a skill; skills/list has them"))
	}
	skill, err := library.For(shelf.Anyone).Named(name)
	if err != nil {
		return nil, invalid(err)
	}
	listed, err := describe(library, skill, shelf.NewPatience())
	if err != nil {
		return nil, invalid(err)
	}
	result := newExtensionResult()
	result.Skill = &listed
	return result, nil
}

// The plain scalars that YAML 1.2 reads as something other than text.
var (
	yamlBool    = work.LazyRegexp(`^(true|True|TRUE|false|False|FALSE)$`)
	yamlInteger = work.LazyRegexp(`^([-+]?[0-9]+|0o[0-7]+|0x[0-9a-fA-F]+)$`)
	yamlFloat   = work.LazyRegexp(`^[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?$`)
)

// asHostsRead gives each scalar the type that YAML 1.2 gives it, since a host compares the listed frontmatter with
// its own parse of the file. So 010 becomes the number 10, where skillbench otherwise keeps the text.
func asHostsRead(value *model.Value) *model.Value {
	typed := &model.Value{Kind: value.Kind, Style: value.Style, Text: value.Text}
	for _, item := range value.Items {
		typed.Items = append(typed.Items, asHostsRead(item))
	}
	for _, field := range value.Fields {
		typed.Fields = append(typed.Fields, model.Field{Key: field.Key, Value: asHostsRead(field.Value)})
	}
	if value.IsScalar() && value.Style == frontmatter.Plain {
		typed.Text = spelledForJSON(value.Text)
	}
	return typed
}

func spelledForJSON(plain string) string {
	switch {
	case yamlBool().MatchString(plain):
		return strings.ToLower(plain)
	case yamlInteger().MatchString(plain):
		base := 10
		if strings.ContainsAny(plain, "ox") {
			base = 0 // The prefix says which.
		}
		number, _ := new(big.Int).SetString(plain, base) // The pattern has checked the digits.
		return number.String()
	case yamlFloat().MatchString(plain):
		if number, err := strconv.ParseFloat(plain, 64); err == nil {
			return strconv.FormatFloat(number, 'g', -1, 64)
		}
	}
	return plain
}
