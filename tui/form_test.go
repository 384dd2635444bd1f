package tui

import "testing"

func TestAFormKeepsWhatWasTyped(t *testing.T) {
	const long = "A first few words, and then so many more of them that one line of the form cannot hold all of it."
	d := example(t, 80, 24).press("tab n").typed("two/words").press("enter").shows("cannot be a name").press("ctrl+u").typed("fresh").press("enter")
	d.typed(long).shows("A first few words", "hold all of it.").press("esc").shows("Leave the form?").press("k").shows("hold all of it.")
	d.press("ctrl+s").typed("Typed. ").shows("Typed. Say what").press("ctrl+s").shows("saved skillbench.skills/fresh/SKILL.md").hides("fresh changed")
	d.press("ctrl+home").typed("x").press("ctrl+s").shows("fresh is now broken", "saved ")
	d.press("esc n").typed("x").press("esc").hides("New skill")
}
