package engine

import (
	"encoding/json"
	"errors"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"skillbench/internal/base/encode"
	"skillbench/internal/base/textfile"
	"skillbench/internal/dev/testkit"
)

// The files in testdata/version1 were written by the first release.
const (
	storedRun    = "20261225T173811Z-cor6ayclca"
	storedRecord = "skillbench/runs/" + storedRun + ".jsonl"
)

func stateIn(t *testing.T, dir string) func(string) string {
	dir, err := filepath.Abs(dir)
	testkit.Must(t, err)
	return func(name string) string { return map[string]string{"XDG_STATE_HOME": dir}[name] }
}

// checkWhole fails unless what was read still has every key of the stored object, with its value.
func checkWhole(t *testing.T, stored string, read []byte) {
	t.Helper()
	var want, got map[string]json.RawMessage
	testkit.Must(t, errors.Join(json.Unmarshal([]byte(stored), &want), json.Unmarshal(read, &got)))
	for key, value := range want {
		if string(got[key]) != string(value) {
			t.Errorf("%s was stored as %s, and read as %s", key, value, got[key])
		}
	}
}

func TestARecordOfVersion1OpensWhole(t *testing.T) {
	kept, err := ReadRecord(stateIn(t, "testdata/version1"), storedRun)
	testkit.Must(t, err)
	lines := strings.Split(testkit.Read(t, "testdata/version1", storedRecord), "\n")
	checkWhole(t, lines[0], encode.JSON(kept.accepted))
	checkWhole(t, lines[1], encode.JSON(kept.skills[0]))
	checkWhole(t, lines[2], encode.JSON(kept.ended))
	result := kept.Result()
	if result.Expression != "/report" || result.Summary() != "succeeded in 19ms, 31 tokens in, 5 out" || result.Stages[0].Model != "m" {
		t.Errorf("%+v", result)
	}
}

func TestACapsuleOfVersion1OpensWhole(t *testing.T) {
	stored := testkit.Read(t, "testdata/version1/report.txt"+capsuleSuffix)
	var read capsule
	testkit.Must(t, json.Unmarshal([]byte(stored), &read))
	checkWhole(t, stored, encode.JSON(read))
	if read.SHA256 != textfile.Hash([]byte(testkit.Read(t, "testdata/version1", read.File))) {
		t.Error("the capsule's hash is not that of its artifact")
	}
}

func TestRecordsThatAreCutOffNewerOrAbsent(t *testing.T) {
	whole := testkit.Read(t, "testdata/version1", storedRecord)
	read := func(text, id string) (*Record, error) {
		return ReadRecord(stateIn(t, testkit.Dir(t, map[string]string{storedRecord: text})), id)
	}
	kept, err := read(whole[:len(whole)-20], storedRun)
	testkit.Must(t, err)
	if result := kept.Result(); result.Status != Failed || !strings.Contains(result.Error, "unfinished") {
		t.Errorf("a record that was cut off gave %+v", result)
	}
	_, err = read(strings.ReplaceAll(whole, `"version":1`, `"version":2`), storedRun)
	if err == nil || !strings.Contains(err.Error(), "version 2") {
		t.Errorf("a newer record gave %v", err)
	}
	for _, id := range []string{"", "other", "../runs/" + storedRun, "a\x00b", strings.Repeat("a", 300)} {
		if _, err := read(whole, id); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("the id %q gave %v", id, err)
		}
	}
}
