package textfile

import (
	"fmt"
	"os"
	"syscall"
)

// hardLinkID returns a text that all the names of one file share. It is empty unless the file has several names.
func hardLinkID(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	var info syscall.ByHandleFileInformation
	if err := syscall.GetFileInformationByHandle(syscall.Handle(file.Fd()), &info); err != nil {
		return ""
	}
	if info.NumberOfLinks < 2 || info.FileAttributes&syscall.FILE_ATTRIBUTE_DIRECTORY != 0 {
		return ""
	}
	return fmt.Sprintf("file %d %d %d", info.VolumeSerialNumber, info.FileIndexHigh, info.FileIndexLow)
}
