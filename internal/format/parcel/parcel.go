// Package parcel decides which of a skill's files go along when the skill is baked, exported or served.
package parcel

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/base/paths"
	"skillbench/internal/base/words"
	"skillbench/internal/base/work"
	"skillbench/model"
)

// Parcel is a skill's files, divided by whether they go along.
type Parcel struct {
	Files []model.Resource
	// Ignored holds the paths of the files that git ignores.
	Ignored []string
	// Housekeeping holds the paths of the files that serve the repository, if the skill is a whole repository.
	Housekeeping []string
}

// Of divides the files of a skill.
func Of(skill *model.Skill) (Parcel, error) {
	kept, private, err := skill.Shareable()
	if err != nil {
		return Parcel{}, err
	}
	p := Parcel{Files: kept}
	for _, resource := range private {
		p.Ignored = append(p.Ignored, resource.Path)
	}
	if !isRepository(skill) {
		return p, nil
	}
	needed := referredTo(skill, kept)
	p.Files = nil
	for _, resource := range kept {
		if isHousekeeping(resource.Path) && !needed[resource.Path] {
			p.Housekeeping = append(p.Housekeeping, resource.Path)
		} else {
			p.Files = append(p.Files, resource)
		}
	}
	return p, nil
}

// Reason says why a file stays behind, in words that follow "which". It is "" for any other file.
func (p Parcel) Reason(file string) string {
	switch file = path.Clean(file); {
	case slices.Contains(p.Ignored, file):
		return "git ignores"
	case slices.Contains(p.Housekeeping, file):
		return "is the repository's own housekeeping"
	}
	return ""
}

// LeftOut names what stays behind, and why. A folder stands for its files where it has many and none goes along.
func (p Parcel) LeftOut() (phrases []string) {
	for _, name := range p.folded(p.Ignored) {
		phrases = append(phrases, name+", which git ignores")
	}
	if names := p.folded(p.Housekeeping); names != nil {
		phrases = append(phrases, words.And(names)+", as the repository's own housekeeping")
	}
	return phrases
}

func (p Parcel) folded(files []string) (names []string) {
	const mostNamed = 5
	inUse, counts := map[string]bool{}, map[string]int{}
	for _, resource := range p.Files {
		for dir := path.Dir(resource.Path); dir != "."; dir = path.Dir(dir) {
			inUse[dir] = true
		}
	}
	for _, file := range files {
		for dir := path.Dir(file); dir != "."; dir = path.Dir(dir) {
			counts[dir]++
		}
	}
	for _, file := range files {
		name := file
		for dir := path.Dir(file); dir != "." && !inUse[dir]; dir = path.Dir(dir) {
			if counts[dir] > mostNamed {
				name = dir + "/"
			}
		}
		names = append(names, name)
	}
	return slices.Compact(names)
}

// isRepository also knows a repository that was downloaded as an archive, by its folder for GitHub.
func isRepository(skill *model.Skill) bool {
	has := func(name string) bool { return paths.Exists(filepath.Join(skill.Dir(), name)) }
	return skill.Dir() != "" && skill.OwnsFolder() && (has(".git") || has(".github"))
}

var (
	// housekeepingNames match, in lower case, the names at the top of a repository that are for git, CI and editors.
	housekeepingNames = strings.Fields(`.git* .hg* .mailmap codeowners .husky .githooks .changeset
		.circleci .buildkite .travis.yml .drone.yml .woodpecker* .forgejo appveyor.yml .appveyor.yml jenkinsfile
		azure-pipelines.yml bitbucket-pipelines.yml .pre-commit-* lefthook.yml .lefthook* renovate.json* .renovaterc*
		codecov.yml .codecov.yml .releaserc* release-please-config.json .release-please-manifest.json .goreleaser.*
		.editorconfig .vscode .idea .zed .vs .devcontainer *.code-workspace .ds_store .dockerignore .npmignore
		.prettier* .eslint* .markdownlint* .yamllint* .shellcheckrc .commitlintrc* commitlint.config.*`)
	// housekeepingPages are the pages for a repository's visitors and contributors, without their endings.
	housekeepingPages = strings.Fields(`readme changelog changes history release_notes release-notes releases
		contributing contributors code_of_conduct code-of-conduct security support maintainers governance`)
)

func isHousekeeping(file string) bool {
	top, _, isBelow := strings.Cut(strings.ToLower(file), "/")
	matches := func(pattern string) bool {
		matched, _ := path.Match(pattern, top) // The patterns are well formed.
		return matched
	}
	stem, _, _ := strings.Cut(top, ".")
	isPage := !isBelow && slices.Contains([]string{"", ".md", ".txt", ".rst"}, path.Ext(top))
	isTranslation := strings.HasPrefix(stem, "readme-") || strings.HasPrefix(stem, "readme_")
	return slices.ContainsFunc(housekeepingNames, matches) ||
		isPage && (slices.Contains(housekeepingPages, stem) || isTranslation)
}

// pathWord matches a run of the characters that paths are written with.
var pathWord = work.LazyRegexp(`[\pL\pN_./-]+`)

// referredTo returns the files that the skill's text names, and those that these name in turn.
func referredTo(skill *model.Skill, resources []model.Resource) map[string]bool {
	byName := map[string][]model.Resource{} // A folder's name stands for all of its files.
	for _, resource := range resources {
		for name := resource.Path; name != "."; name = path.Dir(name) {
			byName[name] = append(byName[name], resource)
		}
	}
	needed := map[string]bool{}
	contents, _ := skill.Contents() // A skill that cannot be read refers to nothing.
	for texts := []string{contents.Text}; len(texts) > 0; texts = texts[1:] {
		for _, word := range pathWord().FindAllString(texts[0], -1) {
			name := fromTop(word)
			for _, resource := range byName[name] {
				isNamed := resource.Path == name
				if needed[resource.Path] || !isNamed && !strings.Contains(word, "/") {
					continue
				}
				needed[resource.Path] = true
				if text, isText := resource.Text(); isText && isNamed && !isHousekeeping(resource.Path) {
					texts = append(texts, text)
				}
			}
		}
	}
	return needed
}

// fromTop strips what leads to the skill's folder from a path: dots, a variable, or the slash after one.
func fromTop(word string) string {
	if variable, rest, found := strings.Cut(word, "/"); found && variable == strings.ToUpper(variable) {
		word = rest
	}
	for strings.HasPrefix(word, "../") {
		word = word[len("../"):]
	}
	return strings.TrimRight(word, "./")
}
