package command

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"skillbench/internal/base/textfile"
)

// InputFlag adds --input, whose value is for ReadInput.
func InputFlag(cmd *cobra.Command, input *string) {
	cmd.Flags().StringVar(input, "input", "",
		"the first stage's input: `TEXT`, @FILE, or - for standard input (@@ is a literal @)")
}

// ReadInput returns the text that the value of --input stands for.
func ReadInput(flag string) (string, error) {
	rest, marked := strings.CutPrefix(flag, "@")
	namesFile := flag == "-" || marked && !strings.HasPrefix(rest, "@")
	if !namesFile {
		return textfile.Repair(rest), nil
	}
	data, err := ReadFile(rest)
	if utf8.Valid(data) && !slices.Contains(data, 0) {
		return strings.TrimPrefix(string(data), "\ufeff"), err
	}
	text, _ := textfile.Decode(data)
	return text, err
}

// ReadFile reads a file that the user named, which may be "-" or a pipe, as from <(command).
func ReadFile(name string) ([]byte, error) {
	data, err := readFile(name)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", name, textfile.Cause(err))
	}
	return data, nil
}

func readFile(name string) ([]byte, error) {
	if name == "-" {
		return textfile.ReadAll(os.Stdin)
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return textfile.ReadAll(file)
}

// SetFlag adds --set NAME=VALUE, and returns the map that it fills.
func SetFlag(cmd *cobra.Command) map[string]string {
	values := inputValues{}
	cmd.Flags().Var(values, "set", "give a declared input its value (repeatable)")
	return values
}

type inputValues map[string]string

func (inputValues) String() string { return "" }

func (inputValues) Type() string { return "NAME=VALUE" }

func (v inputValues) Set(text string) error {
	name, value, ok := strings.Cut(text, "=")
	if !ok || name == "" {
		return errors.New("write NAME=VALUE")
	}
	v[name] = value
	return nil
}

// SkillName describes the argument that most commands take.
const SkillName = "the NAME of a skill"

// Takes checks the number of arguments, and names the first that is missing.
func Takes(required ...string) cobra.PositionalArgs { return TakesUpTo(len(required), required...) }

// TakesUpTo is Takes for a command with optional arguments.
func TakesUpTo(most int, required ...string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < len(required) {
			return fmt.Errorf("%s needs %s", cmd.Name(), required[len(args)])
		}
		if len(args) <= most {
			return nil
		}
		hint := ""
		if most > 0 {
			hint = "; put text with spaces in quotes"
		}
		return fmt.Errorf("%s does not expect the argument %q%s", cmd.Name(), args[most], hint)
	}
}

// TakesExpression accepts an expression or a sentence, which the shell may have split into words.
func TakesExpression(cmd *cobra.Command, args []string) error {
	if strings.TrimSpace(strings.Join(args, "")) == "" {
		return fmt.Errorf("%s needs an EXPR such as '/blog | /caveman'", cmd.Name())
	}
	return nil
}
