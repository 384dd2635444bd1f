package orders

import (
	"strings"

	"skillbench/model"
)

// The vocabularies are general English and the common terms of software work. None lists wordings of a conflict.

// verbs are those with which orders commonly start. A word that is not here counts as one before an article.
const verbs = `accept acknowledge act add address adjust adopt aim align allow amend analyze animate annotate announce
	answer append apply approve ask assert assign assume attach audit batch be begin block bold break bring build bump
	bundle cache call cap capitalize capture catch center change check choose cite clarify clean clear close collect
	combine comment commit compare complete compress configure confirm consider consult continue convert copy count cover
	create cut debug decide declare default defer define delegate delete deliver deploy describe design detect determine
	disable discuss dispatch display do document download draft drop duplicate edit emit emphasize enable end enforce
	ensure escalate escape estimate evaluate execute exit expand explain explore export expose extract fabricate fail
	favor fetch fill filter find finish fix flag focus fold follow force forbid form format gather generate get give go
	group guess handle hardcode have hedge hide highlight hold identify ignore implement import improve include indent
	infer inline insert inspect install interview introduce invent investigate invoke issue iterate justify keep kill
	label launch lead leave let limit link lint list load log look maintain make mark match measure mention merge migrate
	minimize mix mock modify move name narrate nest note number offer open optimize order organize output overwrite
	paraphrase parallelize pass paste pause perform pick pin place plan point post praise prefer prefix prepare present
	preserve prevent print prioritize proceed produce prompt propose provide publish pull push put quote raise rank read
	rebase recommend record reduce refactor refer reference reject release rely remember remove rename render repeat
	replace reply report request require research reset resolve respect respond restate restore restructure retry return
	reuse revert review rewrite run save say scaffold scan search select send separate set share ship shorten show
	simplify sort spawn speak specify spell split squash stage start stash state stay stick stop store strip structure
	stub submit suggest summarize surface switch sync tag take talk target tell test think throw touch trace track
	translate treat trigger trim trust try turn update upgrade upload use validate verify wait walk warn watch work wrap
	write`

// lightVerbs say only that their object is wanted.
const lightVerbs = `add adopt aim allow apply be choose create default do emit employ ensure favor follow form generate get
	give go have include insert introduce keep leave maintain make output perform pick place prefer prioritize produce
	provide put require set show stay stick take target try use write`

// These are the words that give a sentence its shape.
const (
	negators = `never not doesn't no nor avoid avoiding skip omit refrain forbid zero nothing none`
	// bans follow what they forbid, as in "tabs are banned".
	bans    = `banned forbidden prohibited blocked disallowed`
	modals  = `must should shall ought required mandatory`
	openers = `always please then first next now also just only simply finally and but so otherwise instead again you
		we critical important note rule explicitly immediately strictly briefly carefully actively directly`
	emphasis     = `always never must only critical important mandatory required hard`
	conditions   = `if when whenever unless until except once where while provided`
	linkingWords = `is are was were has had means becomes isn't aren't it's that's there's they're will would can could may
		might doesn't`
	prepositions = `in on at to for from with by of into onto inside within outside across around about between per as like
		before after during through via against under over than that which who whose what how why because`
	prefixes = `re auto double`
	articles = `a an the any all every each your their its this these those`
	// fillers say nothing of a subject.
	fillers = `i me my us our it they them he she his there here some such other another own same very too more most much
		many well yet even ever still really actually etc else either both itself yourself themselves being been does did
		doing done using used uses thing things something anything everything way ways exactly possible needed need needs
		want wants get gets got let's up down out off back below above new good best ok yes please relevant appropriate
		specific actual proper properly real given certain whether`
	// wholes are objects that leave a ban as wide as it is without them, as in "never edit files".
	wholes = `user code file work change issue bug problem step source followup response output time point codebase final
		text markdown`
	// commonWords occur in orders on any subject, so two orders that share one have little in common.
	commonWords = `user code file work task skill step run check output result project change time case name section agent
		tool read start end follow list report present content item part point make state provide review context information
		data type value process approach issue problem text response write use go set show find keep look first next line
		rule mode default current existing multiple single full main key high low right simple clear note example reference
		pattern source detail number order format form call return pass fail load open log level system feature design
		function implementation instruction document product message action behavior decision structure style`
)

// narrowingWords say that an order holds for only some of the things that it names.
var narrowingWords = []string{"that", "which", "what", "whose", "you", "it", "them", "these", "again"}

// nonObjects show that the verb before them is a noun, or is aimed at the reader's own mind.
var nonObjects = strings.Fields(`format ordering order style message messages convention conventions rule rules strategy mode
	history type types what whether why yourself`)

// unstemmed are words that share a stem with a word of another meaning.
var unstemmed = []string{"comprehension", "confirmation", "detail", "commitment", "tester", "editor", "fixture", "formality", "batching"}

