package live

import (
	"encoding/json"
	"path/filepath"
	"time"

	"skillbench/internal/base/encode"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
)

// recordVersion is that of the stored format. A file of any other version is not used.
const recordVersion = 1

// Record is what is remembered of the last time that an agent was verified.
type Record struct {
	AgentVersion string    `json:"agent_version"`
	Time         time.Time `json:"time"`
	Matches      bool      `json:"matches"`
	Entries      int       `json:"entries"`
}

type recordFile struct {
	Version int `json:"version"`
	Record
}

func recordPath(getenv func(string) string, agent string) (string, error) {
	dir, err := paths.StateDir(getenv, "verified")
	return filepath.Join(dir, agent+".json"), err
}

// LastVerified returns an agent's record. A file that cannot be read is as good as none.
func LastVerified(getenv func(string) string, agent string) (Record, bool) {
	path, err := recordPath(getenv, agent)
	if err != nil {
		return Record{}, false
	}
	var file recordFile
	data, err := textfile.Read(path)
	if err != nil || json.Unmarshal(data, &file) != nil || file.Version != recordVersion {
		return Record{}, false
	}
	return file.Record, true
}

// Remember replaces an agent's record.
func Remember(getenv func(string) string, agent string, record Record) error {
	path, err := recordPath(getenv, agent)
	if err != nil {
		return err
	}
	return textfile.WritePrivate(path, append(encode.JSON(recordFile{Version: recordVersion, Record: record}), '\n'))
}
