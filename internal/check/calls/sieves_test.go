package calls

import (
	"testing"

	"skillbench/internal/dev/testkit"
)

func TestNoOrderToCallIsRuledOut(t *testing.T) {
	texts := testkit.Mixtures(6, "then ", "1. ", "**", "run", "use ", " ", "the ", "a ", "skill: ", "skill tool v2 ", "`/", "é")
	sieve := func(before string) bool { return isOrder(before, Call{Form: Slash}) }
	testkit.Sifts(t, texts, sieve, ordersCall().MatchString)
}
