package orders

import (
	"strings"

	"skillbench/model"
)

// The vocabularies are general English and the common terms of software work. None lists wordings of a conflict.

// verbs are those with which orders commonly start. A word that is not here counts as one before an article.
const verbs = `abbreviate abort accept accumulate acknowledge act adapt add address adjust adopt advise aim align
	allocate allow alter amend analyze animate annotate announce answer apologize append apply approve archive arrange
	ask assert assess assign assume attach attempt audit authenticate author automate batch be begin bind block bold
	break bring build bump bundle cache calculate call cancel cap capitalize capture catch center challenge change
	check choose cite clarify classify clean clear clone close collapse collect combine comment commit compare compile
	complete compose compress compute conclude configure confirm connect consider consolidate construct consult
	continue convert copy correct count cover create cut debug decide declare deduplicate default defer define delay
	delegate delete deliver demonstrate deny deploy deprecate derive describe design detect determine disable discard
	disclose discuss dispatch display distinguish divide do document downgrade download draft drop duplicate edit
	eliminate embed emit emphasize enable encode encourage encrypt end enforce ensure enter enumerate erase escalate
	escape establish estimate evaluate exclude execute exit expand explain explore export expose express extend
	extract fabricate fail favor fetch fill filter find finish fix flag flatten focus fold follow forbid force forcepush form
	format forward freeze gather generate get give go grant greet group guard guess halt handle hardcode hash have
	hedge hide highlight hold identify ignore illustrate implement import improve include incorporate increase indent
	infer initialize inject inline insert inspect install interpret interrupt interview introduce invent investigate
	invoke isolate issue iterate join judge justify keep kill label launch lead leave let limit link lint list load
	lock log look lower maintain make manage map mark match measure memoize mention merge migrate minimize mix mock
	modify monitor mount move name narrate nest normalize note notify number obtain offer open operate optimize order
	organize outline output override overwrite pad paginate panic parallelize paraphrase parse pass paste pause pay
	perform persist pick pin place plan point poll populate position post praise prefer prefix prepare present
	preserve prevent preview print prioritize proceed produce prompt proofread propose protect prove provide provision
	publish pull push put query quote raise rank reach read rebase rebuild recalculate recommend record redact
	redirect reduce refactor refer reference refresh refuse regenerate register reject release rely remember remind
	remove rename render reorder repair repeat replace reply report reproduce request require rerun research reserve
	reset resolve respect respond restart restate restore restrict restructure resume retain retrieve retry return
	reuse reveal revert review revise rewrite roll rollback rotate run sanitize save say scaffold scale scan schedule
	search secure seed select send separate serve set share ship shorten show shrink silence simplify simulate sort
	spawn speak specify spell spend split squash stage start stash state stay stick stop store strip structure stub
	submit substitute suggest summarize supply support suppress surface swap switch sync tag take talk target teach
	tell terminate test think throttle throw touch trace track transform translate treat trigger trim truncate trust
	try tune turn underline undo unify update upgrade upload use validate verify visit wait walk warn watch widen wire
	withhold work wrap write`

// lightVerbs say only that their object is wanted.
const lightVerbs = `add adopt aim allow apply be carry choose contain create default do emit employ ensure favor follow
	form generate get give go have include insert introduce keep leave maintain make output perform pick place prefer
	prioritize produce provide put require set show stay stick take target try use write`

// lightParticiples are those of the light verbs that do not end in "ed".
var lightParticiples = strings.Fields(`chosen done given kept left made put set shown taken written`)

// inspectingVerbs name a thing in order to find it or to be rid of it, and so do not ask for it.
var inspectingVerbs = strings.Fields(`analyze audit catch check classify close compare confirm convert count delete detect
	determine discard document drop evaluate explain extract filter find fix flag handle identify ignore inspect
	investigate list look measure migrate minimize note prevent read record reduce reject remove replace report resolve
	review rewrite scan search strip swap test trace track treat trim validate verify warn watch`)

// meansOfDoing are the prepositions after which a thing is wanted too, as in "end it with a period".
var meansOfDoing = strings.Fields(`with in into as by via`)

