package ir

import (
	"slices"
	"strings"

	"skillbench/internal/base/frontmatter"
	"skillbench/internal/base/words"
	"skillbench/layers"
)

// These are the values that Build writes for a skill that states none.
const (
	defaultFunction = "general"
	defaultOwner    = "local"
	defaultVersion  = "0.1.0"
)

// The values that the IR's reference allows.
var (
	referenceFunctions = strings.Fields("sailford forge boss ledger gatespic takecare steve clawshield zottos")
	referenceOwners    = []string{"claresia", "customer:TENANT"}
)

// Checklist is Validate for an IR that is to be handed on. Its file must also be strict JSON,
// and its function and owner must be among those that the IR's reference or the manifest names.
func Checklist(
	doc Document, slips []frontmatter.JSONSlip, manifest *layers.Manifest, exists func(string) bool,
) []Check {
	checks := Validate(doc, manifest, exists)
	for i := range checks {
		switch check := &checks[i]; {
		case !check.Passed:
		case check.Name == functionCheck:
			if manifest.Setting("ir", "functions").Strings() == nil { // Validate has checked such a list
				allowed := slices.Concat(referenceFunctions, manifest.Setting("ir", "function").Strings())
				check.restrict(doc, defaultFunction, allowed, "functions")
			}
		case check.Name == ownerCheck && !strings.HasPrefix(doc.Text("owner"), "customer:"):
			allowed := slices.Concat(referenceOwners, manifest.Setting("ir", "owner").Strings())
			check.restrict(doc, defaultOwner, allowed, "owner")
		}
	}
	if len(slips) == 0 {
		return checks
	}
	syntax := Check{Name: "JSON syntax"}
	for _, slip := range slips {
		syntax.Failures = append(syntax.Failures, Failure{Line: slip.Line, Message: slip.Message + "; " + slip.Remedy})
	}
	return append([]Check{syntax}, checks...)
}

// restrict checks the key that the check is named after. Build's own default is only a warning, since nobody chose it.
func (c *Check) restrict(doc Document, byDefault string, allowed []string, setting string) {
	value := doc.Get(c.Name)
	if slices.Contains(allowed, value.String()) {
		return
	}
	finding := Failure{Pointer: "/" + c.Name, Line: value.Line}
	remedy := words.Or(allowed) + ", or be named under extensions.skillbench.ir." + setting + " in the manifest"
	if value.String() == byDefault {
		finding.Message = "is " + byDefault + ", which is only a placeholder; to be published, it must be " + remedy
		c.Warnings = append(c.Warnings, finding)
		return
	}
	finding.Message = "must be " + remedy
	c.Passed = false
	c.Failures = append(c.Failures, finding)
}
