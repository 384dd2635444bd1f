package tension

import (
	"slices"
	"sync"
)

// The words that several wordings share.
const (
	user       = "{the user, users, your human partner, the human, me}"
	anyOrEvery = "[a, an, any, all, the, your, all your, every, each]"
	replies    = "{responses?, reply, replies, answers?, outputs?, explanations?, reviews?, reports?, feedback, prose}"
	replyVerb  = "{respond, reply, answer, write, speak, talk, communicate}"
	beforeWork = "before [you] {start, begin, do, writ, cod, proceed, implement, act, answer, mak, continu, mov}.*"
	eachStep   = "{after, between, at, before, for} [each, every, any] {steps?, tasks?, phases?, sections?, changes?}"
	approval   = "[the user's, user, explicit, explicit user, their, human] {approval, confirmation, permission, " +
		"sign-off}"
	short    = "[very, extremely, ultra] {concise, brief, terse, short, succinct, laconic, minimal}"
	long     = "[very, extremely] {detailed, long, lengthy, verbose, exhaustive, in-depth, thorough, expansive}"
	fewLines = "{one, a single, two, three, four, five, a few, one or two, two or three, \\d, \\d-\\d} " +
		"[short] {lines?, sentences?}"
	fewWords   = "{\\d\\d?, 100, ten, twenty, fifty} words"
	atMost     = "[at most, under, no more than, fewer than, less than]"
	files      = "[source, project, existing] {files?, code, codebase, source, repository, repo, working tree}"
	changeVerb = "{edit, modify, change, alter, touch, rewrite}"
	otherVerbs = "{,? [or, and] {edit, modify, change, write, create, delete, move, fix}}*"
	bullets    = "[a, short, concise] {bullets, bullet-points?, bullet points?, bullet(?:ed)? lists?, lists?, " +
		"numbered lists?}"
	paragraphs = "[flowing, plain, full, continuous, connected, complete] {prose, paragraphs, prose paragraphs}"
	emoji      = "[any, an, lots of, plenty of, many, some, a few, relevant] {emojis?, emoticons}"
	comments   = "[any, a, an, clear, detailed, helpful, thorough] [inline, code, explanatory, doc] {comments?, " +
		"docstrings?}"
	inCode = "{to, in, on, for, throughout, above} " + anyOrEvery +
		" [generated, new, public] {code, functions?, methods?, lines?, blocks?}"
	packageWork = "[all, any, every] [python, node, javascript, js, project] {packages?, dependency, dependencies, " +
		"installs?}"
)

var packageManager = anyOf(nodeManagers, pythonManagers)

var phrases = sync.OnceValue(func() []phrase {
	return slices.Concat(askingPhrases(), workPhrases(), lengthPhrases(), stylePhrases(), choicePhrases())
})

