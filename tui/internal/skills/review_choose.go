package skills

import (
	"slices"
	"strings"

	"skillbench/internal/app"
	"skillbench/internal/base/revision"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

// chooseRange asks what to review. A commit is a whole range, while a branch or a tag is a base that needs a head.
func (t *Tab) chooseRange() {
	checkout := app.CheckoutOf(t.host.Session().Snapshot())
	read := func() (revision.History, error) { return revision.ReadHistory(checkout) }
	pane.Try(t.host, read, func(known revision.History) {
		chooseHead := func(base string) { t.chooseHead(known, base) }
		chooseBase := func() { openRevisions(t.host, "Review: choose the base", nil, known, chooseHead) }
		items := []widget.Item{
			t.rangeItem("The working tree, since it left the main branch", ""),
			t.rangeItem("What is not committed yet", "HEAD"),
			{Label: "Choose any base, and then a head", Handler: pane.Do(chooseBase)},
		}
		var commits []widget.Item
		for _, commit := range known.Commits {
			const orphan = "this clone has no commit before that one"
			commits = append(commits, commitItem(commit, pane.Unless(len(commit.Parents) == 0, orphan, func() {
				t.startReview(commit.Parents[0]+".."+commit.Hash, commit.Subject)
			})))
		}
		items = slices.Concat(items, commits, refItems(known, "as the base", chooseHead))
		widget.OpenMenu(t.host, "Review", items).More = func(typed string) []widget.Item {
			if !strings.Contains(typed, "..") {
				return nil
			}
			return []widget.Item{t.rangeItem(typed, strings.TrimSpace(typed))}
		}
	})
}

func (t *Tab) rangeItem(label, name string) widget.Item {
	return widget.Item{Label: label, Handler: pane.Do(func() { t.startReview(name, "") })}
}

// chooseHead compares with a branch as a pull request does, which is from the merge base.
func (t *Tab) chooseHead(known revision.History, base string) {
	dots, withDisk := "..", base
	if slices.Contains(known.Branches, base) {
		dots, withDisk = "...", base+"..."
	}
	first := []widget.Item{t.rangeItem("The working tree", withDisk)}
	openRevisions(t.host, "Review: choose the head", first, known, func(head string) {
		t.startReview(base+dots+head, "")
	})
}

// openRevisions offers every branch, tag and commit, and whatever name is typed, such as HEAD~3.
func openRevisions(host pane.Host, title string, first []widget.Item, known revision.History, choose func(string)) {
	items := slices.Concat(first, refItems(known, "", choose))
	for _, commit := range known.Commits {
		items = append(items, commitItem(commit, pane.Do(func() { choose(commit.Hash) })))
	}
	widget.OpenMenu(host, title, items).More = func(typed string) []widget.Item {
		if !strings.ContainsAny(typed, "~^@") && typed != "HEAD" {
			return nil
		}
		return []widget.Item{{Label: typed, Handler: pane.Do(func() { choose(typed) })}}
	}
}

func refItems(known revision.History, note string, choose func(string)) []widget.Item {
	var items []widget.Item
	add := func(group string, names []string) {
		for _, name := range names {
			handler := pane.Do(func() { choose(name) })
			items = append(items, widget.Item{Label: name, Group: group, Note: note, Handler: handler})
		}
	}
	add("branch", known.Branches)
	add("tag", known.Tags)
	return items
}

func commitItem(commit revision.Logged, handler pane.Handler) widget.Item {
	item := widget.Item{Label: commit.Hash[:7] + " " + commit.Subject, Group: "commit", Note: commit.Date}
	item.Handler = handler
	if len(commit.Parents) > 1 {
		item.Group = "merge"
	}
	return item
}
