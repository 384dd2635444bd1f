package tree

import (
	"bytes"
	"path/filepath"
	"strings"
)

// LongestPointer bounds the size of a link that was written as text.
const LongestPointer = 1024

// Pointer recognises a link that Git wrote as a file which holds the link's target, as it does where links are
// turned off. It returns the absolute target, which need not exist.
func (t Tree) Pointer(path string, data []byte) (target string, isPointer bool) {
	if len(data) == 0 || len(data) > LongestPointer {
		return "", false
	}
	text := string(bytes.TrimRight(data, "\r\n"))
	if text == "" || strings.ContainsAny(text, "\r\n\x00") {
		return "", false
	}
	target = filepath.Join(filepath.Dir(path), filepath.FromSlash(strings.ReplaceAll(text, `\`, "/")))
	goesUp := strings.HasPrefix(text, "../") || strings.HasPrefix(text, `..\`)
	// Git adds no line end, which tells most links from a note of one word that happens to name a file.
	isBare := len(text) == len(data) || strings.Contains(text, "/")
	return target, goesUp || isBare && target != path && t.Exists(target)
}