func askingPhrases() []phrase {
	questions := about(Asking, "questions")
	waiting := about(Asking, "approval")
	both := about(Asking, "questions", "approval")
	const kinds = "[any, a few, some, more, further, a, lots of, plenty of, many, at least \\w+] [clarifying, " +
		"follow-up, clarification]"
	const ask = "{ask, stop to ask, stop and ask, pause to ask}"
	return []phrase{
		questions.onlyPlain().as(
			"ask ["+user+"] "+kinds+" {questions, a [clarifying] question} [one at a time] ["+beforeWork+
				", up front, upfront]",
			"ask ["+user+"] one question {at a time, per turn, per message}",
			"ask ["+user+"] for clarification ["+beforeWork+"]",
			"{ask, interview} "+user+" [what .*] "+beforeWork,
			"{start, begin} by asking ["+user+"] "+kinds+" questions",
			"clarify [the] {requirements, request, scope} with "+user+" ["+beforeWork+"]"),
		questions.onlyPlain().bare().insistent().as("ask [" + user + "]$"),
		both.onlyNegated().as(
			ask+" ["+user+"] for {clarification, input} or "+approval,
			ask+" ["+user+"] [any, a] questions?", ask+" "+user+" {anything, for anything, for input}",
			"interrupt "+user+" [with questions]", "{stop, pause, wait} for [user] {input, questions}"),
		both.onlyNegated().bare().as(ask+" ["+user+", anything]", "prompt "+user),
		both.onlyNegated().as("{stop, pause} to check in [with " + user + "] [" + eachStep + "]"),
		questions.onlyNegated().as(ask+" ["+user+"] "+kinds+" questions?",
			ask+" ["+user+"] for clarification", "use [clarifying, follow-up] questions"),
		waiting.as(
			"{ask for, ask "+user+" for, wait for, get, obtain, seek, request, pause for, stop for} "+approval+
				" [from "+user+"] {"+beforeWork+", "+eachStep+"}",
			"confirm {each, every} {step, change, action} with "+user,
			"{ask, check in with, check with, confirm with} "+user+" before [making] {any, each, every} {changes?, "+
				"edits?, steps?, decisions?, choices?}",
			"{check in, check, confirm} with "+user+" {"+beforeWork+", "+eachStep+"}"),
		waiting.bare().as(
			"{ask, ask for, ask "+user+" for, wait for, get, seek, pause for, stop for} "+approval,
			"check in with "+user),
		waiting.onlyPlain().bare().as("ask "+beforeWork, "ask first"),
		questions.onlyPlain().bare().as("stop and ask [" + user + "]$"),
		both.opposite().onlyPlain().as(
			"{work, proceed, act, operate, run, decide} [fully, completely] {autonomously, unattended} [without .*]",
			"{work, decide, decide everything, make [all] decisions, make every decision} {alone, on your own, "+
				"yourself, by yourself, for yourself}"),
		both.opposite().onlyPlain().bare().as(
			"{work, proceed, continue, decide, act, go on, carry on, go ahead} [autonomously, alone] without " +
				"{asking, stopping to ask, checking in} [" + user + "] [any] [questions, for input, " +
				"for clarification]"),
		waiting.opposite().onlyPlain().bare().as(
			"{work, proceed, continue, act, go on} without [asking for, waiting for] " + approval),
		waiting.onlyNegated().as("{proceed, continue, act} without " + approval).opposite(),
	}
}

