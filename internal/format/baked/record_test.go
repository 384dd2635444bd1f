package baked

import (
	"reflect"
	"strings"
	"testing"

	"skillbench/internal/dev/testkit"
)

func TestTheFirstVersionIsReadAndWrittenAsItWas(t *testing.T) {
	stored := testkit.Read(t, "testdata/bake-v1.json")
	for _, saved := range []string{stored, "\ufeff" + strings.ReplaceAll(stored, "\n", "\r\n")} {
		record, err := Parse([]byte(saved))
		testkit.Must(t, err)
		if record.Sources[0].Name != "blogger" || len(record.Files) != 5 || string(record.Bytes()) != stored {
			t.Errorf("the record is %s", record.Bytes())
		}
	}
}

func TestABadRecordIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		``:                             "damaged",
		`{}`:                           "lacks its version",
		`{"version":2,"sources":"ab"}`: "newer skillbench",
		`{"version":1,"expression":"/a","sources":[{}],"files":{"../b":""}}`: "not a path inside",
	} {
		if _, err := Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Parse(%s) gives %v, want %q", text, err, want)
		}
	}
}

func TestLicencesAreKnownByName(t *testing.T) {
	for name, want := range map[string]bool{
		"LICENSE": true, "licence.md": true, "LICENSE-MIT": true, "COPYING.LESSER": true, "NOTICE.txt": true,
		"license.mjs": false, "license_checker.py": false, "license_compatibility_matrix.md": false,
	} {
		if IsLegal(name) != want {
			t.Errorf("IsLegal(%s) is not %v", name, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(testkit.Read(f, "testdata/bake-v1.json")))
	f.Fuzz(func(t *testing.T, data []byte) {
		record, err := Parse(data)
		if err != nil {
			return
		}
		again, err := Parse(record.Bytes())
		if err != nil || !reflect.DeepEqual(again.Bytes(), record.Bytes()) {
			t.Errorf("%s does not read back: %v", record.Bytes(), err)
		}
	})
}
