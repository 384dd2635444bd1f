// Package app holds the use cases, in a package for each kind of job. This package has what those share, and the use
// cases that change skills. A use case takes a request, with the environment and the clock, and returns a report that
// is also its JSON. It knows no front: none prints, reads the process, or names a flag.
package app