func workPhrases() []phrase {
	edits := about(Editing, "edits")
	commits := about(Committing, "commits")
	const faults = "{issues?, problems?, bugs?, findings?, errors?, typos?}"
	const work = "{your work, your changes, the changes?, all changes, the work, the result, the fix, everything, " +
		"anything, " +
		"any changes, changes, {each, every} {change, step, task, fix, edit}}"
	const often = "{often, frequently, early, regularly, immediately, to git, to the current branch, " +
		"after {each, every} \\w+ [\\w+], with a [clear, descriptive, conventional] [commit] message}"
	const pushing = "{,? [or, and] {push, stage, merge, tag, amend, {create, open} [a] {prs?, pull requests?}}}*"
	return []phrase{
		edits.onlyNegated().as(
			changeVerb+otherVerbs+" any "+files, "{write, write to, create}"+otherVerbs+" any files?",
			"{make, implement} [any] {code changes, file changes, edits, changes to "+anyOrEvery+" "+files+"}",
			"fix any "+faults),
		edits.onlyNegated().bare().as(
			changeVerb+otherVerbs+" [the, a single] {"+files+", anything}", "make [any] changes",
			"use {edits, code changes}",
			"fix {anything, [the] "+faults+"}", "apply [any, the] {fixes, changes, edits}"),
		edits.opposite().onlyPlain().as(
			"{this, this skill, the skill, this review, this command, this audit, this workflow} {is, is a, is an} "+
				"[strictly, entirely] read-only [skill, review, audit, task, analysis, session]",
			"{are, stay, remain, work, operate} [a] [strictly] read-only [reviewer, auditor, agent, assistant]",
			"this skill {never, does not} {modifies, modify, edits?, changes?} [any, the] "+files,
			"treat [the, all, every] "+files+" as read-only"),
		edits.opposite().onlyPlain().vague().as("[strictly] read-only [by default]$"),
		edits.onlyPlain().as(
			"{edit, modify, change, update, rewrite} "+anyOrEvery+" [affected, relevant] "+files+
				" {directly, in place, in-place, yourself, as needed, to fix .*}",
			"{apply, make, implement} "+anyOrEvery+" [necessary, needed, minimal] {fix, fixes, edits?, changes?} "+
				"{directly, in place, yourself, immediately, [directly] {to, in} the "+files+"}",
			"fix "+anyOrEvery+" "+faults+" {{[that] you, as you} {find, see, notice} [them] [directly, in place, "+
				"right away], directly, in place, yourself} [by editing .*, in the "+files+"]"),
		edits.onlyPlain().bare().as(
			"{edit, modify} [the] "+files, "{apply, implement} {the, each, every, all} {fix, fixes}",
			"fix {every, each, all, all the} "+faults+" [before \\w+ [\\w+]]",
			"fix {what, whatever, everything} you find"),
		commits.onlyPlain().as(
			"commit [the, your] \\w+ [\\w+] to git", "commit and push [it]",
			"{commit, git commit}"+pushing+" "+work+" ["+often+"]", "commit "+often,
			"{make, create} [a, any, one, small,?, atomic,?, frequent] [atomic, frequent] [git] commits? "+
				"["+often+", per \\w+]"),
		commits.bare().as("run git commit ["+often+"]", "use [git] commits"),
		commits.onlyPlain().bare().insistent().as("commit$"),
		commits.opposite().onlyPlain().as("leave " + anyOrEvery + " {changes, work, everything} uncommitted"),
		commits.onlyNegated().bare().as("{make, create} [a, any] [git] commits?",
			"commit"+pushing+" [yourself, automatically]$",
			"commit"+pushing+" {anything, your work, [any, the, your] changes, code}",
			"commit"+pushing+",\\s{leave, let, the user}.*"),
	}
}

func lengthPhrases() []phrase {
	brevity := about(Length, "brevity")
	const limit = atMost + " {" + fewLines + ", " + fewWords + "} [or less, or fewer, at most, max]"
	const each = "{each, every, all, your, the} {findings?, issues?, points?, steps?, problems?, decisions?, " +
		"reasoning, changes?}"
	const fully = "{in [full, great] {detail, depth, full}, at length, thoroughly, exhaustively, fully}"
	return []phrase{
		brevity.as(
			"keep "+anyOrEvery+" "+replies+" {"+short+", as "+short+" as possible, [to] "+limit+"}",
			"{"+replies+", {all, your, every} "+replies+"} {must, should} be {"+short+", "+limit+"}",
			"limit "+anyOrEvery+" "+replies+" to "+limit, "{give, write} [a] "+short+" "+replies,
			"{use, answer in, reply in, respond in, say it in, write} {as few words as .*, "+
				"the fewest .*words.*}").onlyPlain(),
		brevity.onlyPlain().bare().as(
			"{be, stay} {"+short+", as "+short+" as possible}",
			replyVerb+" {tersely, briefly, concisely, succinctly, terse, {in, with} "+limit+"} [like .*]"),
		brevity.onlyPlain().vague().as(
			"keep {it, everything, things} {"+short+", as "+short+" as possible, [to] "+limit+"}",
			"{drop, cut} [all] {filler, articles, greetings} [words]"),
		brevity.opposite().as(
			"{give, write, provide, produce} [a, an] {"+long+", comprehensive},? [and] "+
				"["+long+", comprehensive, complete] "+replies+" [{of, for} "+each+"] [with .*, that explain.*]",
			"{explain, describe, discuss} {"+each+", everything} [you find] "+fully+" [with .*]",
			"{respond, reply, answer} "+fully),
		brevity.opposite().onlyPlain().as(
			"{"+replies+", {all, your, every} "+replies+"} {must, should} be "+long,
			"{write, answer in, use} at least {\\d\\d\\d+, \\d,\\d\\d\\d} words"),
		brevity.opposite().bare().as("be {verbose, wordy}", "{explain, write} "+fully, "elaborate"),
		brevity.opposite().onlyPlain().bare().as(
			"be [thorough and, exhaustive and] [very, extremely] {detailed, expansive}",
			"be {thorough, exhaustive} {and verbose, in "+anyOrEvery+" {explanations?, answers?, responses?, "+
				"feedback}}",
			"go into [great, full] {detail, depth}"),
		brevity.opposite().onlyNegated().as("use " + long + " " + replies),
		brevity.opposite().onlyNegated().bare().as(
			"{write more than, answer in more than, exceed} {" + fewLines + ", " + fewWords + "}"),
	}
}

