package tui

import "testing"

func TestTheCostPage(t *testing.T) {
	const shared = "Before you begin, check that the books of last month are closed and signed.\n\n"
	d := start(t, map[string]string{
		".git/HEAD":                "",
		"skills/invoices/SKILL.md": skill("invoices", shared+"Write it."),
		"skills/ledger/SKILL.md":   skill("ledger", shared+"Add it up."),
		"skills/refunds/SKILL.md":  skill("refunds", shared+"Pay it back."),
	})
	d.resize(140, 40).press("$").shows("in 3 skills", "Catalog budgets, as if installed").golden("cost-140x40")
	d.write(map[string]string{"skills/ledger/SKILL.md": skill("ledger", "Add it up.")})
	d.shows("No passage is repeated")
}
