package command

import (
	"skillbench/internal/app/inspect"
	"skillbench/internal/base/words"
	"skillbench/internal/front/cli/console"
)

// PrintProvenance says where a skill came from, if that is known.
func PrintProvenance(p *console.Printer, provenance inspect.Provenance) {
	for _, remark := range provenance.Remarks {
		if remark.IsWarning {
			p.Line(console.Warn(remark.Text))
		} else {
			p.Line(console.Plain(remark.Text))
		}
	}
	if len(provenance.Override.Changed) > 0 {
		name := words.ShellWord(provenance.Override.Name)
		p.Line(console.Muted("skillbench override " + name + " --update merges those changes."))
	}
}
