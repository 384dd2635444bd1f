package tension

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
)

// anyOf turns words, which commas separate, into a pattern that matches one of them.
func anyOf(list ...string) string {
	return "(?:" + strings.ReplaceAll(strings.Join(list, ", "), ", ", "|") + ")"
}

// patterns tell how prose is built, whatever its topic.
type patterns struct {
	// The marks of Markdown.
	listMarker, label, leadIn, callout, exampleTag, noProse, quoted, decoration, tool *regexp.Regexp
	// The titles that change what stands below them.
	notOrders, branch, partTitle, occasionsTitle, forbiddingTitle *regexp.Regexp
	// The parts of a sentence.
	abbreviation, fullStop, aside, clauseBreak, joint                                     *regexp.Regexp
	preamble, negation, refusal, imperative, emphasis                                     *regexp.Regexp
	condition, opensWithCondition, harmlessCondition, exception, narrowing, choiceOfTools *regexp.Regexp
}

func (g *patterns) isConditional(text string) bool {
	return g.condition.MatchString(g.harmlessCondition.ReplaceAllString(text, ""))
}

// grammar compiles the patterns at first use, so that other commands do not pay for them.
var grammar = sync.OnceValue(func() *patterns {
	re := regexp.MustCompile
	return &patterns{
		listMarker: re(`^(?:[-*+•]|\d+[.)])\s+(?:\[[ xX]\]\s+)?`),
		label:      re(`^(?:\*\*[^*]+(?::\*\*|\*\*:)|[A-Z][a-z]+:|[❌✅✗✓])`),
		leadIn:     re(`:\**$|^\*\*[^*]+\*\*$`),
		callout:    re(`(?i)^[^a-z"“]*(?:important|note|warning|critical|caution|rule)\b`),
		exampleTag: re(`^<((?i:[\w-]*(?:example|sample|template|prompt)[\w-]*|good|bad|pre|code|blockquote))\b`),
		noProse:    re(`^(?:</?[\w-]+[^<>]*>|[-=*_]{3,})$`),
		quoted:     re("`[^`]*`|\"[^\"]*\"|“[^”]*”|‘[^’]*’|(?:^| )'[^']+(?:'\\w[^']*)*'\\B|~~[^~]+~~"),
		decoration: re(`</?[\w-]+>|[\p{So}\x{FE0F}]|\b_|_\b`),
		tool:       re(`^(?:git commit|` + packageManager + `(?: install| add)?)$`),

		notOrders: re(`\b` + anyOf(
			"mistakes?, anti-?patterns?, pitfalls?, red flags?, rationali[sz]ations?, excuses?, smells?, myths?",
			"bad, wrong, incorrect, poor, weak, failures?, gotchas?, traps?, symptoms?, troubleshooting",
			"examples?, samples?, e\\.g, templates?, prompts?, says?, said, (?:may|might) (?:write|type|ask), "+
				"quotes?, triggers?, phrases?",
			"options?, choices?, alternatives?, either, one of, instead of, exceptions?, tempting, temptations?",
			"tell, instruct, sub-?agents?, out of scope, not for") + `\b|^(?:not|before|after|user|good|may|can)$`),
		branch: re(`\b(?:modes?|variants?|scenarios?|cases?|fallback|headless|non-interactive|optional)\b|` +
			`^for\b`),
		occasionsTitle: re(`^when to (?:use|activate|apply)(?: this| it| this skill)?$|^use cases$`),
		partTitle: re(`\b(?:step|phase|stage|pass|round) \d|\b` + anyOf(
			"commit message, title, subject, headline, heading, description, summary, summaries, name, label, caption",
			"email, post, tweet, slide, table, diagram, changelog, readme, pull request, pr, sms, ad, cta, intro",
			"introduction, section, field, log, error message, prompt, docstring, button, notification") + `s?\b`),
		forbiddingTitle: re(`(?:^|\b(?:you|what|things|skill) )(?:must |should |will |does |do |to )?` +
			`(?:never|not|don'?ts?|avoid|forbidden|prohibited)(?: to)?(?: do)?(?: th(?:is|ese)| the following)?$`),

		abbreviation: re(`(?i)\b(?:e\.g|i\.e|etc|vs)\.`),
		fullStop:     re(`[.!?]+[*_)]*\s+`),
		aside:        re(` ?\([^()]*\)`),
		clauseBreak:  re(`; |: | - |,? (?:and )?then |,? but |, so |,? because `),
		joint:        re(`,? (?:and|or|nor) |, `),
		preamble: re(`^(?:` + anyOf(
			"please, always, just, simply, first, next, now, also, finally, then, and, instead, only, strictly",
			"you, must, should, shall, will, need to, have to, are to, make sure (?:to|you), be sure to, remember to",
			"feel free to, try to, aim to, by default, above all, in general, as a rule, at the end",
			"before (?:you )?(?:start|begin|do|writ|cod|proceed|implement|act|answer|mak)[^,]*,",
			"after (?:each|every) \\w+(?: \\w+)?, (?:when|once) (?:you are |you're )?(?:done|finished)") + `,? )*`),
		negation: re(`^(?:do not|don'?t|never|not|mustn't|shouldn't|may not|cannot|are not allowed to|` +
			`under no circumstances(?: should you)?)(?:,? ever,?)? `),
		refusal: re(`^(?:avoid|no|refrain from|omit|skip|leave out|zero) (?:the use of )?`),
		imperative: re(`^` + anyOf(
			"ask, stop, pause, wait, guess, assume, decide, work, proceed, continue, present, get, read, run, test",
			"edit, modify, change, fix, apply, make, create, delete, write, add, use, stage, commit, push, merge",
			"be, stay, keep, give, explain, answer, reply, respond, report, review, find, implement, save, "+
				"verify") + `\b`),
		emphasis: re(`\b(?:always|never|must|each|every|any|all)\b`),
		condition: re(`\b` + anyOf(
			"if, when, whenever, unless, until, except, otherwise, while, during, where, in case, in \\S+ mode",
			"^only (?:in|for|on|after), as needed, depending") + `\b`),
		harmlessCondition: re(`,? ?\b` + anyOf(
			"unless (?:the user |they |you are |you're )?(?:has |have )?(?:explicitly |specifically )?"+
				"(?:ask|request|told|tell|instruct)\\w*(?: (?:you|to|for|it|them|one|so|otherwise|by the user))*",
			"even (?:if|when) [^,;:]*, (?:when|where|whenever|wherever) possible",
			"(?:if|when|whenever) (?:anything|something) is (?:unclear|ambiguous)",
			"(?:when|once) (?:you are |you're )?(?:done|finished), when you finish",
			"when (?:you )?(?:writ(?:e|ing) code|respond(?:ing)?|reply(?:ing)?|answer(?:ing)?)\\b,?")),
		opensWithCondition: re(`^(?:if|when|whenever|unless|otherwise|while|during|in|for|only)\b`),
		exception:          re(`^(?:unless|except|only)\b`),
		choiceOfTools:      re(packageManager + `,? or `),
		narrowing: re(`\b(?:outside|inside|within|under|other than|that|which|about|for|from|without)\b|` +
			hidden),
	}
})

// generalWords make up the titles that do not narrow what stands below them.
var generalWords = sync.OnceValue(func() map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(`
		a an the and of to for in on at all this these your you i it how what do does must always follow following
		important critical note remember warning hard gate iron law golden key core general global ground basic main
		strict mandatory required absolute non negotiable final additional other operating working work works
		rule instruction guideline guidance principle constraint convention requirement standard policy guardrail
		boundary boundaries behavior behaviour best practice tip reminder overview purpose role persona mission
		approach process workflow procedure method step usage scope safety interaction autonomy asking question
		output response reply replies answer answering format formatting style tone voice communication writing write
		length language brevity verbosity layout emoji comment code coding quality review reviewing report reporting
		git commit committing tooling tool package manager management dependencies setup skill house etiquette
		respond responding manner conduct expectation directive protocol presentation`) {
		set[word] = true
	}
	return set
})

func isGeneral(title string) bool {
	for word := range strings.FieldsFuncSeq(title, func(r rune) bool { return !unicode.IsLetter(r) && r != '§' }) {
		if !generalWords()[word] && !generalWords()[strings.TrimSuffix(word, "s")] {
			return false
		}
	}
	return true
}
