//go:build !unix && !windows

package textfile

// hardLinkID is empty, because this system does not say whether a file has several names.
func hardLinkID(string) string { return "" }
