package plugin

import (
	"slices"
	"strings"
)

// IsManifestPath reports whether a path with forward slashes is that of any host's plugin or marketplace manifest.
func IsManifestPath(file string) bool {
	endsIn := func(tail string) bool { return tail != "" && strings.HasSuffix("/"+file, "/"+tail) }
	return slices.ContainsFunc(layouts, func(l layout) bool { return endsIn(l.plugin) || endsIn(l.marketplace) })
}
