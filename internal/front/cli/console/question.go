package console

import (
	"bufio"
	"os"
	"strings"

	"github.com/charmbracelet/x/term"
)

// CanAsk reports whether a person sees this printer and can answer.
func (p *Printer) CanAsk() bool { return p.Terminal && term.IsTerminal(os.Stdin.Fd()) }

// Agrees asks a question on the terminal.
func (p *Printer) Agrees(question string) bool {
	p.Raw(question + " [y/N] ")
	p.Flush()
	answer, _ := bufio.NewReader(os.Stdin).ReadString('\n') // No answer counts as a no.
	answer = strings.ToLower(strings.TrimSpace(answer))
	return answer == "y" || answer == "yes"
}
