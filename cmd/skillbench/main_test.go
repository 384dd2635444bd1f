package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"skillbench/internal/dev/testkit"
	"skillbench/internal/run/sandbox"
)

func TestMain(m *testing.M) {
	sandbox.Bridge()
	testscript.Main(m, map[string]func(){"skillbench": main})
}

func TestScripts(t *testing.T) {
	// Under nohup, the commands would inherit the ignored hangup. A signal that is caught instead is not inherited.
	if signal.Ignored(syscall.SIGHUP) {
		signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP)
	}
	examples, err := filepath.Abs("../../examples")
	testkit.Must(t, err)
	testscript.Run(t, testscript.Params{
		Dir:           "testdata/script",
		UpdateScripts: *testkit.Update,
		Setup: func(env *testscript.Env) error {
			env.Setenv("HOME", filepath.Join(env.WorkDir, "home"))
			env.Setenv("EXAMPLES", examples)
			env.Setenv("FIXTURES", os.Getenv("SKILLBENCH_FIXTURES"))
			return os.Mkdir(filepath.Join(env.WorkDir, ".git"), 0o755) // ends the search for a manifest
		},
		Cmds: map[string]command{
			"status":   status,
			"json":     jsonAt,
			"await":    neverNegated(await),
			"unquoted": neverNegated(unquoted),
		},
	})
}

type command = func(ts *testscript.TestScript, isNegated bool, args []string)

// neverNegated refuses a ! before a command that has no opposite.
func neverNegated(run func(ts *testscript.TestScript, args []string)) command {
	return func(ts *testscript.TestScript, isNegated bool, args []string) {
		if isNegated {
			ts.Fatalf("this command cannot follow a !")
		}
		run(ts, args)
	}
}

// status CODE ARGS... runs skillbench and checks its exit code.
func status(ts *testscript.TestScript, isNegated bool, args []string) {
	code := 0
	if exit, ok := errors.AsType[*exec.ExitError](ts.Exec("skillbench", args[1:]...)); ok {
		code = exit.ExitCode()
	}
	expect(ts, "the exit code", strconv.Itoa(code), args[0], isNegated)
}

func expect(ts *testscript.TestScript, what, got, want string, isNegated bool) {
	if isNegated && got == want {
		ts.Fatalf("%s is %s, want anything else", what, got)
	}
	if !isNegated && got != want {
		ts.Fatalf("%s is %s, want %s", what, got, want)
	}
}

// json PATH JSON checks the value at a dotted path of the last output. A final "len" gives a length.
func jsonAt(ts *testscript.TestScript, isNegated bool, args []string) {
	value := json.RawMessage(ts.ReadFile("stdout"))
	for step := range strings.SplitSeq(args[0], ".") {
		var list []json.RawMessage
		var object map[string]json.RawMessage
		if index, err := strconv.Atoi(step); err == nil || step == "len" {
			ts.Check(json.Unmarshal(value, &list))
			switch {
			case step == "len":
				value = fmt.Append(nil, len(list))
			case index >= len(list):
				ts.Fatalf("%s: the list has only %d items", args[0], len(list))
			default:
				value = list[index]
			}
		} else {
			ts.Check(json.Unmarshal(value, &object))
			value = object[step]
		}
	}
	var compact strings.Builder
	encoder := json.NewEncoder(&compact)
	encoder.SetEscapeHTML(false)
	ts.Check(encoder.Encode(value))
	expect(ts, args[0], strings.TrimSpace(compact.String()), args[1], isNegated)
}

// await PATTERN FILE waits until a file matches.
func await(ts *testscript.TestScript, args []string) {
	pattern := regexp.MustCompile(args[0])
	if wrong := testkit.Wait(func() string {
		if data, _ := os.ReadFile(ts.MkAbs(args[1])); !pattern.Match(data) {
			return fmt.Sprintf("%s never matched %s:\n%s", args[1], args[0], data)
		}
		return ""
	}); wrong != "" {
		ts.Fatalf("%s", wrong)
	}
}

// unquoted FILE TEXT writes a file whose text is given with Go's escapes.
func unquoted(ts *testscript.TestScript, args []string) {
	text, err := strconv.Unquote(`"` + args[1] + `"`)
	ts.Check(err)
	ts.Check(os.MkdirAll(filepath.Dir(ts.MkAbs(args[0])), 0o755))
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(text), 0o644))
}
