package cli

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"skillbench/internal/textfile"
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
