package mcpserver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"mime"
	"net/url"
	"path"
	"strings"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"skillbench/internal/paths"
	"skillbench/internal/textfile"
	"skillbench/model"
)

// skillFile is what the extension calls a skill's own file, whatever its name on disk.
const skillFile = "SKILL.md"

func uriOf(name, file string) string {
	return "skill://" + url.PathEscape(name) + (&url.URL{Path: "/" + file}).EscapedPath()
}

// isURI is false for a name that a URI's host cannot hold, on which the SDK would panic.
func isURI(uri string) bool {
	_, err := url.Parse(uri)
	return err == nil
}

func splitURI(uri string) (name, file string) {
	name, file, _ = strings.Cut(strings.TrimPrefix(uri, "skill://"), "/")
	name, _ = url.PathUnescape(name) // a bad escape names nothing
	file, _ = url.PathUnescape(file)
	return name, file
}

func (s *Server) file(name, file string) ([]byte, error) {
	entry := publishedEntry(s.snapshot.Load(), name)
	switch {
	case entry == nil:
		return nil, fmt.Errorf("no skill is named %q", name)
	case paths.IsPrivate(file):
		return nil, fmt.Errorf("%s may hold credentials, and is not served", file)
	case file == skillFile:
		contents, err := entry.Skill.Contents()
		return contents.Data, err
	}
	return entry.Skill.ReadResource(file)
}

func (s *Server) readResource(_ context.Context, r *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
	name, file := splitURI(r.Params.URI)
	data, err := s.file(name, file)
	if err != nil {
		return nil, mcp.ResourceNotFoundError(r.Params.URI)
	}
	kind := cmp.Or(map[string]string{".md": "text/markdown"}[path.Ext(file)], mime.TypeByExtension(path.Ext(file)))
	contents := &mcp.ResourceContents{URI: r.Params.URI, MIMEType: kind, Blob: append([]byte{}, data...)}
	if utf8.Valid(data) && len(data) > 0 { // the SDK would drop an empty text
		contents.Text, contents.Blob = string(data), nil
	}
	return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{contents}}, nil
}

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

func describe(skill *model.Skill) (listedSkill, error) {
	skill, err := skill.Load()
	if err != nil {
		return listedSkill{}, err
	}
	listed := listedSkill{URI: uriOf(skill.Name, skillFile), Frontmatter: skill.Fields}
	add := func(file string, data []byte) {
		listed.Resources = append(listed.Resources, listedFile{uriOf(skill.Name, file), "sha256:" + textfile.Hash(data), len(data)})
	}
	contents, _ := skill.Contents() // it is loaded
	add(skillFile, contents.Data)
	resources, err := skill.Resources()
	for _, r := range resources {
		if data, err := r.Read(); err == nil && !paths.IsPrivate(r.Path) {
			add(r.Path, data)
		}
	}
	return listed, err
}

// isAgentSkill reports whether the extension can carry a skill: its clients read SKILL.md by that specification.
func isAgentSkill(skill *model.Skill) bool {
	return skill.Fields.Get("name").String() == skill.Name && skill.Description != "" && isURI(uriOf(skill.Name, skillFile))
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

func (s *Server) addExtension() error {
	uncached := mcp.Cacheable{CacheScope: "private"}
	return errors.Join(
		mcp.AddReceivingCustomMethod(s.Server, "skills/list", func(context.Context, *mcp.ServerSession, *extensionParams) (*extensionResult, error) {
			result := &extensionResult{Cacheable: uncached, Type: "complete", Skills: []listedSkill{}}
			for _, o := range published(s.snapshot.Load()) {
				if listed, err := describe(o.skill); err == nil && isAgentSkill(o.skill) {
					result.Skills = append(result.Skills, listed)
				}
			}
			return result, nil
		}),
		mcp.AddReceivingCustomMethod(s.Server, "skills/get", func(_ context.Context, _ *mcp.ServerSession, p *extensionParams) (*extensionResult, error) {
			name, file := splitURI(cmp.Or(p, &extensionParams{}).URI)
			entry := publishedEntry(s.snapshot.Load(), name)
			if entry == nil || file != skillFile || !isAgentSkill(entry.Skill) {
				return nil, invalid(errors.New("uri is not that of a skill; skills/list has them"))
			}
			listed, err := describe(entry.Skill)
			return &extensionResult{Cacheable: uncached, Type: "complete", Skill: &listed}, err
		}))
}
