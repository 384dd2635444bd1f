package textfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"slices"
	"strings"
	"syscall"
)

// Scanner reads many files and folders through one buffer. It calls the kernel
// directly, because package os spends as many calls again on its poller.
type Scanner struct{ file, dir []byte }

// Read is like the function Read, for a path known to be a regular file. The
// bytes are valid until the next call.
func (s *Scanner) Read(path string) ([]byte, Stamp, error) {
	fd, err := open(path, syscall.O_NONBLOCK)
	if err != nil {
		return nil, Stamp{}, err
	}
	defer syscall.Close(fd)
	var stat syscall.Stat_t
	if err := syscall.Fstat(fd, &stat); err != nil {
		return nil, Stamp{}, err
	}
	stamp := Stamp{stat.Size, stat.Mtim.Nano()}
	if err := admit(stat.Mode&syscall.S_IFMT == syscall.S_IFREG, stat.Size, MaxSize); err != nil {
		return nil, stamp, err
	}
	s.file, err = fill(descriptor(fd), s.file, stat.Size, MaxSize)
	return s.file, stamp, err
}

// List returns a folder's entries in bytewise order.
func (s *Scanner) List(dir string) ([]Entry, error) {
	fd, err := open(dir, syscall.O_DIRECTORY)
	if err != nil {
		return nil, err
	}
	defer syscall.Close(fd)
	if s.dir == nil {
		s.dir = make([]byte, 32<<10)
	}
	entries := make([]Entry, 0, 4)
	for {
		n, err := syscall.ReadDirent(fd, s.dir)
		if errors.Is(err, syscall.EINTR) {
			continue
		}
		if err != nil {
			return nil, err
		}
		if n == 0 {
			slices.SortFunc(entries, func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
			return entries, nil
		}
		var typed bool
		if entries, typed = appendDirents(entries, s.dir[:n]); !typed {
			return listPortably(dir)
		}
	}
}

// appendDirents parses linux_dirent64 records. Some file systems leave out the type.
func appendDirents(entries []Entry, records []byte) (_ []Entry, typed bool) {
	const lengthAt, typeAt, nameAt = 16, 18, 19
	for len(records) > nameAt {
		record := records[:binary.NativeEndian.Uint16(records[lengthAt:])]
		records = records[len(record):]
		name, _, _ := bytes.Cut(record[nameAt:], []byte{0})
		if string(name) == "." || string(name) == ".." {
			continue
		}
		kind := fs.ModeIrregular
		switch record[typeAt] {
		case syscall.DT_UNKNOWN:
			return nil, false
		case syscall.DT_REG:
			kind = 0
		case syscall.DT_DIR:
			kind = fs.ModeDir
		case syscall.DT_LNK:
			kind = fs.ModeSymlink
		}
		entries = append(entries, Entry{string(name), kind})
	}
	return entries, true
}

func open(path string, flags int) (int, error) {
	for {
		fd, err := syscall.Open(path, syscall.O_RDONLY|syscall.O_CLOEXEC|flags, 0)
		if !errors.Is(err, syscall.EINTR) {
			return fd, err
		}
	}
}

type descriptor int

func (d descriptor) Read(p []byte) (int, error) {
	for {
		n, err := syscall.Read(int(d), p)
		switch {
		case errors.Is(err, syscall.EINTR):
		case err != nil:
			return 0, err
		case n == 0:
			return 0, io.EOF
		default:
			return n, nil
		}
	}
}
