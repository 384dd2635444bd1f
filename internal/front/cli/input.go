package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"skillbench/internal/base/textfile"
	"skillbench/internal/format/runspec"
	"skillbench/internal/run/engine"
	"skillbench/model"
)

func inputFlag(cmd *cobra.Command, input *string) {
	cmd.Flags().StringVar(input, "input", "", "the first stage's input: `TEXT`, @FILE, or - for standard input (@@ is a literal @)")
}

func readInput(flag string) (string, error) {
	if flag != "-" && (!strings.HasPrefix(flag, "@") || strings.HasPrefix(flag, "@@")) {
		return textfile.Repair(strings.TrimPrefix(flag, "@")), nil
	}
	data, err := readNamed(strings.TrimPrefix(flag, "@"))
	if utf8.Valid(data) && !slices.Contains(data, 0) {
		return strings.TrimPrefix(string(data), "\ufeff"), err
	}
	text, _ := textfile.Decode(data)
	return text, err
}

// readNamed reads a file that the user named, which may be "-" or a pipe, as from <(command).
func readNamed(name string) (data []byte, err error) {
	file := os.Stdin
	if name != "-" {
		if file, err = os.Open(name); err == nil {
			defer file.Close()
		}
	}
	if err == nil {
		data, err = textfile.ReadAll(file)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", name, textfile.Cause(err))
	}
	return data, nil
}

// inputValues is the flag --set NAME=VALUE.
type inputValues map[string]string

func (s inputValues) String() string { return "" }

func (s inputValues) Type() string { return "NAME=VALUE" }

func (s inputValues) Set(text string) error {
	name, value, ok := strings.Cut(text, "=")
	if !ok || name == "" {
		return errors.New("write NAME=VALUE")
	}
	s[name] = value
	return nil
}

func setFlag(cmd *cobra.Command) map[string]string {
	values := inputValues{}
	cmd.Flags().Var(values, "set", "give a declared input its value (repeatable)")
	return values
}

// checkInputs fails with every invalid input at once. A preview in which nothing is set only gets warnings of what is missing.
func checkInputs(inputs []model.Input, given map[string]string) (warnings []model.Diagnostic, err error) {
	problems := runspec.CheckInputs(inputs, given)
	if len(problems) > 0 && len(given) > 0 {
		return nil, engine.InputsError(problems)
	}
	for _, problem := range problems {
		warnings = append(warnings, model.Diagnostic{Severity: model.Warning, Rule: "input-missing", Message: problem.Error(), Remedy: "give it as --set " + problem.Name + "=VALUE"})
	}
	return warnings, nil
}
