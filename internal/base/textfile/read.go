package textfile

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"syscall"
)

// MaxSize is the largest text file that is read.
const MaxSize = 4 << 20

// ErrNotRegular refuses a folder, pipe, socket or device, which could block or never end.
var ErrNotRegular = errors.New("is not a regular file")

// TooLargeError refuses a file that is over its limit.
type TooLargeError struct{ Limit int64 }

func (e *TooLargeError) Error() string {
	return fmt.Sprintf("is larger than the limit of %d MiB", e.Limit>>20)
}

// Read returns the bytes of a regular file of at most MaxSize.
func Read(path string) ([]byte, error) { return ReadLimit(path, MaxSize) }

// ReadLimit returns the bytes of a regular file of at most limit bytes.
func ReadLimit(path string, limit int64) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if err := admit(info.Mode().IsRegular(), info.Size(), limit); err != nil {
		return nil, &fs.PathError{Op: "read", Path: path, Err: err}
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := fill(file, nil, info.Size(), limit)
	if err != nil {
		return nil, &fs.PathError{Op: "read", Path: path, Err: Cause(err)}
	}
	return data, nil
}

// TextOf returns the text of a file in UTF-8 with LF line ends, or "" if it cannot be read.
func TextOf(path string) string {
	data, _ := Read(path)
	text, _ := Decode(data)
	return text
}

// ReadAll reads a stream of at most MaxSize bytes.
func ReadAll(r io.Reader) ([]byte, error) { return fill(r, nil, 0, MaxSize) }

func admit(regular bool, size, limit int64) error {
	switch {
	case !regular:
		return ErrNotRegular
	case size > limit:
		return &TooLargeError{Limit: limit}
	}
	return nil
}

// fill reads r into buf. The expected size is only a hint: files grow, and some lie.
func fill(r io.Reader, buf []byte, expected, limit int64) ([]byte, error) {
	buf = slices.Grow(buf[:0], int(expected)+1)
	for {
		n, err := r.Read(buf[len(buf):cap(buf)])
		buf = buf[:len(buf)+n]
		switch {
		case int64(len(buf)) > limit:
			return nil, &TooLargeError{Limit: limit}
		case errors.Is(err, io.EOF), err == nil && expected > 0 && int64(len(buf)) == expected && len(buf) < cap(buf):
			return buf, nil
		case err != nil:
			return nil, err
		}
		buf = slices.Grow(buf, 512)
	}
}

// Cause strips the operation and path from a file error, for messages that name the path already.
func Cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		return linkErr.Err
	}
	return err
}

// Stamp tells cheaply whether a file has changed.
type Stamp struct{ Size, Modified int64 }

// StampOf returns the stamp of the file at path.
func StampOf(path string) (Stamp, error) {
	info, err := os.Stat(path)
	if err != nil {
		return Stamp{}, err
	}
	return Stamp{Size: info.Size(), Modified: info.ModTime().UnixNano()}, nil
}

// StampsOf returns the stamp of each file. One that is missing has the zero stamp.
func StampsOf(files []string) []Stamp {
	stamps := make([]Stamp, len(files))
	for i, file := range files {
		stamps[i], _ = StampOf(file)
	}
	return stamps
}

// Scanner reads many files through one buffer.
type Scanner struct{ buffer []byte }

// Read is like the function Read, and also returns the file's stamp. The bytes are valid until the next call.
func (s *Scanner) Read(path string) ([]byte, Stamp, error) {
	// Without O_NONBLOCK, a pipe that has taken the file's place would never open.
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, Stamp{}, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, Stamp{}, err
	}
	stamp := Stamp{Size: info.Size(), Modified: info.ModTime().UnixNano()}
	if err := admit(info.Mode().IsRegular(), info.Size(), MaxSize); err != nil {
		return nil, stamp, err
	}
	s.buffer, err = fill(file, s.buffer, info.Size(), MaxSize)
	return s.buffer, stamp, err
}

// Entry is a name in a folder. Links are not followed.
type Entry struct {
	Name string
	Type fs.FileMode
}

// List returns a folder's entries in bytewise order.
func List(dir string) ([]Entry, error) {
	found, err := os.ReadDir(dir)
	entries := make([]Entry, len(found))
	for i, entry := range found {
		entries[i] = Entry{Name: entry.Name(), Type: entry.Type()}
	}
	return entries, err
}

// Hash returns the SHA-256 of data in hexadecimal.
func Hash(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}
