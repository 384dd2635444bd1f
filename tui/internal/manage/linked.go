package manage

import (
	"skillbench/internal/base/textfile"
	"skillbench/internal/write/authoring"
	"skillbench/tui/internal/pane"
)

// CreateLinked opens the file that a link leads to, and creates it if it is missing.
// If the place has no text, its file is read.
func (m Manager) CreateLinked(at authoring.LinkAt) {
	s := m.Host.Snapshot()
	pane.Try(m.Host, func() (authoring.Outcome, error) {
		if at.Text == "" {
			data, err := textfile.Read(at.Path)
			if err != nil {
				return authoring.Outcome{}, err
			}
			at.Text, _ = textfile.Decode(data)
		}
		return authoring.CreateLinked(s, at, m.Getenv)
	}, func(outcome authoring.Outcome) {
		m.Host.Reload(func() {
			const belowTitle = 3
			m.Host.Say(outcome.Message)
			m.Host.Edit(pane.Place{Path: outcome.Path, Line: belowTitle})
		})
	})
}
