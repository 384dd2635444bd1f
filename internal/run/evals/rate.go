package evals

import (
	"fmt"
	"math"
)

// Rate is a share of passes, with its 95% Wilson interval.
type Rate struct {
	Passed int     `json:"passed"`
	Of     int     `json:"of"`
	Rate   float64 `json:"rate"`
	Low    float64 `json:"low"`
	High   float64 `json:"high"`

	// squares sums the square of each sample's size.
	squares int
}

// plus adds one sample: a run of a trigger case, or an output with its assertions. The assertions on one output tend
// to stand and fall together, so the interval counts them as one sample, weighted by their number.
func (r Rate) plus(passed, of int) Rate {
	if of == 0 {
		return r
	}
	r.Passed += passed
	r.Of += of
	r.squares += of * of
	const z = 1.96
	n := float64(r.Of) * float64(r.Of) / float64(r.squares)
	p := float64(r.Passed) / float64(r.Of)
	centre := (p + z*z/(2*n)) / (1 + z*z/n)
	spread := z * math.Sqrt(p*(1-p)/n+z*z/(4*n*n)) / (1 + z*z/n)
	r.Rate, r.Low, r.High = rounded(p), rounded(max(0, centre-spread)), rounded(min(1, centre+spread))
	return r
}

func rounded(share float64) float64 { return math.Round(share*1e4) / 1e4 }

// String writes the rate as in "5/6, 83% (44–97%)".
func (r Rate) String() string {
	if r.Of == 0 {
		return "no results"
	}
	return fmt.Sprintf("%d/%d, %.0f%% (%.0f–%.0f%%)", r.Passed, r.Of, 100*r.Rate, 100*r.Low, 100*r.High)
}

// Conclusion is what two rates say of each other.
type Conclusion string

// The conclusions. Better and Worse need intervals that do not overlap.
const (
	Better Conclusion = "better"
	Worse  Conclusion = "worse"
	TooFew Conclusion = "too few runs to tell"
	// NoDifference is for intervals that overlap although both are narrow.
	NoDifference Conclusion = "no clear difference"
	// Unchanged is for two versions that send the very same text, and so share their runs.
	Unchanged Conclusion = "unchanged"
)

// narrow is the widest interval from which the lack of a difference is worth telling.
const narrow = 0.2

// Comparison sets the skill as it is against a base, on the cases for which both have all their results.
type Comparison struct {
	// Of is "triggers" or "outputs".
	Of string `json:"of"`
	// Base is "without" for no skill, and "before" for the earlier version.
	Base       string     `json:"base"`
	BaseRate   Rate       `json:"base_rate"`
	Rate       Rate       `json:"rate"`
	Conclusion Conclusion `json:"conclusion"`

	differs bool
}

func (c Comparison) concluded() Comparison {
	base, now := c.BaseRate, c.Rate
	switch {
	case base.Of == 0 || now.Of == 0:
		c.Conclusion = TooFew
	case !c.differs:
		c.Conclusion = Unchanged
	case now.Low > base.High:
		c.Conclusion = Better
	case now.High < base.Low:
		c.Conclusion = Worse
	case max(now.High-now.Low, base.High-base.Low) <= narrow:
		c.Conclusion = NoDifference
	default:
		c.Conclusion = TooFew
	}
	return c
}

// Names returns what the base and the present skill are called in this comparison.
func (c Comparison) Names() (base, now string) {
	if c.Base == "without" {
		return "without the skill", "with it"
	}
	return "before", "now"
}

// String writes the comparison as a line for people.
func (c Comparison) String() string {
	base, now := c.Names()
	return fmt.Sprintf("%s %s %s, %s %s: %s", c.Of, base, c.BaseRate, now, c.Rate, c.Conclusion)
}
