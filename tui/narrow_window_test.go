package tui

import (
	"strings"
	"testing"
)

func TestANarrowWindowShowsWhatWasAskedFor(t *testing.T) {
	d := example(t, 60, 20).press("w").shows("● wins", "project beats pack")
	if header, _, _ := strings.Cut(d.resize(40, 12).screen(), "\n"); !strings.Contains(header, "[1 Skills]") || !strings.Contains(header, " 6 ") {
		t.Errorf("the header is %q", header)
	}
}

func TestTheCostLegendCutsNoNumber(t *testing.T) {
	d := example(t, 80, 24).press("2").typed("/postmortem + /plain-english + /compress")
	d.shows(" sip 886", " compress 201")
}
