//go:build !unix

package textfile

import "io/fs"

func hasHardLinks(path string, _ fs.FileInfo) bool { return hardLinkID(path) != "" }

func keepOwner(string, fs.FileInfo) {}
