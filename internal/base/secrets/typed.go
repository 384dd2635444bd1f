package secrets

import (
	"strings"

	"skillbench/internal/base/work"
)

// argument is a word of a shell, and further leads from a program's name to one of its options.
const (
	argument = `("[^"]*"|'[^']*'|\S+)`
	further  = `\b(?:[^|;\n]*?\s)??\s*\B`
)

// typedSecret matches a value that the words before it call a secret. Its last group that matched is the value.
var typedSecret = work.LazyRegexp(`(?i)` +
	`(?:pass(?:word|wd|phrase)|pwd|secret|token|credential|[_-]?key)\w*["']?(?:\s*[:=]\s*|\s+is\s+)` + argument +
	`|--(?:[a-z]+-)*(?:pass|password|passwd|passphrase|token|secret|api-?key) +` + argument +
	`|\b(?:mysql|mariadb|7z|unrar)[\w-]*` + further + `(?-i:-p)` + argument +
	`|\b(?:sshpass|mongo\w*|(?:docker|podman|helm|az|oc) (?:\w+ )?login)` + further + `(?-i:-p) *` + argument +
	`|\b(?:sqlcmd|bcp|zip|unzip|mosquitto_\w+|ipmitool)` + further + `(?-i:-P) *` + argument +
	`|\b(?:redis|valkey)-cli` + further + `-a +` + argument +
	`|\bldap[a-z]+` + further + `(?-i:-w) *` + argument +
	`|(?:^|\s)(?:-u|--(?:proxy-)?user)[ =]*["']?[^\s:%]+[:%]([^\s/]\S*)` +
	`|\s-pass(?:in|out)? pass:` + argument +
	`|\b(?:identified (?:with \w+ )?by|password) +("[^"]*"|'[^']*')` +
	`|://[^\s:/@]*:(\S+)@` +
	`|\b(?:bearer|basic) ([\w.+/=~-]{12,})` +
	`|\b(eyJ[\w-]{8,}\.[\w.-]+)`)

// RedactTyped is Redact for what a person has typed. It also hides any value that is called a password or a key, which
// in a skill's file is mostly an example that a report must show.
func RedactTyped(text string) string {
	hidden := []byte(Redact(text))
	for _, match := range typedSecret().FindAllSubmatchIndex(hidden, -1) {
		for group := 2; group < len(match); group += 2 {
			if start, end := match[group], match[group+1]; start >= 0 {
				copy(hidden[start:], strings.Repeat("*", end-start))
			}
		}
	}
	return string(hidden)
}
