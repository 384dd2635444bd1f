package export

import (
	"io/fs"
	"slices"
	"strings"

	"skillbench/internal/base/textfile"
	"skillbench/internal/format/ir"
	"skillbench/model"
)

const manualKey = "disable-model-invocation"

// The keys that reach the IR: at the top of the frontmatter, and under metadata.
var (
	carriedMetadata = strings.Fields("license version author domain scope composable yields_to consults")
	carried         = append(strings.Fields(
		"name description compatibility allowed-tools skill inputs parameters capabilities ir metadata "+
			manualKey,
	), carriedMetadata...)
)

// keysLeftOut names what a skill declares and its IR has no place for.
func keysLeftOut(skill *model.Skill) (lost []string) {
	if skill.Dialect == model.IR {
		return nil
	}
	for _, field := range skill.Fields.Pairs() {
		if !slices.Contains(carried, field.Key) {
			lost = append(lost, "the key "+field.Key)
		}
	}
	for _, field := range skill.Fields.Get("metadata").Pairs() {
		if !slices.Contains(carriedMetadata, field.Key) {
			lost = append(lost, "the key metadata."+field.Key)
		}
	}
	for _, field := range skill.Lookup("capabilities").Pairs() {
		if field.Key != "inputs" {
			lost = append(lost, "the key capabilities."+field.Key)
		}
	}
	return lost
}

// governanceOf names what an IR declares and no target has a place for.
func governanceOf(doc ir.Document) (lost []string) {
	restricted := slices.Concat(
		doc.Get("archetypes").Strings(),
		doc.Get("rbac", "default_archetypes").Strings(),
		doc.Get("rbac", "blocklist_groups").Strings())
	if len(restricted) > 0 || doc.Text("rbac", "require_mfa_in_session") == "true" {
		lost = append(lost,
			"the limits on who may use the skill (the keys archetypes and rbac); set them again on the platform")
	}
	if doc.Text("lifecycle", "state") == "deprecated" {
		lost = append(lost, "the skill's deprecation, and the use of its successor in its place")
	}
	if doc.Get("output_contract", "emit_hub_record").IsMap() || len(doc.Get("telemetry", "extra").Strings()) > 0 {
		lost = append(lost, "the reporting of runs (telemetry and hub records)")
	}
	isHubQuery := func(source *model.Value) bool { return source.Get("type").String() == "hub_query" }
	if slices.ContainsFunc(doc.Get("knowledge_sources").List(), isHubQuery) {
		lost = append(lost, "the knowledge that the skill fetches from a hub when it runs (hub queries)")
	}
	return lost
}

const (
	installNote      = "INSTALL.md"
	inventoryHeading = "\n## Files\n\n" +
		"A later export with --force removes those that it no longer makes, unless they were edited.\n\n"
	digestLength = 16
)

func digest(data []byte) string { return textfile.Hash(data)[:digestLength] }

// inventory lists an export's files for its note. Those at the top are left out, since every export makes them.
func inventory(files []File) string {
	var list strings.Builder
	for _, f := range files {
		if strings.Contains(f.Path, "/") && !strings.ContainsAny(f.Path, "\r\n") {
			list.WriteString("    " + digest(f.Data) + "  " + f.Path + "\n")
		}
	}
	if list.Len() == 0 {
		return ""
	}
	return inventoryHeading + list.String()
}

// earlierInventory returns the digests that an old note lists, by path.
// It returns nil unless the old note is of the same skill and target as the fresh one.
func earlierInventory(old, fresh string) map[string]string {
	old = textfile.ToLF(old)
	oldTitle, _, _ := strings.Cut(old, "\n")
	title, _, _ := strings.Cut(fresh, "\n")
	start := strings.LastIndex(old, inventoryHeading)
	if oldTitle != title || start < 0 {
		return nil
	}
	digests := map[string]string{}
	for line := range strings.SplitSeq(old[start+len(inventoryHeading):], "\n") {
		if sum, path, found := strings.Cut(strings.TrimLeft(line, " "), "  "); found && fs.ValidPath(path) {
			digests[path] = sum
		}
	}
	return digests
}
