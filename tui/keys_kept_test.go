package tui

import "testing"

const linking = "---\nname: a\ndescription: Does a. Use for a.\n---\nSee [more](more.md) now.\nPRECIOUS"

func TestCutTextAndTheLinkSurviveAChangeOfFile(t *testing.T) {
	d := start(t, map[string]string{"skills/a/SKILL.md": linking, "skills/a/more.md": "# More\n"})
	d.press("e ctrl+end shift+home ctrl+x up home right right right right right right ctrl+l").shows("# More")
	d.hides("PRECIOUS").press("ctrl+end ctrl+v ctrl+s").shows("PRECIOUS")
	d.press("esc").typed("X").shows("See [mXore](more.md)")
	d.press("esc d").hides("ctrl+s save")
}

func withDomain(name, keys string) string {
	return "---\nname: " + name + "\ndescription: Is " + name + ".\n" + keys + "---\nText.\n"
}

func TestTheClearKeyEmptiesAnyField(t *testing.T) {
	d := start(t, map[string]string{"skills/a.md": withDomain("a", "")})
	d.press("ctrl+p").typed("zzqq").shows("zzqq").press("left ctrl+u").shows("type to filter").press("esc")
	d.press("2").typed("/a now").press("left ctrl+u").shows("› type a composition")
}

func TestOneKeyTakesThePrescribedPipeline(t *testing.T) {
	d := start(t, map[string]string{
		"skills/report.md": withDomain("report", "domain: process\n"),
		"skills/shrink.md": withDomain("shrink", "domain: density\nscope: files\n"),
	})
	d.press("2").typed("/shrink + /report").press("enter").shows("§6 prescribes")
	d.press("P").shows("› /report | /shrink").hides("§6 prescribes")
	d.press("1 2 B").shows("Bake").hides("/shrinkB")
}

func TestAMarkWithoutADomainIsExplainedAndMendedInCompose(t *testing.T) {
	d := start(t, map[string]string{"skills/a.md": withDomain("a", ""), "skills/b.md": withDomain("b", "")})
	d.press("2").typed("/a! + /b").press("enter").shows("a, over b").hides("skillbench domain")
	d.press("D").shows("Whose domain").press("enter").shows("What does a decide?").typed("process").press("enter")
	d.hides("no effect").press("D").shows("What does b decide?")
}

func TestAnIssueIsAskedForBeforeTheProtocolIsCopied(t *testing.T) {
	d := start(t, map[string]string{"skills/a.md": withDomain("a", "")})
	d.press("5 a").shows("New issue").hides("needs a copy")
	d.typed("a").press("tab").typed("A gap").press("ctrl+s").shows("needs a copy").press("n")
	d.press("a").shows("A gap").press("ctrl+s y").shows("was added")
}
