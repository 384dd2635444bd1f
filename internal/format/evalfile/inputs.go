package evalfile

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"skillbench/internal/base/words"
	"skillbench/internal/base/work"
	"skillbench/model"
)

var absolutePath = work.LazyRegexp(`^([/~]|[A-Za-z]:)`)

// addInput finds one of a case's files, or the files of a folder. Authors start the path at the skill's folder or at
// the eval file's. Only the skill's own resources are looked at, so no path and no link leads out of its folder.
func (r *reader) addInput(e *Eval, value *hujson.Value) error {
	written, _ := textOf(value)
	if strings.TrimSpace(written) == "" {
		return errors.New("an entry of files must be a path in quotes")
	}
	e.Files = append(e.Files, written)
	name := path.Clean(strings.ReplaceAll(written, `\`, "/"))
	candidates := []string{name, path.Join(path.Dir(r.file.Path), name)}
	outside := fmt.Errorf("the file %q is outside the skill's folder, so it is never read", written)
	if absolutePath().MatchString(name) {
		return outside
	}
	for _, candidate := range candidates {
		if candidate == r.skill.FileName() {
			return nil // a run with the skill has it already, and a run without the skill must not
		}
		if isFound, err := r.addInputsAt(e, candidate, name); isFound {
			return err
		}
	}
	if strings.HasPrefix(name+"/", "../") {
		return outside
	}
	known := make([]string, len(r.resources))
	for i, resource := range r.resources {
		known[i] = resource.Path
	}
	return fmt.Errorf("the file %q is not in the skill's folder%s", written, words.Hint(name, known))
}

// addInputsAt adds the resource at a path, or those below it, under the name that the case uses for the path.
func (r *reader) addInputsAt(e *Eval, relative, name string) (isFound bool, err error) {
	earlier, isAnyPrivate := len(e.Inputs), false
	for _, resource := range r.resources {
		isExact := resource.Path == relative
		isBelow := strings.HasPrefix(resource.Path, relative+"/")
		isBehindLink := resource.Refused != "" && strings.HasPrefix(relative, resource.Path+"/")
		switch {
		case !isExact && !isBelow && !isBehindLink:
			continue
		case resource.Refused != "":
			return true, fmt.Errorf("the file %q %s, so it is never read", resource.Path, resource.Refused)
		case r.isPrivate(resource) && isExact:
			return true, fmt.Errorf("git ignores the file %q, so no model gets it; add it to git, or take it out of "+
				"the case", resource.Path)
		case r.isPrivate(resource):
			isAnyPrivate = true
		case IsEvalFile(resource.Path) && isExact:
			return true, fmt.Errorf("the file %q holds the assertions, so the model may not read it", resource.Path)
		case !IsEvalFile(resource.Path):
			e.Inputs = append(e.Inputs, Input{Name: name + strings.TrimPrefix(resource.Path, relative), Resource: resource})
		}
		isFound = true
	}
	if isFound && len(e.Inputs) == earlier && isAnyPrivate {
		return true, fmt.Errorf("git ignores every file in %q, so no model gets them; add them to git", relative)
	}
	return isFound, nil
}

func (r *reader) isPrivate(resource model.Resource) bool {
	return slices.ContainsFunc(r.private(), func(private model.Resource) bool { return private.Path == resource.Path })
}
