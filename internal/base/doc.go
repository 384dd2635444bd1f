// Package base is the lowest floor: the helpers that know nothing of skills, such as text files, paths, YAML and
// the table of rules. Every other package may import them.
package base
