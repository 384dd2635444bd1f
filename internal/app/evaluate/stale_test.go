package evaluate_test

import (
	"testing"

	"skillbench/internal/dev/testkit"
)

func TestAResultFromBeforeAChangeIsStaleAndCountsNowhere(t *testing.T) {
	r := newEvalRig(t, map[string]string{triggersPath: triggerCases("DIRECT")}, func(string) testkit.Said {
		return loads("notes")
	})
	r.expect(r.run(), "passed: loaded in 3 of 3 runs")
	r.write(notesPath, describedAs("notes", "Writes other notes.", "NOTES BODY"))
	stored := r.prepare().Stored()
	r.expect(stored, "not run: not run; stale: loaded in 3 of 3 runs")
	if stored.Summary.Passed != 0 || stored.Estimate.Calls != 3 {
		t.Errorf("the stale result counts: %v, %v", stored.Summary, stored.Estimate)
	}
	r.request.Model.Model = "another"
	if stale := r.prepare().Stored().Skills[0].Triggers[0].Stale; stale != nil {
		t.Errorf("another model has the result %+v", stale)
	}
}
