//go:build !linux

package textfile

// Scanner reads many files.
type Scanner struct{}

// Read is like the function Read, and also returns the file's stamp.
func (*Scanner) Read(path string) ([]byte, Stamp, error) {
	stamp, err := StampOf(path)
	if err != nil {
		return nil, stamp, err
	}
	data, err := Read(path)
	return data, stamp, err
}
