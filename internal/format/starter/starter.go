// Package starter holds the words that a new skill starts with, so that lint knows them when they are left in.
package starter

// DescriptionStart is how every Description starts.
const DescriptionStart = "Helps with "

// Description stands in for that of a new skill until its author writes one.
func Description(name string) string {
	return DescriptionStart + name + ". Use when asked for " + name + "."
}

const (
	resultPrompt = "Say what a good result looks like."
	firstPrompt  = "Say what to do first."
	checkPrompt  = "Say how to check the result."
)

// Body follows the title of a new skill.
const Body = resultPrompt + "\n\n## Steps\n\n1. " + firstPrompt + "\n2. " + checkPrompt + "\n"

// Prompts are the sentences of Body that its author is to replace.
var Prompts = []string{resultPrompt, firstPrompt, checkPrompt}
