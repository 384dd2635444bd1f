package paths

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// MaxDepth is how many folders deep skills and resources are looked for.
const MaxDepth = 32

var skippedFolders = []string{
	".git", ".hg", ".svn", ".jj", ".bzr", "CVS",
	"node_modules", "bower_components", "site-packages", "__pycache__", ".venv", "venv", ".tox",
	"__MACOSX", ".Trash", ".history",
}

// IsSkipped reports whether a name is that of version control, dependencies or
// a backup, which hold neither skills nor resources.
func IsSkipped(name string) bool {
	isHiddenBackup := strings.HasPrefix(name, ".") && NamesBackup(name)
	return slices.Contains(skippedFolders, name) || isLeftover(name) || isHiddenBackup
}

// ResourceFolders are those in which skills usually keep their files.
var ResourceFolders = []string{"references", "reference", "scripts", "assets", "resources", "templates"}

// InResourceFolder reports whether a path from a skill's folder starts with references/, scripts/ or the like.
func InResourceFolder(relative string) bool {
	folder, _, isNested := strings.Cut(relative, "/")
	return isNested && slices.Contains(ResourceFolders, folder)
}

var backupWords = []string{"backup", "backups", "bak", "bkp", "old", "orig", "copy"}

// NamesBackup reports whether one of the words in a name, such as "triage_backup2", says that it is a backup.
func NamesBackup(name string) bool {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) })
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(backupWords, word) })
}

// NamesDrafts reports whether a folder's name says that the skills in it are not for use.
func NamesDrafts(folder string) bool {
	switch strings.TrimSuffix(strings.ToLower(strings.Trim(folder, "_.")), "-skills") {
	case "draft", "drafts", "wip", "in-progress", "experimental", "deprecated", "archive", "archived", "personal",
		"private", "internal", "misc", "examples", "templates", "incubator", "old", "docs", "planned":
		return true
	}
	return false
}

// isLeftover recognises what editors, patches and file managers leave behind.
func isLeftover(name string) bool {
	for _, suffix := range [...]string{"~", ".bak", ".backup", ".orig", ".swp"} {
		if strings.HasSuffix(name, suffix) {
			return true
		}
	}
	return name == ".DS_Store" || strings.HasPrefix(name, "._") || strings.HasPrefix(name, ".#") ||
		strings.HasPrefix(name, ".skillbench-") || strings.HasPrefix(name, "#") && strings.HasSuffix(name, "#")
}

var privateFile = regexp.MustCompile(
	`(?i)(^|/)(\.env(\..*)?|\.netrc|\.npmrc|id_(rsa|ed25519|ecdsa)|(credentials|secrets?)(\.\w+)?|.*\.(pem|key|p12))$`)

// IsPrivate reports whether the name of a file, in a path with forward slashes, says that it holds credentials.
func IsPrivate(path string) bool { return privateFile.MatchString(path) }
