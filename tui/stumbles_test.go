package tui

import (
	"strings"
	"testing"
)

func TestANarrowWindowShowsWhatWasAskedFor(t *testing.T) {
	d := example(t, 60, 20).press("j w").shows("● wins", "project beats pack +")
	if header, _, _ := strings.Cut(d.resize(40, 12).screen(), "\n"); !strings.Contains(header, "[1 Skills]") || !strings.Contains(header, " 6 ") {
		t.Errorf("the header is %q", header)
	}
}

func TestAFormKeepsWhatWasTyped(t *testing.T) {
	const long = "A first few words, and then so many more of them that one line of the form cannot hold all of it."
	d := example(t, 80, 24).press("tab n").typed("Two Words").press("enter").shows("cannot be a name").press("ctrl+u").typed("fresh").press("enter")
	d.typed(long).shows("A first few words", "hold all of it.").press("esc").shows("Leave the form?").press("k").shows("hold all of it.")
	d.press("ctrl+s").typed("Typed. ").shows("Typed. Say what").press("ctrl+s").shows("saved skillbench.skills/fresh/SKILL.md").hides("fresh changed")
	d.press("ctrl+home").typed("x").press("ctrl+s").shows("fresh is now broken", "saved ")
	d.press("esc n").typed("x").press("esc").hides("New skill")
}

func TestTheCostLegendCutsNoNumber(t *testing.T) {
	d := example(t, 80, 24).press("2").typed("/postmortem + /plain-english + /compress")
	if legend := strings.Split(d.screen(), "\n")[20]; strings.Contains(legend[strings.Index(legend, "││"):], "…") || !strings.Contains(legend, "sip ") {
		t.Errorf("the legend is %q", legend)
	}
}