// These are the words that give a sentence its shape.
const (
	negators = `never not doesn't no nor avoid avoiding skip omit refrain forbid zero nothing none`
	// bans follow what they forbid, as in "tabs are banned".
	bans    = `banned forbidden prohibited blocked disallowed`
	modals  = `must should shall ought required mandatory`
	openers = `always please then first next now also just only simply finally and but so otherwise instead again
		you we critical important note rule explicitly immediately strictly briefly carefully actively directly`
	emphasis     = `always never must only critical important mandatory required hard`
	conditions   = `if when whenever wherever unless until except once where while provided`
	linkingWords = `is are was were has had means becomes isn't aren't it's that's there's they're will would can
		could may might doesn't`
	prepositions = `in on at to for from with by of into onto inside within outside across around about between per
		as like before after during through via against under over than that which who whose what how why because`
	prefixes = `re auto double`
	articles = `a an the any all every each your their its this these those`
	// fillers say nothing of a subject.
	fillers = `i me my us our it they them he she his there here some such other another own same very too more most
		much many well yet even ever still really actually etc else either both itself yourself themselves being
		been does did doing done using used uses thing things something anything everything way ways exactly
		possible needed need needs want wants get gets got let's up down out off back below above new good best ok
		yes please relevant appropriate specific actual proper properly real given certain whether`
	// wholes are objects that leave a ban as wide as it is without them, as in "never edit files".
	wholes = `user code file work change issue bug problem step source followup response output time point codebase
		final text markdown`
	// familiarWords occur in many skills, so two orders may share one by chance.
	familiarWords = `description core error api see workflow path practice quality different version base already
		architecture docs production scope multi setup explicit missing performance available session non failure
		template command config exist better claude security integration status input edge directory live git quick
		related github optional technical validation self checklist exact true logic json small usage understand
		safe complex concrete loop purpose component help local large principle flow empty requirement development
		wrong fast language analysis layout script guidance python native root guide success environment domain
		cross evidence repo generic database page web platform concept standard external app branch constraint
		direct framework token ready boundary side active correct visual management top reason access deep memory
		team service auth goal old last primary layer minimal route date runtime spec overview custom gate job hook
		operation internal size client screen finding stack history server matter cost phase cause shared navigation
		browser body metadata index manual artifact setting element feel obvious enough useful schema node progress
		url css interactive unit cli strategy exception diff frontend safety repository module knowledge control
		future feedback rest rate principle interface field conversation bad title visible category class plain
		signal argument resource application image background free consistent criteria`
	// commonWords occur in orders on any subject, so two orders that share one have little in common.
	commonWords = `user code file work task skill step run check output result project change time case name section
		agent tool read start end follow list report present content item part point make state provide review
		context information optional data type value process approach issue problem text response write use go set show find
		keep look first next line rule mode default current existing multiple single full main key high low right
		simple clear note example reference pattern source detail number order format form call return pass fail
		load open log level system feature design function implementation instruction document product message
		action behavior decision structure style`
)

// narrowingWords say that an order holds for only some of the things that it names.
var narrowingWords = []string{"that", "which", "what", "whose", "it", "them", "again", "another", "there", "yet", "specific", "certain"}

// pointingWords narrow an object too. In a scope they change nothing, as in "in this project".
var pointingWords = []string{"you", "this", "these"}

// everywhere are the words with which a ban holds in every place.
var everywhere = strings.Fields(`anywhere everywhere ever entirely altogether whatsoever`)

// aspects are the words by which an order names its own kind, as in "a formal tone", and not its subject.
const aspects = `tone voice style mode manner language format theme length limit total`

// nonObjects show that the verb before them is a noun, or is aimed at the reader's own mind.
var nonObjects = strings.Fields(`subject subjects format ordering order style message messages convention conventions rule rules
	strategy mode history type types back what whether why yourself`)

// namesOfTheWork are what a text calls the whole of its work.
var namesOfTheWork = strings.Fields(`skill review reviewer audit analysis agent command workflow mode operate`)

// framingVerbs say only when another action is done.
var framingVerbs = strings.Fields(`begin start open end close finish`)

var reachingVerbs = strings.Fields(`aim default go stick write`)

// unstemmed are words that share a stem with a word of another meaning.
var unstemmed = strings.Fields(`approval batching capital commitment comprehension confirmation conversation detail
	editor fixture formality information related spaced spacing tester`)