// idioms are read as other words.
var idioms = map[string]string{
	"do not": "not", "don't": "not", "does not": "doesn't", "must not": "must not", "mustn't": "must not",
	"shouldn't": "should not", "under no circumstances": "never", "no need to": "not", "do nots": "not",
	"instead of": ", not", "rather than": ", not", "leave out": "omit", "stay away from": "avoid",
	"make sure": "ensure", "be sure to": "always",
	"make sure to": "always", "remember to": "always", "have to": "must", "has to": "must", "need to": "must",
	"needs to": "must", "as long as": "if", "in case": "if", "so that": "because", "only if": "if", "only when": "when",
	"one at a time": "1 singly", "at a time": "singly", "one by one": "1 singly", "at once": "together",
	"in one go": "together", "in one round": "together", "in one message": "together", "in one batch": "together",
	"in a single message": "together", "in the same message": "together", "in the same response": "together",
	"is not part of": "banned in", "are not part of": "banned in", "out of scope": "banned", "not allowed": "banned",
	"not permitted": "banned", "off limits": "banned",
	"few words": "concise ,", "fewer words": "concise ,", "spend words": "be concise ;",
	"at the same time": "together", "at most": "max", "no more than": "max", "up to": "max", "less than": "max",
	"fewer than": "max", "or less": "max", "or fewer": "max", "at least": "min", "more than": "min", "or more": "min",
	"for example": "e.g", "such as": "e.g", "for instance": "e.g", "pull request": "pr", "pull requests": "pr",
	"check in with": "ask", "sub agent": "subagent", "sub agents": "subagent", "em dash": "emdash", "em dashes": "emdash",
	"title case": "titlecase", "sentence case": "sentencecase", "snake case": "snake_case", "kebab case": "kebabcase",
	"camel case": "camelcase", "single quotes": "singlequote", "double quotes": "doublequote",
	"first person": "firstperson", "second person": "secondperson", "third person": "thirdperson",
	"bullet points": "bullets", "bullet point": "bullets", "follow up": "followup", "clean up": "cleanup",
	"human partner": "user", "co author": "attribution", "co authored": "attribution", "single letter": "1 character",
	"type hints": "typehint", "type annotations": "typehint", "to the point": "concise", "in depth": "thorough",
	"in detail": "thorough", "end to end": "e2e", "force push": "forcepush", "force pushes": "forcepush",
	"roll back": "rollback", "git add": "stage", "line numbers": "linenumber", "git commit": "commit", "git push": "push", "sign off": "approval",
	"confirm with": "ask", "confirm them with": "ask", "confirm it with": "ask", "check with": "ask", "code block": "snippet",
	"code blocks": "snippet", "step by step": "stepwise", "file path": "filepath", "file paths": "filepath",
	"full paths": "filepath", "absolute paths": "filepath", "relative paths": "filepath",
}

// concept is a group of words that mean one thing. The first is its name.
type concept struct {
	words string
	// topic names a disagreement about the thing, and domain is the one whose owner decides it.
	topic  string
	domain model.Domain
	// isPlain is set for an action that means the same whatever its object is.
	isPlain bool
	// isBroad is set for a thing that many orders name without disagreeing about it.
	isBroad bool
}

var concepts = []concept{
	{words: "ask question interview clarify clarification confirmation approve approval permission consent",
		topic: "asking", domain: model.Process, isPlain: true},
	{words: "edit modify modification alter fix patch mutate repair", topic: "editing", domain: model.Process, isPlain: true},
	{words: "commit", topic: "committing", domain: model.Process, isPlain: true},
	{words: "push", topic: "pushing", domain: model.Process, isPlain: true},
	{words: "emoji emojis emoticon", topic: "emoji", domain: model.Voice},
	{words: "comment", topic: "comments", domain: model.Craft},
	{words: "subagent delegate dispatch spawn", topic: "delegating", domain: model.Process, isPlain: true},
	{words: "pause wait stop halt", domain: model.Process, isBroad: true},
	{words: "refactor restructure cleanup tidy", domain: model.Process, isPlain: true},
	{words: "test", domain: model.Process, isBroad: true},
	{words: "mock stub fake", isPlain: true},
	{words: "delete remove erase strip", isBroad: true},
	{words: "explain explanation justify rationale", domain: model.Density},
	{words: "announce preamble narrate narration", domain: model.Density, isPlain: true},
	{words: "summary summarize recap", domain: model.Density, isPlain: true},
	{words: "hedge hedging caveat disclaimer", domain: model.Voice},
	{words: "praise compliment flatter", domain: model.Voice},
	{words: "guess speculate", isPlain: true},
	{words: "suggest propose recommend recommendation suggestion", isBroad: true},
	{words: "heading header headline"},
	{words: "font typeface typography"},
	{words: "color colour palette hue"},
	{words: "animate animation motion"},
	{words: "character char letter"},
	{words: "hypothesis hypotheses theory"},
	{words: "option alternative variant variation"},
	{words: "run execute"},
	{words: "response respond reply answer"},
	{words: "user human"},
	{words: "dependency library"},
	{words: "attribution trailer"},
	{words: "filepath filename"},
	{words: "bold bolding boldface"},
	{words: "docstring jsdoc tsdoc", domain: model.Craft},
	{words: "abstraction abstract indirection wrapper", domain: model.Craft},
	{words: "snippet sample"},
	{words: "analogy metaphor simile", domain: model.Voice},
	{words: "joke humor humour", domain: model.Voice},
	{words: "cite citation"},
	{words: "sparingly rarely seldom minimize"},
	{words: "diagram flowchart"},
	{words: "plan planning", domain: model.Process, isBroad: true},
}

