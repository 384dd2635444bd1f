package tui

import (
	"strings"
	"testing"
)

func TestASaveReachesIdenticalCopies(t *testing.T) {
	const twin, other = ".agents/skills/a/SKILL.md", ".cursor/skills/a/SKILL.md"
	text := skill("a", "Body")
	d := start(t, map[string]string{".git/HEAD": "", file: text, twin: text, other: skill("a", "Other")}).resize(120, 30)
	d.press("e ctrl+end").typed(" one").press("ctrl+s").holds(file, text+" one").holds(twin, text+" one")
	d.typed(" two").press("ctrl+s").holds(twin, text+" one two").holds(other, skill("a", "Other"))
}

func TestDriftedCopiesAreBroughtTogetherFromTheirFinding(t *testing.T) {
	const agents, claude = ".agents/skills/a/SKILL.md", ".claude/skills/a/SKILL.md"
	d := start(t, map[string]string{".git/HEAD": "", agents: skill("a", "Old\n"), claude: skill("a", "New\n")})
	d.resize(120, 30).press("4").shows("differs from").press("f").shows("Which copy of a is right?")
	d.press("down enter").shows("-Old", "+New").holds(agents, skill("a", "Old\n"))
	d.press("y").holds(agents, skill("a", "New\n")).hides("differs from")
}

func TestAFixOfEverythingSkipsTheHomeFolder(t *testing.T) {
	const mine = "home/.claude/skills/b/SKILL.md"
	broken := "---\nname: NAME\ndescription: Use when: the build is broken and needs a fix\n---\n"
	ofHome := strings.Replace(broken, "NAME", "b", 1)
	d := start(t, map[string]string{".git/HEAD": "", file: strings.Replace(broken, "NAME", "a", 1), mine: ofHome})
	d.resize(120, 30).press("4 A").shows("1 file outside the project").press("y").shows("fixed 1 file").holds(mine, ofHome)
}

func TestTheDomainOfAnothersSkillGoesIntoTheManifestAfterAPreview(t *testing.T) {
	const theirs = "home/.agents/skills/a/SKILL.md"
	d := start(t, map[string]string{".git/HEAD": "", theirs: skill("a", "Body")}).resize(120, 30)
	d.press("D enter").shows("The domain goes into the manifest, as it is in the home folder")
	d.press("y").shows("now declares").holds(theirs, skill("a", "Body"))
}
