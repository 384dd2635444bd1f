//go:build windows && wine

package testkit

import _ "unsafe" // for go:linkname

// Wine 8.0 answers the newer system call that deletes a file with an error that Go does not expect, so os.RemoveAll
// fails there. This switch of Go's own tests selects the older call. It needs the linker flag that .ci/wine passes.
//
//go:linkname useOlderDelete internal/syscall/windows.TestDeleteatFallback
var useOlderDelete bool

func init() { useOlderDelete = true }
