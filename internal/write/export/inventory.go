package export

import (
	"io/fs"
	"strings"

	"skillbench/internal/base/textfile"
)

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
