package guess

import "skillbench/model"

// topic is what a cue speaks for: a domain, or one of the kinds of cue that follow the domains.
type topic int

const (
	voice topic = iota
	density
	craft
	process
	content
	analysis
	testing
	// tool cues say that the skill is knowledge of a product or a library.
	tool
	// neutral phrases hold a cue's word in another sense.
	neutral
	// An exclusion starts a clause about what the skill is not for.
	exclusion
	// A preamble comes before the word that says what the skill does.
	preamble
	// An aside starts a list of means or parts, which are not the work itself.
	aside
	topicCount
)

var domains = [...]model.Domain{
	voice: model.Voice, density: model.Density, craft: model.Craft, process: model.Process,
	content: model.Content, analysis: model.Analysis, testing: model.Testing,
}

// The weights of cues.
const (
	weak   = 1
	fair   = 2
	strong = 3
)

// lexicon lists the cues. Commas separate them, a * stands for any ending, and a space also matches a hyphen.
var lexicon = []struct {
	topic   topic
	weight  int
	phrases string
}{
	{topic: voice, weight: strong, phrases: `
		writing style*, tone of voice, writing voice, own voice, your voice, authentic voice, personal voice,
		author s voice, user s voice, humaniz*, humanis*, sound human, sound natural, sound more, sounds like,
		ghostwrit*, ai writing, ai tells, talk like, speak like, write like, respond like, talks like, speaks like,
		writes like, in the voice, voice and tone, tone and voice, prose style, sarcas*, in character,
		speaking style, conversational tone, professional tone, friendly tone, casual tone, voice profile*`},
	{topic: voice, weight: fair, phrases: `
		tone, brand voice, personality, witty, snark*, humor*, humour*, slang, plain language, plain english,
		communication style, prose, ai generated text, robotic, pirate, playful`},
	{topic: voice, weight: weak, phrases: `voice, persona, casual, formal, wording, phrasing, rewrit*, vocabulary`},

	{topic: density, weight: strong, phrases: `
		terse*, brevity, ultra compressed, compressed respon*, compressed output, compressed communication,
		response compression, output compression, fewer tokens, less tokens, fewer words, token reduction, be brief,
		be concise, shorthand, verbosity, telegraphic, laconic, cuts token*, cut token*, output tokens,
		response tokens, concise respon*, concise answer*, short answer*, shorter answer*, brief answer*,
		short respon*, shorter respon*, short repl*, minimal words, few words, response length, context compression,
		prompt compression, compress text, compress prose, answers briefly, answer briefly`},
	{topic: density, weight: fair, phrases: `
		concise*, condens*, shorten*, filler, verbose, succinct*, token usage, token efficien*, save token*,
		saves token*, saving token*, reduce token*, input tokens, fluff, wordy, token budget`},
	{topic: density, weight: weak, phrases: `compress*, brief*, compact*, one line, shorter, preamble*`},

	{topic: craft, weight: strong, phrases: `
		visual design*, ui design*, ux design*, ui ux, ux ui, interface design*, frontend design*,
		front end design*, web design*, website design*, interaction design*, motion design*, design system*,
		design token*, typograph*, visual hierarchy, color theory, colour theory, microinteraction*,
		micro interaction*, interface guideline*, look and feel, visual identity, visual polish, ui polish,
		responsive design*, responsive layout*, material design, visual style*, visual art, frontend interface*,
		design language, visual quality, visual consistency, design quality, graphic design*`},
	{topic: craft, weight: fair, phrases: `
		aesthetic*, color palette*, colour palette*, color scheme*, wcag, a11y, accessibility, ux, styling,
		polished, beautiful*, spacing, iconography, user interface*, ui component*, ui motion, design review,
		design audit*, visual inspection, dark mode, theming, mockup*, brand color*, stunning`},
	{topic: craft, weight: weak, phrases: `
		ui, uis, layout*, animation*, css, visual, visually, font*, theme*, color*, colour*, frontend, responsive,
		transitions, polish`},

	{topic: process, weight: strong, phrases: `
		guided workflow*, structured workflow*, step by step workflow*, step by step process*, structured process*,
		interactive workflow*, interactive interview*, multi phase, phased workflow, end to end workflow,
		development workflow, guide users through, guides users through, guides the user through,
		guide the user through, guides you through, walks you through, walks the user through, implementation plan*,
		retrospective*, brainstorm*, spec driven, phase workflow, step workflow, stage workflow, step process,
		phase process, one question at a time, before writing code, before touching code, before implementation,
		sprint planning, git workflow*, release process, release workflow, blameless, structured interview*,
		interview the user`},
	{topic: process, weight: fair, phrases: `
		step by step, methodology, checkpoint*, handoff*, hand off, runbook*, playbook*, interview*, phases,
		multi step, before merging, before committing, before proposing, before writing, before any, approval*,
		iterative*, workflow for, guided, sop, procedure*, discipline*, gates, standup*`},
	{topic: process, weight: weak, phrases: `
		workflow*, process, plan, plans, planning, steps, systematic*, structured, checklist*, triage, orchestrat*,
		lifecycle, commit*, branch*, loop, stage*, requirements`},

	{topic: content, weight: strong, phrases: `
		copywrit*, marketing copy, write documentation, writing documentation, generate documentation,
		technical documentation, technical writ*, literature review*, deep research, content strategy,
		content creation, press release*, ad copy, release notes, user guide*, scientific writ*, academic writ*,
		research report*, manuscript*, grant proposal*`},
	{topic: content, weight: fair, phrases: `
		blog post*, articles, newsletter*, readme, tutorial*, docstring*, essay*, changelog*, citation*, headline*,
		long form, case stud*, whitepaper*`},
	{topic: content, weight: weak, phrases: `
		documentation, docs, draft*, write, writing, research, article, summariz*`},

	{topic: analysis, weight: strong, phrases: `
		code review*, security review*, security audit*, root cause*, static analysis, gap analysis,
		risk assessment*, threat model*, scored report, health scor*, diagnostic scan, review code, reviews code,
		reviewing code, competitive analysis, impact analysis, critique*, code audit*`},
	{topic: analysis, weight: fair, phrases: `
		analyze, analyzes, analyzing, analyzer, analyse, analyses, analysing, analysis, analyst, audit, audits,
		auditing, auditor, assess*, diagnos*, investigat*, review, reviews, reviewing, reviewer, evaluate,
		evaluates, scoring, scorecard*, findings, examin*, scan, scans, inspect*, health check*`},
	{topic: analysis, weight: weak, phrases: `
		detect*, identif*, insight*, score*, report, risk*, vulnerabilit*, compare*, profil*, measure*, severity,
		evaluat*, read only, trends, bottleneck*, smell*, weakness*`},

	{topic: testing, weight: strong, phrases: `
		unit test*, integration test*, e2e test*, end to end test*, test driven, tdd, write test*, writing test*,
		writes test*, generate test*, test suite*, test coverage, test case*, test generation, property based test*,
		mutation test*, regression test*, test automation, test strateg*, testing strateg*, testing pattern*,
		test pattern*, testing framework*, test framework*, fuzzing, fuzzer*, fuzz test*, flaky test*, red green,
		testing best, load test*, contract test*, qa test*, test plan*, snapshot test*, component test*,
		browser test*, api test*, ui test*, testing skill, smoke test*, test harness*, acceptance test*`},
	{topic: testing, weight: fair, phrases: `
		testing, tester, pytest, jest, vitest, junit, rspec, cypress, mocking, mocks, qa, assertion*, failing test*,
		bdd, e2e`},
	{topic: testing, weight: weak, phrases: `test, tests, coverage, fixture*, playwright, stubs`},

	{topic: tool, weight: fair, phrases: `sdk, cli, library, toolkit, operations`},
	{topic: tool, weight: weak, phrases: `
		api, apis, package, database*, platform, deploy*, configur*, install*, integrat*, query, queries, manage,
		set up, setup, server*, cloud, python, framework, pipelines, build, building, implement, implementing,
		automate`},

	{topic: neutral, phrases: `
		a b test*, ab test*, split test*, stress test*, pressure test*, penetration test*, pen test*,
		usability test*, hypothesis test*, statistical test*, user test*, test skill, battle test*,
		testing skill activation, voice agent*, voice ai, voice assistant*, voice call*, voice clon*, voice to,
		voice of, voice message*, voice app*, image compress*, compress image*, compresses image*,
		compressed storage, audit log*, audit trail*, security audit trail*, automated testing and, peer reviewed,
		review comment*, review feedback, code review feedback, reviews and, customer review*, user review*, app review*,
		github workflow*, actions workflow*, data analys*, analytics, data process*, creative brief*,
		content brief*, design brief*, job interview*, user interview*, customer interview*, buyer persona*,
		user persona*, color scheme of`},
	{topic: exclusion, phrases: `
		not for, do not, don t, never use, not when, not intended, not suitable, instead of, skip`},
	{topic: aside, phrases: `with, including, using, via, covering, such as, based on`},
	{topic: preamble, phrases: `
		use this skill, this skill should be used, this skill, use, when, whenever, the user, asks to, wants to,
		you need to, asked to, to, perform*, conduct*, run, runs, a, an, comprehensive*, helps, expert`},
}
