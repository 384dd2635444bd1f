package calls

import (
	"slices"
	"strings"

	"skillbench/internal/base/markdown"
	"skillbench/internal/base/words"
	"skillbench/internal/base/work"
)

var (
	// httpWording is what is said of routes, and seldom of skills.
	httpWording = work.LazyRegexp(`\b(?:GET|POST|PUT|PATCH|DELETE|CORS|[1-5]0\d OK)\b|(?i:\bhttps?\b(?:[^:]|$)|` +
		`\b(?:endpoints?|routes?|urls?|curl|wget|localhost|webhooks?|probes?|liveness|readiness|unauthenticated|` +
		`bearer|status codes?|respond(?:s|ed)|poll(?:s|ed|ing)|served|redirects?)\b|\bfetch\(|` +
		`\breturn(?:s|ed)? (?:an? )?(?:[1-5]\d\d|json)\b)|(?:^|[\s("'` + "`" + `])/(?:api|v\d)(?:/|\b)`)
	// routeLead and routeTail stand beside a slash word that can only be a route.
	routeLead = work.LazyRegexp(`(?:\b(?:GET|POST|PUT|PATCH|DELETE|HEAD) +` + "`?" + `|://[^\s/]+|` +
		`\b(?:get|post|put|delete|route|fetch|HandleFunc|Get|Post)\(["']|\b(?:pathname|url) ===? ["'])$`)
	routeTail = work.LazyRegexp("^[`*]* (?:endpoint|route)\\b")
	// ordersToRun are never said of a route, as "use" may be.
	ordersToRun = words.Set("run runs running re-run rerun invoke invokes invoked invoking type types skill")
)

// ServesRoute reports whether a text of any kind plainly has /name as an HTTP route.
func ServesRoute(text, name string) bool {
	for at := range places(text, '/') {
		end := at + 1 + len(name)
		if !strings.HasPrefix(text[at+1:], name) || !IsWholeName(text, at+1, end) || byteAt(text, end) == '/' {
			continue
		}
		before, after := words.LineAround(text, at, end, reach)
		if routeLead().MatchString(before) || routeTail().MatchString(after) {
			return true
		}
	}
	return false
}

// MayBeRoute reports whether a reference in a text is a slash word that is not surely a call. Others are all the
// references of that text. IsServed says that the project is known to have a route of that name.
func MayBeRoute(text string, r Reference, others []Reference, isServed bool) bool {
	if r.Form != Slash || r.Prefix() != "" {
		return false
	}
	slash := r.Start - 1
	word, _ := wordBefore(text, slash)
	if byteAt(text, slash) != '/' || wordAfter(text, r.End) == "skill" || ordersToRun[strings.ToLower(word)] {
		return false
	}
	before, after := words.LineAround(text, slash, r.End, reach)
	line := before + " " + after
	opensRow := strings.Trim(before, "|-*` ") == "" && strings.ContainsAny(before, "|-")
	hasCompany := slices.ContainsFunc(others, func(other Reference) bool {
		isNear := other.Line == r.Line || opensRow && (other.Line == r.Line-1 || other.Line == r.Line+1)
		return isNear && other.Form == Slash && other.To != nil && other.Name != r.Name
	})
	switch {
	case httpWording().MatchString(line):
		return true
	case hasCompany || strings.Contains(strings.ToLower(line), "skill"):
		return false
	case isServed:
		return !same(r.From, r.To)
	case IsCompound(r.Name):
		return isInCode(before)
	}
	return r.Certainty == Possible || isInCode(before) || isBesideRoutes(r, others, line) ||
		httpWording().MatchString(paragraphAround(text, r.Start))
}

// isInCode reports whether what precedes a slash on its line makes it an argument or a value.
func isInCode(before string) bool {
	rest, isQuoted := strings.CutSuffix(strings.ReplaceAll(before, "'", `"`), `"`)
	rest = strings.TrimRight(rest, " ")
	isArgument := strings.HasSuffix(rest, "(") && isAlphanumeric(byteAt(rest, len(rest)-2))
	return isQuoted && (isArgument || strings.HasSuffix(rest, "="))
}

// isBesideRoutes reports whether the rest of a reference's line has a slash word that is no skill and no command.
func isBesideRoutes(r Reference, others []Reference, line string) bool {
	return slices.ContainsFunc(Find(line), func(call Call) bool {
		isKnown := slices.ContainsFunc(others, func(other Reference) bool { return other.Name == call.Name })
		return call.Form == Slash && call.Name != r.Name && !isKnown && !builtIn[call.Name]
	})
}

// paragraphAround returns the lines around an offset, as far as an empty line or a heading, and that heading too.
func paragraphAround(text string, at int) string {
	const farthest = 3 * reach
	start := max(0, at-farthest)
	var heading, paragraph string
	for line := range markdown.Lines(text[start:min(len(text), at+farthest)]) {
		isHeading := strings.HasPrefix(line.Text, "#")
		switch {
		case !isHeading && strings.TrimSpace(line.Text) != "":
			paragraph += line.Text + "\n"
		case start+line.Offset > at:
			return heading + "\n" + paragraph
		case isHeading:
			heading, paragraph = line.Text, ""
		default:
			paragraph = ""
		}
	}
	return heading + "\n" + paragraph
}
