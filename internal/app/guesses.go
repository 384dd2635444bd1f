package app

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"skillbench/internal/base/work"
	"skillbench/internal/core/guess"
	"skillbench/internal/format/baked"
	"skillbench/internal/format/query"
	"skillbench/internal/write/authoring"
	"skillbench/layers"
	"skillbench/model"
)

// GuessMark stands before a domain that is only guessed, where there is no room to say so in words.
const GuessMark = "~"

// Guess is the domain that a skill's name and description suggest, with the words that suggest it.
type Guess struct {
	Skill  string       `json:"skill"`
	Domain model.Domain `json:"domain"`
	Words  []string     `json:"words"`
}

// GuessOf guesses a skill's domain. The Domain is empty if the skill declares one, or if its words are unclear.
func GuessOf(skill *model.Skill) Guess {
	if skill.IsProtocol() {
		return Guess{Skill: skill.Name}
	}
	guessed := guess.Of(skill)
	return Guess{Skill: skill.Name, Domain: guessed.Domain, Words: guessed.Words}
}

// GuessesOf returns the guesses that can be made for some skills, each skill once.
func GuessesOf(skills ...*model.Skill) []Guess {
	var guesses []Guess
	seen := map[string]bool{}
	for _, skill := range skills {
		if g := GuessOf(skill); g.Domain != "" && !seen[skill.Name] {
			seen[skill.Name] = true
			guesses = append(guesses, g)
		}
	}
	return guesses
}

// GuessedDomains returns the guessed domain of each entry of a snapshot, or "" for one without a guess.
func GuessedDomains(s *layers.Snapshot) []model.Domain {
	entries := s.Entries()
	domains := make([]model.Domain, len(entries))
	work.Each(len(entries), func(_ *struct{}, i int) { domains[i] = GuessOf(entries[i].Skill).Domain })
	return domains
}

// Marked returns the domain with the mark of a guess, or "" if there is no guess.
func (g Guess) Marked() string {
	if g.Domain == "" {
		return ""
	}
	return GuessMark + string(g.Domain)
}

// Evidence quotes the words that led to the guess.
func (g Guess) Evidence() string { return "“" + strings.Join(g.Words, "”, “") + "”" }

// AcceptedGuess is a guess, with the file that is to declare it.
type AcceptedGuess struct {
	Guess
	Path string `json:"path"`
	// InManifest says why the manifest declares the domain, if the skill's own file does not.
	InManifest string `json:"in_manifest,omitempty"`
}

// GuessAcceptance is the change that turns guesses into declarations.
type GuessAcceptance struct {
	Guesses []AcceptedGuess `json:"guesses"`
	// Diff shows every file before and after.
	Diff    string   `json:"diff"`
	Applied bool     `json:"applied"`
	Message string   `json:"message"`
	Notes   []string `json:"notes"`

	change authoring.Declarations
}

// AcceptRequest chooses the guesses to accept.
type AcceptRequest struct {
	// Names are exact names. Without any, every guess is accepted.
	Names []string
	// InManifest leaves every skill's file alone.
	InManifest bool
}

// PlanAcceptance works out how to declare guessed domains. It writes nothing.
func PlanAcceptance(s *layers.Snapshot, request AcceptRequest) (*GuessAcceptance, error) {
	guesses, err := chosenGuesses(s, request.Names)
	if err != nil {
		return nil, err
	}
	wanted := make([]authoring.Declaration, len(guesses))
	for i, g := range guesses {
		wanted[i] = authoring.Declaration{Entry: s.Entry(g.Skill), Domain: g.Domain}
	}
	change, err := authoring.PlanDeclarations(s, wanted, request.InManifest)
	if err != nil {
		return nil, err
	}
	acceptance := &GuessAcceptance{
		Diff:    change.Diff(query.Place(s).Short),
		Message: "nothing was written",
		Notes:   change.Notes,
		change:  change,
	}
	if len(guesses) == 0 {
		acceptance.Message = "there is no guess to accept: each skill either has a domain already, " +
			"or has a name and description that suggest none"
	}
	for i, placed := range change.Placed {
		accepted := AcceptedGuess{Guess: guesses[i], Path: placed.Path, InManifest: placed.WhyManifest}
		acceptance.Guesses = append(acceptance.Guesses, accepted)
	}
	return acceptance, nil
}

func chosenGuesses(s *layers.Snapshot, names []string) ([]Guess, error) {
	if len(names) == 0 {
		// A baked skill mixes the domains of its sources, so its guess is accepted only by name.
		isLeftAlone := func(skill *model.Skill) bool { return skill.Bundled() || baked.Is(skill) }
		return GuessesOf(slices.DeleteFunc(query.Invocable(s), isLeftAlone)...), nil
	}
	var skills []*model.Skill
	for _, name := range names {
		entry := s.Entry(name)
		switch {
		case entry == nil:
			return nil, fmt.Errorf("there is no skill named %s", name)
		case entry.Skill.IsProtocol():
			return nil, errors.New("the protocol is not an ordinary skill, and cannot have a domain")
		case entry.Skill.SIP.Domain != "":
			return nil, fmt.Errorf("%s declares %s already, so there is nothing to guess", name, entry.Skill.SIP.Domain)
		case GuessOf(entry.Skill).Domain == "":
			return nil, fmt.Errorf("the name and description of %s do not point to a single domain; "+
				"if the skill has one, declare it with: skillbench domain %s DOMAIN", name, name)
		}
		skills = append(skills, entry.Skill)
	}
	return GuessesOf(skills...), nil
}

// Apply writes every file, or none.
func (a *GuessAcceptance) Apply(getenv Getenv) error {
	if len(a.Guesses) == 0 {
		return nil
	}
	outcome, err := a.change.Apply(getenv)
	if err != nil {
		return err
	}
	a.Applied, a.Message = true, outcome.Message
	return nil
}

// Files returns the paths that the change writes.
func (a *GuessAcceptance) Files() []string { return a.change.Paths() }
