package editor

import (
	"fmt"
	"slices"
	"strings"

	"skillbench/internal/app/evaluate"
	"skillbench/themes"
	"skillbench/tui/internal/action"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/wordmatch"
)

// testRequests is the box below the text, which ranks the skill's test requests while its frontmatter is edited.
type testRequests struct {
	// trial is nil for a file that has no test requests.
	trial *evaluate.DescriptionTrial
	// tried has those first that the edit has changed, and then those that fail.
	tried                    []evaluate.TriedRequest
	passing, passedWhenSaved int
	top                      int
	preparing, trying        pane.Job
}

// prepareRequests reads the cases and indexes the rivals, once for each state of the files.
func (e *Editor) prepareRequests() {
	r := &e.requests
	if e.file.Source == nil {
		return
	}
	saved, path, last := e.host.Session().Saved(), e.file.Path, r.trial
	prepare := func() *evaluate.DescriptionTrial { return evaluate.NewDescriptionTrial(saved, path, last) }
	pane.Latest(e.host, &r.preparing, prepare, func(trial *evaluate.DescriptionTrial) {
		r.trial = trial
		e.tryRequests()
	})
}

func (e *Editor) tryRequests() {
	r := &e.requests
	trial, skill := r.trial, e.preview.Skill
	if skill == nil || trial == nil && r.tried == nil {
		return
	}
	pane.Latest(e.host, &r.trying, func() []evaluate.TriedRequest {
		if trial == nil {
			return nil
		}
		return trial.Try(skill)
	}, func(tried []evaluate.TriedRequest) {
		r.set(tried)
		e.layout()
	})
}

func (r *testRequests) set(tried []evaluate.TriedRequest) {
	calm := func(request evaluate.TriedRequest) int {
		switch {
		case request.Passes() != request.PassedWhenSaved:
			return 0
		case !request.Passes():
			return 1
		}
		return 2
	}
	slices.SortStableFunc(tried, func(a, b evaluate.TriedRequest) int { return calm(a) - calm(b) })
	r.tried, r.passing, r.passedWhenSaved = tried, 0, 0
	for _, request := range tried {
		if request.Passes() {
			r.passing++
		}
		if request.PassedWhenSaved {
			r.passedWhenSaved++
		}
	}
}

// requestsArea is the room of the box. It has no height unless the cursor is above the body.
func (e *Editor) requestsArea() draw.Rect {
	const lowestRoom = 16
	area := draw.Rect{Y: max(0, e.room.H-e.findingRows()-e.wordingRows()-1), W: e.room.W}
	if len(e.requests.tried) > 0 && e.buffer.Cursor().Line+1 < e.preview.BodyLine && e.room.H >= lowestRoom {
		area.H = min(len(e.requests.tried)+3, e.room.H/3)
		area.Y -= area.H
	}
	return area
}

// scrollRequests reports whether the box has more requests than it shows, and so takes the scrolling.
func (e *Editor) scrollRequests(by int) bool {
	area := e.requestsArea()
	hidden := len(e.requests.tried) - (area.H - 3)
	if area.H == 0 || hidden <= 0 {
		return false
	}
	e.requests.top = max(0, min(e.requests.top+by, hidden))
	return true
}

// score counts the requests that do what their cases want.
func (r *testRequests) score() draw.Line {
	if len(r.tried) == 0 {
		return nil
	}
	role := themes.Good
	if r.passing < len(r.tried) {
		role = themes.Warn
	}
	return draw.Line{draw.Muted("word match "), draw.In(role, fmt.Sprintf("%d/%d ", r.passing, len(r.tried)))}
}

func (r *testRequests) view(area draw.Rect) draw.Block {
	if area.H == 0 {
		return nil
	}
	width, shown := area.Inner().W, area.H-3
	top := min(r.top, len(r.tried)-shown)
	rows := draw.Block{requestColumns(width,
		draw.Line{draw.Muted("place")}, draw.Line{draw.Muted("test request")},
		draw.Line{draw.Muted("rival")}, draw.Line{draw.Muted("missing words")})}
	for _, request := range r.tried[top : top+shown] {
		rows = append(rows, requestRow(request, width))
	}
	box := draw.Titled("Word match", false)
	box.Corner = draw.Line{draw.Text(fmt.Sprintf("%d of %d pass", r.passing, len(r.tried)))}
	if r.passing != r.passedWhenSaved {
		box.Corner = append(box.Corner, draw.Muted(fmt.Sprintf(", %d as saved", r.passedWhenSaved)))
	}
	if shown < len(r.tried) {
		const format = "%d–%d of %d · %s for more"
		box.Count = draw.Line{draw.Muted(fmt.Sprintf(format, top+1, top+shown, len(r.tried), action.PreviewDown.Key(true)))}
	}
	return box.Around(rows, area.Size())
}

func requestRow(request evaluate.TriedRequest, width int) draw.Line {
	place := draw.Line{wordmatch.Place(request.Standing.Place, request.Passes())}
	switch {
	case request.Passes() && !request.PassedWhenSaved:
		place = append(place, draw.In(themes.Good, " ▲"))
	case !request.Passes() && request.PassedWhenSaved:
		place = append(place, draw.In(themes.Bad, " ▼"))
	}
	rival, words := draw.Muted(request.Rival.Name), draw.Line(nil)
	switch {
	case request.Passes():
	case request.ShouldTrigger:
		rival = draw.In(themes.Orange, request.Rival.Name)
		words = draw.Line{draw.In(themes.Warn, strings.Join(request.Missing, ", "))}
	default:
		words = draw.Line{draw.Muted("has "), draw.In(themes.Warn, strings.Join(request.Own.Matched, ", "))}
	}
	return requestColumns(width, place, wordmatch.Request(request.Query, request.ShouldTrigger), draw.Line{rival}, words)
}

func requestColumns(width int, place, request, rival, words draw.Line) draw.Line {
	const placeWidth = 9
	rivalWidth, wordsWidth := min(28, width/5), width/4
	gap := draw.Line{draw.Space(1)}
	request = request.Fit(max(0, width-placeWidth-rivalWidth-wordsWidth-2))
	return slices.Concat(place.Fit(placeWidth), request, gap, rival.Fit(rivalWidth), gap, words.Fit(wordsWidth))
}
