// Package app holds the use cases that every front shares. A use case takes a request and returns a report, which is
// also the JSON of its command. It prints nothing, and is given the time and the environment by its caller.
// A report's fields that are left out of the JSON are for the front to word as it likes.
package app
