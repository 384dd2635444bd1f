//go:build !unix

package textfile

import "io/fs"

func hasHardLinks(fs.FileInfo) bool { return false }

func keepOwner(string, fs.FileInfo) {}