// subjects are further things on which working styles differ, and that have one meaning in a skill.
const subjects = `stage amend stash worktree pr changelog deploy rollback migration coverage snapshot assertion fixture
	typehint blank emdash exclamation jargon acronym abbreviation italic checklist footnote semicolon gradient shadow blur
	border icon card modal spinner skeleton uppercase barrel inheritance singleton enum ternary retry fallback
	memoize useeffect tailwind inline placeholder todo screenshot estimate score rating severity nitpick browse
	linenumber backward compatibility documentation readme`

// choiceSet is a set of alternatives, of which one text can have only one for one subject. A slash joins the words of
// one alternative. Two opposites are a set of two.
type choiceSet struct {
	topic, choices string
	domain         model.Domain
	// isLoose is set if the alternatives often serve different things side by side, so that their subjects must agree.
	isLoose bool
}

var choiceSets = []choiceSet{
	{topic: "package-manager", choices: "npm pnpm yarn bun", domain: model.Craft},
	{topic: "package-manager", choices: "pip uv poetry pipenv conda pdm", domain: model.Craft},
	{topic: "language", domain: model.Voice, choices: `english chinese japanese korean french german spanish portuguese
		italian russian dutch polish turkish arabic hindi vietnamese swedish ukrainian thai indonesian`},
	{topic: "length", domain: model.Density, isLoose: true, choices: `short/concise/brief/terse/succinct/compress/compression
		long/verbose/lengthy/thorough/comprehensive/exhaustive/detailed/elaborate`},
	{topic: "layout", domain: model.Process, isLoose: true, choices: "bullet prose/paragraph table"},
	{topic: "tone", domain: model.Voice, choices: "formal/professional casual/informal/conversational/playful", isLoose: true},
	{topic: "person", domain: model.Voice, isLoose: true, choices: "firstperson secondperson thirdperson"},
	{topic: "pace", domain: model.Process, isLoose: true, choices: `singly/sequential/sequentially/serially/individually
		together/parallel/parallelize/concurrently/simultaneously/batch`},
	{topic: "history", domain: model.Process, isLoose: true, choices: "rebase merge squash"},
	{topic: "indentation", domain: model.Craft, isLoose: true, choices: "tab space"},
	{topic: "quotes", domain: model.Craft, choices: "singlequote doublequote"},
	{topic: "letter-case", domain: model.Craft, isLoose: true, choices: "camelcase snake_case kebabcase pascalcase"},
	{topic: "letter-case", domain: model.Voice, isLoose: true, choices: "titlecase sentencecase lowercase uppercase"},
	{topic: "licence", choices: "mit apache gpl bsd mpl", domain: model.Craft},
	{topic: "test-runner", choices: "jest vitest mocha ava", domain: model.Craft},
	{topic: "test-runner", choices: "pytest unittest nose", domain: model.Craft},
	{topic: "browser-tool", choices: "playwright cypress puppeteer selenium", domain: model.Craft},
	{topic: "diagrams", choices: "mermaid ascii plantuml graphviz", domain: model.Craft, isLoose: true},
	{topic: "format", choices: "json yaml toml xml csv markdown html", domain: model.Craft, isLoose: true},
	{topic: "extent", choices: "full/whole/entire/complete focused/targeted/affected/partial", isLoose: true},
	{topic: "font", domain: model.Craft, isLoose: true, choices: "arial inter roboto helvetica georgia calibri lora poppins"},
}

// measures are the units that say nothing of what is measured.
const measures = `character word line sentence paragraph page px pt rem ms second minute hour day % token space item point time level`

// Titles say what the text below them is.
const (
	// mutingTitles head text that gives no order: examples and mistakes.
	mutingTitles = `example examples sample samples mistake mistakes pitfall pitfalls antipattern antipatterns anti wrong bad
		incorrect flags rationalization rationalizations excuse excuses symptom symptoms smells`
	// listingTitles head lists of other things than orders.
	listingTitles = `troubleshooting triggers trigger related references resources sources contents glossary faq changelog`
	// forbiddingTitles head a list of things not to do.
	forbiddingTitles = `never avoid don't don'ts donts not forbidden banned prohibited`
)
