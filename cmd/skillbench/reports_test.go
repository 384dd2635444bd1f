package main

import (
	"encoding/json"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"skillbench/internal/dev/testkit"
)

// report is a small repository made after a public bug report, and what a command must say in it.
type report struct {
	About        string            `json:"about"`
	Tree         map[string]string `json:"tree"`
	Args         []string          `json:"args"`
	MustMatch    []string          `json:"must_match"`
	MustNotMatch []string          `json:"must_not_match"`
}

func TestReports(t *testing.T) {
	files, err := filepath.Glob("testdata/reports/*.json")
	testkit.Must(t, err)
	if len(files) == 0 {
		t.Fatal("there are no reports in testdata/reports")
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			t.Parallel()
			var r report
			testkit.Must(t, json.Unmarshal([]byte(testkit.Read(t, file)), &r))
			command := exec.Command("skillbench", r.Args...)
			command.Dir = testkit.Dir(t, r.Tree)
			command.Env = []string{"HOME=" + t.TempDir()}
			output, _ := command.CombinedOutput() // findings make the exit code 1
			for _, pattern := range r.MustMatch {
				if !regexp.MustCompile(pattern).Match(output) {
					t.Errorf("%s\nThe output does not match %s:\n%s", r.About, pattern, output)
				}
			}
			for _, pattern := range r.MustNotMatch {
				if regexp.MustCompile(pattern).Match(output) {
					t.Errorf("%s\nThe output matches %s:\n%s", r.About, pattern, output)
				}
			}
		})
	}
}
