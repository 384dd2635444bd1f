package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"skillbench/internal/textfile"
	"skillbench/internal/workspace"
	"skillbench/model"
)

// takesText accepts text that the shell may have split into words.
func takesText(what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if strings.TrimSpace(strings.Join(args, "")) == "" {
			return fmt.Errorf("%s needs %s", cmd.Name(), what)
		}
		return nil
	}
}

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

// settings is the flag --set NAME=VALUE.
type settings map[string]string

func (s settings) String() string { return "" }

func (s settings) Type() string { return "NAME=VALUE" }

func (s settings) Set(text string) error {
	name, value, ok := strings.Cut(text, "=")
	if s[name] = value; !ok || name == "" {
		return errors.New("write NAME=VALUE")
	}
	return nil
}

func setFlag(cmd *cobra.Command) map[string]string {
	values := settings{}
	cmd.Flags().Var(values, "set", "give a declared input its value (repeatable)")
	return values
}

// checkInputs reports every invalid input at once. A preview in which nothing is set only warns of what is missing.
func (a *app) checkInputs(inputs []model.Input, given map[string]string) error {
	severity, problems := model.Error, workspace.CheckInputs(inputs, given)
	if len(given) == 0 {
		severity = model.Warning
	}
	for _, problem := range problems {
		a.err.line(label(severity), plain(": "+problem.Error()))
	}
	if len(problems) > 0 && severity == model.Error {
		return errReported
	}
	return nil
}
