package protocol

import "skillbench/internal/base/textfile"

// Remove deletes an issue's row from a protocol file's bytes. As in Change, the issue is found again by what it said.
func Remove(data []byte, was Issue) ([]byte, Issue, error) {
	text, _ := textfile.Decode(data)
	found, err := findAgain(Issues(text), was)
	if err != nil {
		return nil, was, err
	}
	file := textfile.Open(data)
	file.Splice(found.Line-1, found.Line)
	data, err = file.Encode()
	return data, found, err
}