func stylePhrases() []phrase {
	lists := about(Layout, "lists")
	pictures := about(Emoji, "emoji")
	remarks := about(Comments, "comments")
	const shape = "{format, present, write, give, structure, put} " + anyOrEvery + " {" + replies +
		", everything, findings, results} {as, in}"
	return []phrase{
		lists.as(shape+" "+bullets, "{respond, reply, answer} [only] {in, with, as, using} "+bullets),
		lists.bare().as("{use, prefer, write, write in} [only] " + bullets),
		lists.opposite().as(shape+" "+paragraphs, "{respond, reply, answer} [only] {in, with} "+paragraphs),
		lists.opposite().bare().as("{use, prefer, write, write in} [only] " + paragraphs),
		pictures.bare().as("{use, add, include, put, insert} " + emoji),
		pictures.onlyPlain().as(
			"{use, add, include, sprinkle} "+emoji+" {liberally, freely, generously, often, everywhere, throughout.*, "+
				"{in, to} {every, each, all} \\w+, to {make, keep, add} .*}",
			"{start, begin, end, open} {every, each} \\w+ [\\w+] with "+emoji),
		remarks.as("{add, write, include, put, leave, use} "+comments+" "+inCode+" [you write]",
			"document {every, each, all} {functions?, methods?} with "+comments,
			"comment {every, each, all, your, the} {code, functions?, lines?, blocks?, methods?} [thoroughly, "+
				"generously, heavily]"),
		remarks.bare().as("{add, write, include, use} [any] {inline, code, explanatory} comments"),
		remarks.onlyPlain().bare().insistent().as("{add, write} comments"),
		remarks.onlyNegated().bare().as("{add, write, use} [any] comments"),
		remarks.onlyPlain().as(
			"{add, write, include} " + comments + " {explaining, to explain, that explain} {what, the code, each, " +
				"every, complex}.*"),
		remarks.opposite().onlyPlain().as("{remove, strip, delete} all [code] comments [from the code]"),
	}
}

func choicePhrases() []phrase {
	language := about(Language)
	manager := about(PackageManager)
	const inLanguage = replyVerb + " [to " + user + "] " + anyOrEvery + " [" + replies + ", everything] [only] in"
	tongue := "[simplified, traditional, brazilian, british, american, plain, formal] (?P<choice>" +
		anyOf(languages) + ")"
	tool := "(?P<choice>" + packageManager + ") [install, add]"
	return []phrase{
		language.as(
			"{" + inLanguage + ", {" + replies + ", {all, your, every} " + replies +
				"} {must, should} [always] be [written] in} " + tongue),
		about(Language, usersLanguage).onlyPlain().as(
			inLanguage+" {the user's [own] language, the [same] language {as, of, that, the user}.*}",
			"{match, mirror} the user's language$"),
		language.bare().as("use [only] " + tongue),
		manager.as("{use, prefer, run} [only] " + tool + " {exclusively, as [the, your] [default] package manager, " +
			"{for, to install, to manage, to add} " + packageWork + " [installs, installation, management, " +
			"operations, commands]}"),
		manager.bare().as("{use, prefer, {this, the} {project, repo, repository} uses} [only] " + tool),
		manager.onlyNegated().bare().as("run " + tool),
		manager.as("{install, manage, add} " + packageWork + " {with, using, via} " + tool),
	}
}
