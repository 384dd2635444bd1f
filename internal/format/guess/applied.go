package guess

import "skillbench/model"

// Applied returns a copy of the skill that declares the guessed domain. After an abstention it is the skill itself.
func (g Guess) Applied(skill *model.Skill) *model.Skill {
	if g.Domain == "" {
		return skill
	}
	declaring := *skill
	declaring.SIP.Domain = g.Domain
	return &declaring
}