// idioms are read as other words.
var idioms = map[string]string{
	"ahead of": "before", "all caps": "uppercase", "apply changes": "edit", "apply fixes": "edit",
	"apply the changes": "edit", "apply the fixes": "edit", "are not part of": "banned because",
	"are not to": "must not", "are to be": "must be", "as long as": "if", "as soon as": "when", "at a time": "singly",
	"at all times": "always", "at all": "entirely", "at least": "min", "at most": "max", "at once": "together",
	"at the same time": "together", "at the very least": "min", "be free of": "not have", "be sure to": "always",
	"bullet point": "bullets", "bullet points": "bullets", "by hand": "manually", "camel case": "camelcase",
	"capped at": "max", "change the code": "edit code", "check in with": "ask", "check with": "ask",
	"clean up": "cleanup", "co author": "attribution", "co authored": "attribution", "code block": "snippet",
	"code blocks": "snippet", "confirm it with": "ask", "confirm them with": "ask", "confirm with": "ask",
	"do not": "not", "do nots": "not", "does not": "doesn't", "don't": "not", "double quotes": "doublequote",
	"em dash": "emdash", "em dashes": "emdash", "end to end": "e2e", "even if": "because", "even when": "because",
	"few words": "concise ,", "fewer than": "max", "fewer words": "concise ,", "file path": "filepath",
	"file paths": "filepath", "first person": "firstperson", "follow up": "followup", "for any reason": "entirely",
	"for example": "e.g", "for instance": "e.g", "force push": "forcepush", "force pushes": "forcepush",
	"force pushing": "forcepush", "full paths": "filepath", "git add": "stage", "git commit": "commit",
	"git push": "push", "greater than": "min", "has no place": "banned", "has to": "must", "have no place": "banned",
	"have to": "must", "human partner": "user", "in a single message": "together", "in case": "if",
	"in depth": "thorough", "in detail": "thorough", "in one batch": "together", "in one go": "together",
	"in one message": "together", "in one round": "together", "in polish": "in polski",
	"in the same message": "together", "in the same response": "together", "instead of": ", not",
	"is not part of": "banned because", "is not to": "must not", "is to be": "must be", "kebab case": "kebabcase",
	"larger than": "min", "leave out": "omit", "less than": "max", "limited to": "max", "line number": "linenumber",
	"line numbers": "linenumber", "longer than": "min", "make any changes": "edit", "make any edits": "edit",
	"make changes": "edit", "make edits": "edit", "make no changes": "never edit", "make sure to": "always",
	"make sure": "ensure", "make up": "invent", "may be no": "must be no", "may never": "must never",
	"may not": "must not", "more than": "min", "must not": "must not", "mustn't": "must not", "need to": "must",
	"needs to": "must", "no fewer than": "min", "no less than": "min", "no longer than": "max", "no more than": "max",
	"no need to": "not", "not allowed": "banned", "not permitted": "banned", "off limits": "banned",
	"one after another": "singly", "one at a time": "1 singly", "one by one": "1 singly", "only if": "if",
	"only when": "when", "or fewer": "max", "or higher": "min", "or larger": "min", "or later": "min",
	"or less": "max", "or lower": "max", "or more": "min", "or newer": "min", "or older": "max",
	"out of scope": "banned", "pull request": "pr", "pull requests": "pr", "rather than": ", not",
	"refrain from": "avoid", "remember to": "always", "roll back": "rollback", "second person": "secondperson",
	"sentence case": "sentencecase", "shorter than": "max", "shouldn't": "should not", "sign off": "approval",
	"single letter": "1 character", "single quotes": "singlequote", "smaller than": "max", "snake case": "snakecase",
	"so that": "because", "spend words": "be concise ;", "stay away from": "avoid", "step by step": "stepwise",
	"sub agent": "subagent", "sub agents": "subagent", "such as": "e.g", "third person": "thirdperson",
	"title case": "titlecase", "to the point": "concise", "turn off": "disable", "turn on": "enable",
	"turned off": "disabled", "turned on": "enabled", "type annotations": "typehint", "type hint": "typehint",
	"type hints": "typehint", "under any circumstances": "entirely", "under no circumstances": "never",
	"unless asked": "", "unless explicitly asked": "", "unless explicitly requested": "",
	"unless it is explicitly requested": "", "unless requested": "", "unless the user asks": "",
	"unless the user explicitly asks": "", "unless the user explicitly requests": ";",
	"unless the user requests": ";", "up to": "max", "update files": "edit files", "when you see": ";",
	"write any code": "edit code", "write files": "edit files",
}

