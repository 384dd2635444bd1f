package textfile

import (
	"errors"
	"io"
	"syscall"
)

// Scanner reads many files through one buffer. It calls the kernel directly,
// because package os spends as many calls again on its poller.
type Scanner struct{ file []byte }

// Read is like the function Read, for a path known to be a regular file. The
// bytes are valid until the next call.
func (s *Scanner) Read(path string) ([]byte, Stamp, error) {
	fd, err := open(path)
	if err != nil {
		return nil, Stamp{}, err
	}
	defer syscall.Close(fd)
	var stat syscall.Stat_t
	if err := syscall.Fstat(fd, &stat); err != nil {
		return nil, Stamp{}, err
	}
	stamp := Stamp{Size: stat.Size, Modified: stat.Mtim.Nano()}
	if err := admit(stat.Mode&syscall.S_IFMT == syscall.S_IFREG, stat.Size, MaxSize); err != nil {
		return nil, stamp, err
	}
	s.file, err = fill(descriptor(fd), s.file, stat.Size, MaxSize)
	return s.file, stamp, err
}

func open(path string) (int, error) {
	for {
		fd, err := syscall.Open(path, syscall.O_RDONLY|syscall.O_CLOEXEC|syscall.O_NONBLOCK, 0)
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
