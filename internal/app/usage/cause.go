package usage

import (
	"fmt"
	"slices"

	"skillbench/internal/agents/survey"
	"skillbench/internal/base/words"
)

// Cause is why a skill was not used.
type Cause string

// These are the causes.
const (
	NotChosen  Cause = "offered and not chosen"
	Cut        Cause = "description cut"
	NotOffered Cause = "not offered"
	Manual     Cause = "manual-only"
	TurnedOff  Cause = "turned off"
	Masked     Cause = "masked"
	NotLoaded  Cause = "not loaded"
	Unknown    Cause = "unknown"
)

// byNearness orders the causes by how near the skill came to being used.
var byNearness = []Cause{NotChosen, Cut, NotOffered, Unknown, Manual, TurnedOff, Masked, NotLoaded}

// causeOf says why an agent did not use a skill. The copy is nil if the agent does not come across it, and listings
// counts the catalogs in the agent's logs.
func causeOf(view *survey.View, c *survey.Copy, t tally, listings int) (Cause, string) {
	cause, detail := explain(c, t, listings)
	return cause, fmt.Sprintf("%s: %s %s", cause, view.Profile.Name, view.Env.ShortIn(detail))
}

// explain returns a cause, and a sentence that goes on from the agent's name.
func explain(c *survey.Copy, t tally, listings int) (Cause, string) {
	isCut := func(note survey.Note) bool { return note.InCatalog }
	switch {
	case c == nil && t.offered == 0:
		return NotLoaded, "does not read the folder that the skill is in"
	case c == nil: // The agent offered the skill in another project, so only the logs can tell.
	case c.Position() == survey.Off:
		return TurnedOff, c.Reason()
	case c.IsDropped():
		return NotLoaded, c.Reason()
	case c.MaskedBy() != nil:
		return Masked, c.Reason()
	case c.BarredBy != "":
		return Manual, "keeps the skill from the model because of " + c.BarredBy + ", and it was not typed"
	case c.Manual:
		return Manual, "does not offer the skill to the model, and it was not typed"
	case t.offered == t.bare && slices.ContainsFunc(c.Notes, isCut):
		return Cut, c.Notes[slices.IndexFunc(c.Notes, isCut)].Text
	}
	sessions := words.Count(t.offered, "session")
	switch {
	case 2*t.bare > t.offered:
		return Cut, fmt.Sprintf("listed only the skill's name in %s of %s", words.Number(t.bare), sessions)
	case t.offered > 0 && c != nil && slices.ContainsFunc(c.Notes, isCut):
		return Cut, "offered the skill in " + sessions + ", and " + c.Notes[slices.IndexFunc(c.Notes, isCut)].Text
	case t.offered > 0:
		return NotChosen, "offered the skill in " + sessions
	case listings > 0:
		return NotOffered, "loads the skill here today, but no logged session listed it"
	}
	return Unknown, "loads the skill, but its logs do not say whether the skill was offered"
}

// mainCause returns the cause in the agent that came nearest to using a skill. The agents named in unseenIn load the
// skill and have no logs.
func mainCause(inAgents []InAgent, unseenIn []string) (Cause, string) {
	if len(inAgents) == 0 {
		return Unknown, string(Unknown) + ": there are no logs to tell from"
	}
	nearest := slices.MinFunc(inAgents, func(a, b InAgent) int {
		return slices.Index(byNearness, a.Cause) - slices.Index(byNearness, b.Cause)
	})
	if nearest.Cause == NotLoaded && len(unseenIn) > 0 {
		return nearest.Cause, nearest.Reason + "; its use in " + words.And(unseenIn) + " is unknown"
	}
	return nearest.Cause, nearest.Reason
}