// concept is a group of words that mean one thing. The first is its name.
type concept struct {
	words string
	// topic names a disagreement about the thing, and domain is the one whose owner decides it.
	topic  string
	domain model.Domain
	// isPlain is set for an action that means the same whatever its object is.
	isPlain bool
	// objects, if set, are the stems of the only things that the action takes in this sense.
	objects string
	// isBroad is set for a thing that many orders name without disagreeing about it.
	isBroad bool
}

var concepts = []concept{
	{words: "ask question interview clarify clarification confirmation approval permission consent",
		topic: "asking", domain: model.Process, isPlain: true},
	{
		topic: "editing", domain: model.Process, isPlain: true,
		words: "edit modify modification alter fix mutate repair",
	},
	{words: "commit", topic: "committing", domain: model.Process, isPlain: true},
	{words: "push", topic: "pushing", domain: model.Process, isPlain: true, objects: "branch commit origin remot tag"},
	{words: "emoji emojis emoticon", topic: "emoji", domain: model.Voice},
	{words: "comment", topic: "comments", domain: model.Craft},
	{words: "subagent delegate dispatch spawn", topic: "delegating", domain: model.Process, isPlain: true},
	{words: "pause wait stop halt", domain: model.Process, isBroad: true},
	{words: "refactor restructure cleanup tidy", domain: model.Process, isPlain: true},
	{words: "test", domain: model.Process, isBroad: true},
	{words: "mock stub fake", isPlain: true},
	{words: "delete remove erase strip", isBroad: true},
	{words: "explain explanation justify rationale", domain: model.Density, isBroad: true},
	{words: "announce preamble narrate narration", domain: model.Density, isPlain: true},
	{words: "summary summarize recap", domain: model.Density},
	{words: "hedge hedging caveat disclaimer", domain: model.Voice},
	{words: "praise compliment flatter", domain: model.Voice},
	{words: "guess speculate assume assumption", isBroad: true},
	{words: "suggest propose recommend recommendation suggestion", isBroad: true},
	{words: "heading header headline"},
	{words: "font typeface typography"},
	{words: "color colour palette hue"},
	{words: "animate animation motion"},
	{words: "character char letter"},
	{words: "hypothesis hypotheses theory"},
	{words: "option alternative variant variation", isBroad: true},
	{words: "run execute"},
	{words: "store save persist", isBroad: true},
	{words: "response respond reply answer"},
	{words: "user human"},
	{words: "dependency library", isBroad: true},
	{words: "attribution trailer"},
	{words: "filepath filename"},
	{words: "bold bolding boldface"},
	{words: "docstring jsdoc tsdoc", domain: model.Craft},
	{words: "abstraction abstract indirection wrapper", domain: model.Craft},
	{words: "snippet sample"},
	{words: "analogy metaphor simile", domain: model.Voice},
	{words: "joke humor humour", domain: model.Voice},
	{words: "cite citation"},
	{words: "diagram flowchart"},
	{words: "plan planning", domain: model.Process, isBroad: true},
}

// subjects are further things on which working styles differ, and that have one meaning in a skill.
const subjects = `stage amend stash worktree pr changelog deploy rollback migration coverage snapshot assertion
	fixture typehint blank emdash exclamation jargon acronym abbreviation italic checklist footnote semicolon
	gradient shadow blur border icon card modal spinner skeleton uppercase barrel inheritance singleton enum ternary
	retry fallback memoize useeffect tailwind inline placeholder todo screenshot estimate score rating severity
	nitpick browse linenumber backward compatibility documentation readme`

// choiceSet is a set of alternatives, of which one text can have only one for one subject. A slash joins the words of
// one alternative. Two opposites are a set of two.
type choiceSet struct {
	topic, choices string
	domain         model.Domain
	// isLoose is set if the alternatives often serve different things side by side, so that their subjects must agree.
	isLoose bool
	// needsSubject is set if the words are too ordinary to relate two orders that share nothing else.
	needsSubject bool
}

