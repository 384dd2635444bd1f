package console

import (
	"bufio"
	"errors"
	"os"
	"strings"

	"skillbench/internal/app"

	"github.com/charmbracelet/x/term"
)

// CanAsk reports whether a person sees this printer and can answer.
func (p *Printer) CanAsk() bool { return p.Terminal && term.IsTerminal(os.Stdin.Fd()) }

// Confirm asks before a write. With no terminal, nobody has agreed.
func (p *Printer) Confirm(question string) error {
	if !term.IsTerminal(os.Stdin.Fd()) {
		return app.BadRequest("nothing was written, as there is no terminal to ask on; pass --yes to agree")
	}
	if !p.Agrees(question) {
		return errors.New("nothing was written")
	}
	return nil
}

// Agrees asks a question on the terminal.
func (p *Printer) Agrees(question string) bool {
	p.Raw(question + " [y/N] ")
	p.Flush()
	answer, _ := bufio.NewReader(os.Stdin).ReadString('\n') // No answer counts as a no.
	answer = strings.ToLower(strings.TrimSpace(answer))
	return answer == "y" || answer == "yes"
}
