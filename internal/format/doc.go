// Package format is the floor that reads what skill files declare beyond their name and text: the IR, the protocol's
// tables, templates, triggers, tools and the specification of a run. Nothing on this floor writes or runs.
package format
