package lint

import (
	"testing"

	"skillbench/internal/dev/testkit"
)

func TestNoNamedConditionIsRuledOut(t *testing.T) {
	const start = "If `/terse` "
	texts := testkit.Mixtures(5, "is ", "has been ", "WAS\t", "also ", "not ", "Active", "on", "in use", " ", ",", ")", " too")
	sieve := func(text string) bool { return statesCondition(lowerASCII(start + text)) }
	testkit.Sifts(t, texts, sieve, func(text string) bool { return namedCondition().MatchString(start + text) })
}