var choiceSets = []choiceSet{
	{topic: "package-manager", choices: "npm pnpm yarn bun", domain: model.Craft},
	{topic: "package-manager", choices: "pip uv poetry pipenv conda pdm", domain: model.Craft},
	{topic: "language", domain: model.Voice, choices: `english chinese japanese korean french german spanish
		portuguese italian russian dutch polski turkish arabic hindi vietnamese swedish ukrainian thai indonesian`},
	{topic: "length", domain: model.Density, isLoose: true, choices: `short/concise/brief/terse/succinct/compress/compression
		long/verbose/lengthy/thorough/comprehensive/exhaustive/detailed/elaborate`},
	{topic: "layout", domain: model.Process, isLoose: true, choices: "bullet prose/paragraph table"},
	{
		topic: "tone", domain: model.Voice, isLoose: true,
		choices: "formal/professional casual/informal/conversational/playful",
	},
	{topic: "person", domain: model.Voice, isLoose: true, choices: "firstperson secondperson thirdperson"},
	{topic: "pace", domain: model.Process, isLoose: true, choices: `singly/sequential/sequentially/serially/individually
		together/parallel/parallelize/concurrently/simultaneously/batch`},
	{topic: "history", domain: model.Process, isLoose: true, choices: "rebase merge squash"},
	{topic: "indentation", domain: model.Craft, isLoose: true, choices: "tab space"},
	{topic: "quotes", domain: model.Craft, choices: "singlequote doublequote"},
	{topic: "letter-case", domain: model.Craft, isLoose: true, choices: "camelcase snakecase kebabcase pascalcase"},
	{
		topic: "letter-case", domain: model.Voice, isLoose: true,
		choices: "titlecase sentencecase lowercase uppercase/capitalize",
	},
	{topic: "licence", choices: "mit apache gpl bsd mpl", domain: model.Craft},
	{topic: "test-runner", choices: "jest vitest mocha ava", domain: model.Craft},
	{topic: "test-runner", choices: "pytest unittest nose", domain: model.Craft},
	{topic: "browser-tool", choices: "playwright cypress puppeteer selenium", domain: model.Craft},
	{topic: "type-checker", choices: "mypy pyright ty", domain: model.Craft},
	{topic: "selectors", choices: "getbyrole/semantic testid xpath", domain: model.Craft, isLoose: true},
	{topic: "paths", choices: "absolute relative", domain: model.Craft, isLoose: true},
	{topic: "corners", choices: "rounded/pill sharp/square", domain: model.Craft, isLoose: true},
	{topic: "diagrams", choices: "mermaid ascii plantuml graphviz", domain: model.Craft, isLoose: true},
	{topic: "format", choices: "json yaml toml xml csv markdown html", domain: model.Craft, isLoose: true},
	{topic: "extent", choices: "full/whole/entire/complete focused/targeted/affected/partial", isLoose: true},
	{
		topic: "font", domain: model.Craft, isLoose: true,
		choices: "arial inter roboto helvetica georgia calibri lora poppins",
	},
}

// opposites are further sets of alternatives, which are rivals only for one named subject.
var opposites = []string{
	"enable disable", "dark light", "manual automatic/automate", "global local", "public private", "singular plural",
	"active passive", "ascending descending", "synchronous/sync asynchronous/async", "mutable immutable",
	"explicit implicit", "named anonymous", "metric imperial", "british american", "serif sans", "left right",
	"apa mla chicago harvard ieee", "uuid integer", "graphql grpc", "postgres/postgresql mysql sqlite mongodb",
	"javascript typescript", "commonjs esm", "cookie localstorage", "past present future",
}

// measures are the units that say nothing of what is measured.
const measures = `character word line sentence paragraph page px pt rem ms second minute hour day % token space item
	point time level`

// Titles say what the text below them is.
const (
	// mutingTitles head text that gives no order: examples and mistakes.
	mutingTitles = `example examples sample samples mistake mistakes pitfall pitfalls antipattern antipatterns anti
		wrong bad incorrect flags rationalization rationalizations excuse excuses symptom symptoms smells`
	// listingTitles head lists of other things than orders.
	listingTitles = `troubleshooting triggers trigger related references resources sources contents glossary faq
		changelog`
	// forbiddingTitles head a list of things not to do.
	forbiddingTitles = `never avoid don't don'ts donts not forbidden banned prohibited`
)
