// Package check is the floor that judges skills and collections, and reports findings.
package check
