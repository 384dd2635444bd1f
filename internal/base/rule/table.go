package rule

// ofSkills are the rules about skills and their layers, in the order in which they are listed.
var ofSkills = []Definition{
	{
		ID: FrontmatterMissing, Severity: Error,
		Reason: "Without frontmatter a skill has no name or description, and most agents drop it.",
		Remedy: "start the file with a --- line, then name: and description:, then another --- line",
	},
	{
		ID: FrontmatterUnclosed, Severity: Error,
		Reason: "Without a closing --- line, an agent cannot tell where the frontmatter ends and the body starts.",
		Remedy: "add a --- line after the last key",
	},
	{
		ID: FrontmatterMisplaced, Severity: Warning, Fixable: true,
		Reason: "Agents look for the --- that opens the frontmatter at the very start of the file.",
		Remedy: "make --- the first line, with nothing before it",
	},
	{
		ID: YAMLQuoting, Severity: Error, Fixable: true,
		Reason: "A colon followed by a space, a stray quote or a leading [ makes an unquoted value invalid YAML. " +
			"Strict agents then drop the skill and show no error.",
		Remedy: "put the value in double quotes, as in key: \"value\"; inside them, " +
			"write \\\" for a quote and \\\\ for a backslash",
	},
	{
		ID: YAMLMisread, Severity: Warning, Fixable: true,
		Reason: "Valid YAML can mean something other than what was intended: #word starts a comment, " +
			"and !word is a tag. The finding is an error if YAML reads the text as a list or a map.",
		Remedy: "put the value in double quotes",
	},
	{
		ID: YAMLTabs, Severity: Error, Fixable: true,
		Reason: "YAML cannot be indented with tabs.",
		Remedy: "replace the tabs at the start of the line with spaces",
	},
	{
		ID: YAMLDuplicateKey, Severity: Error,
		Reason: "When a key is given twice, some agents take the last value and others drop the skill.",
		Remedy: "delete one of the two keys; skillbench uses the last one",
	},
	{
		ID: YAMLInvalid, Severity: Error,
		Reason: "The frontmatter is not valid YAML.",
		Remedy: "write each line as key: value, with top-level keys and --- at the left edge",
	},
	{
		ID: JSONInvalid, Severity: Error,
		Reason: "An IR file (a skill written as skill.json) is not valid JSON.",
		Remedy: "correct the JSON at this line; look for a missing comma, quote or bracket",
	},
	{
		ID: IR, Severity: Error,
		Reason: "An IR file (a skill written as skill.json) fails a check of skillbench ir validate. " +
			"The finding is a warning if the skill still loads.",
		Remedy: "run skillbench ir validate FILE to see every check that fails",
	},
	{
		ID: Input, Severity: Warning,
		Reason: "The type, limits or default that a skill declares for one of its inputs cannot be used.",
		Remedy: "correct the input's type, limits or default in the frontmatter",
	},
	{
		ID: Trigger, Severity: Warning,
		Reason: "A trigger never starts a run if it cannot be read, or if it cannot supply an input that the " +
			"skill requires.",
		Remedy: "correct the trigger; skillbench triggers NAME shows how each trigger is read",
	},
	{
		ID: RunRefused, Severity: Warning,
		Reason: "The skill declares actions, a runtime, limits or guardrails that skillbench run cannot carry " +
			"out, so that command refuses to run the skill.",
		Remedy: "correct this part of the frontmatter; docs/running.md lists the actions, runtimes and limits",
	},
	{
		ID: Encoding, Severity: Warning,
		Reason: "Agents read files as UTF-8, and refuse or garble any other encoding.",
		Remedy: "save the file as UTF-8",
	},
	{
		ID: ByteOrderMark, Severity: Info, Fixable: true,
		Reason: "A byte order mark is an invisible character that some editors put at the start of a file. " +
			"It hides the opening --- from some agents.",
		Remedy: "save the file as UTF-8 without a byte order mark",
	},
	{
		ID: FileName, Severity: Warning, Fixable: true,
		Reason: "Agents look for a file named SKILL.md, in capital letters.",
		Remedy: "rename the file to SKILL.md",
	},
	{
		ID: FileUnreadable, Severity: Error,
		Reason: "A skill's file cannot be read. The finding is a warning if it is a folder that cannot be read.",
		Remedy: "check the permissions of the file or folder",
	},
	{
		ID: Limit, Severity: Error,
		Reason: "The file is too large, lies too deep or is not a regular file, so skillbench does not read it.",
		Remedy: "bring the file within the limits that docs/skills.md lists",
	},
	{
		ID: NameMissing, Severity: Warning, Fixable: true,
		Reason: "The Agent Skills specification requires a name, and some agents drop a skill that has none.",
		Remedy: "add a name: line to the frontmatter, with the name of the skill's folder",
	},
	{
		ID: NameLength, Severity: Error,
		Reason: "The Agent Skills specification allows at most 64 characters in a name.",
		Remedy: "shorten the name to at most 64 characters",
	},
	{
		ID: NameStyle, Severity: Warning, Fixable: true,
		Reason: "The Agent Skills specification allows only lower-case letters, " +
			"digits and single hyphens between them in a name. " +
			"A name joined by _ or . is reported only in an agent's own folder of skills, or in a plugin.",
		Remedy: "rename the skill to lower-case words joined by hyphens, such as release-notes",
	},
	{
		ID: NameFolder, Severity: Warning, Fixable: true,
		Reason: "Some agents call a skill by its name key, and others by the name of its folder.",
		Remedy: "give the skill and its folder the same name",
	},
	{
		ID: DescriptionMissing, Severity: Error,
		Reason: "The description is all that a model sees before it chooses a skill.",
		Remedy: "add a description: line that says what the skill does and when to use it",
	},
	{
		ID: DescriptionLength, Severity: Error,
		Reason: "The Agent Skills specification allows at most 1,024 characters in a description.",
		Remedy: "shorten the description to at most 1,024 characters",
	},
	{
		ID: DescriptionShort, Severity: Info,
		Reason: "A description of under 30 characters seldom says both what a skill does and when to use it.",
		Remedy: "add a sentence to the description that says when to use the skill",
	},
	{
		ID: DescriptionSimilar, Severity: Warning,
		Reason: "A model chooses at random between skills that are described alike. " +
			"Two skills are not reported if their descriptions name different subjects, or refer work to each other.",
		Remedy: "say in each description what sets that skill apart from the other",
	},
	{
		ID: PhraseShared, Severity: Warning,
		Reason: "When two descriptions quote the same phrase, a user who says it may get either skill. " +
			"The finding is only info if the skills are in different plugins.",
		Remedy: "keep the phrase in only one description, or say in one of them when to use the other skill",
	},
	{
		ID: Placeholder, Severity: Warning,
		Reason: "The placeholder text that a new skill starts with tells a model nothing.",
		Remedy: "replace the placeholder text with your own words",
	},
	{
		ID: UnknownKey, Severity: Info, Fixable: true,
		Reason: "No agent or format that skillbench knows uses this frontmatter key. The key is kept, " +
			"and is reported only once for all skills.",
		Remedy: "correct the key's spelling, or move the key under metadata:",
	},
	{
		ID: FieldType, Severity: Warning, Fixable: true,
		Reason: "A known frontmatter key has a value that agents ignore or refuse.",
		Remedy: "change the key's value to the kind or length that the message names",
	},
	{
		ID: Unreachable, Severity: Warning,
		Reason: "The frontmatter forbids both the user and the model to invoke the skill, so it is never used.",
		Remedy: "remove either user-invocable: false or disable-model-invocation: true",
	},
	{
		ID: ToolUnknown, Severity: Warning, Fixable: true,
		Reason: "Agents silently ignore a suggested tool that does not exist. " +
			"Unless it stands under suggested-tools, a name that resembles no known tool is reported as info, " +
			"and only once for all skills.",
		Remedy: "correct the tool's name, or list the tool under extensions.skillbench.tools in the manifest",
	},
	{
		ID: BodySize, Severity: Warning,
		Reason: "The whole body is loaded each time that the skill is used. " +
			"The Agent Skills specification advises under 500 lines and 5,000 tokens.",
		Remedy: "move detail into other files in the skill's folder, and link to them from the body",
	},
	{
		ID: FenceOpen, Severity: Warning, Fixable: true,
		Reason: "When a code block has no closing fence, everything after it reads as code.",
		Remedy: "close the fence; if the block contains other fences, use a longer fence around it",
	},
	{
		ID: DollarDigit, Severity: Warning, Fixable: true,
		Reason: "Some agents replace $0, $1 and so on with the user's arguments, in code and in prices alike. " +
			"An amount is reported only if it could be an argument, as $0 to $3 can on a line that does not " +
			"speak of costs. Skills that declare arguments are not reported.",
		Remedy: "write ${1} in a shell, $(1) in awk and 1 USD in prose; if you mean an argument, " +
			"add argument-hint: to the frontmatter",
	},
	{
		ID: HiddenCharacter, Severity: Warning, Fixable: true,
		Reason: "A model reads invisible characters, but a person who reviews the skill cannot see them.",
		Remedy: "delete the character",
	},
	{
		ID: HiddenComment, Severity: Warning,
		Reason: "An HTML comment is hidden when Markdown is rendered, but a model still reads and obeys it.",
		Remedy: "delete the comment, or move its text out of the comment",
	},
	{
		ID: Secret, Severity: Warning,
		Reason: "A key or password in a skill reaches everyone who gets the skill, and the model's provider too.",
		Remedy: "revoke the secret, and have the skill read the new one from an environment variable",
	},
	{
		ID: PipeToShell, Severity: Info,
		Reason: "A script that is downloaded and piped to a shell runs before anyone can read it.",
		Remedy: "install the program from a package, or put the script in the skill's folder",
	},
	{
		ID: LinkDead, Severity: Warning, Fixable: true,
		Reason: "An agent cannot follow a link to a file that is not there.",
		Remedy: "correct the link's path, or add the missing file",
	},
	{
		ID: AnchorDead, Severity: Warning,
		Reason: "A link names a heading that its file does not have, so a reader cannot find the section.",
		Remedy: "correct the part of the link after #, or restore the heading",
	},
	{
		ID: LinkOutside, Severity: Info,
		Reason: "A file outside the skill's folder is left behind when the skill is copied or installed.",
		Remedy: "move the file into the skill's folder, and update the link",
	},
	{
		ID: PathMissing, Severity: Warning, Fixable: true,
		Reason: "The text names a file under references/ or assets/ that the skill does not have. " +
			"The finding is only info if the path is in another folder, or may be an example.",
		Remedy: "correct the path, or add the missing file",
	},
	{
		ID: InstallPath, Severity: Warning, Fixable: true,
		Reason: "A skill may be installed in a project, a home folder or a plugin, " +
			"so a path that assumes one of those places fails in the others.",
		Remedy: "write the path from the skill's own folder; a script can find that folder from its own path",
	},
	{
		ID: RepositoryPath, Severity: Warning, Fixable: true,
		Reason: "An installed skill runs in the user's project, which does not have the files of the skill's " +
			"own repository.",
		Remedy: "move the file into the skill's folder, and write its path from that folder",
	},
	{
		ID: CallMissing, Severity: Warning, Fixable: true,
		Reason: "When a model is told to use a skill that does not exist, it guesses or skips the step.",
		Remedy: "correct the skill's name; if the skill comes from elsewhere, " +
			"add \"if it is installed\" to the sentence",
	},
	{
		ID: CallPrefix, Severity: Warning, Fixable: true,
		Reason: "An agent finds a plugin's skill only under the name that the plugin has now.",
		Remedy: "write the call with the plugin's present name",
	},
	{
		ID: BakeStale, Severity: Warning,
		Reason: "A baked skill holds copies of the skills that it was made from, " +
			"so an agent follows their old text until it is baked again.",
		Remedy: "bake the skill again with skillbench bake NAME",
	},
	{
		ID: ResourceRefused, Severity: Warning,
		Reason: "skillbench never reads, exports or serves a file that links out of the skill's folder, " +
			"or that is not a regular file.",
		Remedy: "replace the link with a copy of the file",
	},
	{
		ID: ResourceSize, Severity: Info,
		Reason: "A linked page of over 10,000 tokens takes up much of the model's context.",
		Remedy: "split the page into smaller pages, so that a model can read only the one that it needs",
	},
	{
		ID: ResourceOrphan, Severity: Info,
		Reason: "A model does not find a page in the skill's folder unless some text of the skill mentions it.",
		Remedy: "link to the page from the skill's text, or delete the page",
	},
	{
		ID: EvalFile, Severity: Warning,
		Reason: "An eval file (a skill's test cases) cannot be read, so none of its cases runs.",
		Remedy: "correct the eval file; docs/evals.md shows the forms that it can have",
	},
	{
		ID: EvalCase, Severity: Warning,
		Reason: "A test case in an eval file lacks a key, or has a check that cannot be used, " +
			"so the case does not run.",
		Remedy: "correct the test case; docs/evals.md lists the keys that a case needs",
	},
	{
		ID: EvalInput, Severity: Warning,
		Reason: "A test case names a file that is missing or outside the skill's folder, so the case does not run.",
		Remedy: "keep the file under evals/, and write its path from the skill's folder",
	},
	{
		ID: EvalDoubt, Severity: Info,
		Reason: "An eval file runs, but may hold a mistake: a query or an id that is used twice, " +
			"a case that checks nothing, or another skill's name.",
		Remedy: "correct the eval file, unless you meant it this way",
	},
	{
		ID: SIPDomain, Severity: Warning,
		Reason: "A domain says what a skill decides when it is composed with others. " +
			"The Skills Interoperability Protocol (SIP) has seven domains, and any other is ignored.",
		Remedy: "use voice, density, craft, process, content, analysis or testing",
	},
	{
		ID: SIPValue, Severity: Warning,
		Reason: "A key that says how the skill composes with others, such as composable or handoff, " +
			"has a value that cannot be read.",
		Remedy: "correct the value; docs/composition.md shows what each of these keys takes",
	},
	{
		ID: SIPDescription, Severity: Warning,
		Reason: "The Skills Interoperability Protocol (SIP) asks for a description of under 1,000 characters.",
		Remedy: "shorten the description to under 1,000 characters",
	},
	{
		ID: SIPIncomplete, Severity: Info,
		Reason: "A skill that uses the Skills Interoperability Protocol (SIP) should declare three keys: " +
			"domain (what it decides), composable (whether it can share a stage) and yields_to (the domains that it " +
			"gives way to).",
		Remedy: "add the missing keys to the frontmatter, as in domain: voice, composable: " +
			"true and yields_to: [process]",
	},
	{
		ID: SIPNamesSkill, Severity: Warning,
		Reason: "A skill that asks by name whether another skill is active breaks when that skill is renamed " +
			"or replaced.",
		Remedy: "name the other skill's domain instead, as in: if a density skill is active",
	},
	{
		ID: SIPOverride, Severity: Warning,
		Reason: "A skill cannot declare that it outranks other skills, and no skill outranks safety.",
		Remedy: "delete the claim; the protocol decides which skill wins when skills are composed",
	},
	{
		ID: LinkTarget, Severity: Warning,
		Reason: "A handoff or consults key names a skill or a domain, and no such skill was found.",
		Remedy: "correct the name in the key, or add a skill with that name or domain",
	},
	{
		ID: HandoffCycle, Severity: Warning,
		Reason: "Skills that hand work to each other in a circle may never finish.",
		Remedy: "remove one of the handoffs",
	},
	{
		ID: Masked, Severity: Info,
		Reason: "Two layers, such as the project and the home folder, have a skill of the same name. " +
			"skillbench uses only the copy in the stronger layer. An agent has its own order and may load the other " +
			"copy.",
		Remedy: "run skillbench why NAME to see which copy each agent loads; if you did not mean to have two, rename one",
	},
	{
		ID: NameClash, Severity: Warning,
		Reason: "Two different skills in one layer have the same name, so an agent uses only one of them. " +
			"If they lie in the folders of different agents, they are one skill whose copies have drifted apart.",
		Remedy: "bring copies for different agents together with skillbench sync; otherwise rename one of the skills",
	},
	{
		ID: BrokenMask, Severity: Warning,
		Reason: "A copy of a skill that has errors is still used in place of a working copy with the same name.",
		Remedy: "correct the errors in the broken copy, or delete it",
	},
	{
		ID: DanglingLink, Severity: Warning,
		Reason: "A symbolic link leads to nothing, so a skill may be missing.",
		Remedy: "point the link at the skill's new place, or delete the link",
	},
	{
		ID: TextLink, Severity: Warning,
		Reason: "Where symbolic links are turned off, as on Windows, Git writes each link as a text file, " +
			"which no agent follows.",
		Remedy: "run git config core.symlinks true, delete the file and check it out again; Windows needs Developer Mode",
	},
	{
		ID: PluginManifest, Severity: Error,
		Reason: "The manifest of a plugin or a marketplace cannot be used, so nobody can install the plugin.",
		Remedy: "correct the part of the manifest that the message names",
	},
	{
		ID: PluginPath, Severity: Error,
		Reason: "A path in the manifest of a plugin or a marketplace fails validation, or makes the install fail.",
		Remedy: "name a folder inside the plugin, with a path that starts with ./",
	},
	{
		ID: NotShipped, Severity: Warning,
		Reason: "A skill lies in a plugin or a marketplace, but no manifest includes it, " +
			"so people who install the plugin do not get the skill.",
		Remedy: "add the skill's folder to the skills list in the plugin's manifest, " +
			"or move it directly into the plugin's skills folder",
	},
	{
		ID: CommandHides, Severity: Warning,
		Reason: "In a plugin, a slash command beats a skill of the same name, so the model never gets the skill.",
		Remedy: "rename or delete the command; users can type a skill's name as a slash command too",
	},
	{
		ID: FolderMissing, Severity: Error,
		Reason: "A project or pack folder that the manifest or a flag names does not exist.",
		Remedy: "create the folder, or correct its path",
	},
	{
		ID: Manifest, Severity: Error,
		Reason: "Part of skillbench's manifest (usually skillbench.yaml) cannot be used. " +
			"The finding is a warning if a setting is merely unknown.",
		Remedy: "correct the manifest; docs/layers.md shows the keys that it can have",
	},
	{
		ID: RulingLost, Severity: Warning,
		Reason: "A ruling in the manifest has no effect, since one of its lines, or that line's file, is gone.",
		Remedy: "remove the ruling with skillbench settle --remove ID, and settle the lines of today if they conflict",
	},
	{
		ID: AgentDrops, Severity: Error,
		Reason: "An agent does not load the skill. " +
			"Most agents show no error when they drop one.",
		Remedy: "run skillbench why NAME --agent AGENT to see why the agent does not load the skill",
	},
	{
		ID: AgentAlters, Severity: Warning,
		Reason: "An agent ignores a key of the skill, or changes its name, " +
			"description or text.",
		Remedy: "run skillbench render NAME --agent AGENT to see the text that the model gets",
	},
	{
		ID: AgentCuts, Severity: Warning,
		Reason: "An agent cuts the skill's description or text short.",
		Remedy: "run skillbench catalog --agent AGENT to see how much of each description the model gets",
	},
	{
		ID: AgentCollision, Severity: Warning,
		Reason: "An agent loads another copy of the skill, " +
			"or cannot choose between the copies.",
		Remedy: "keep only one copy of the skill in the folders that the agent reads",
	},
	{
		ID: InstructionsHidden, Severity: Warning,
		Reason: "An agent reads only one of several instruction files, such as CLAUDE.md in place of AGENTS.md.",
		Remedy: "import the hidden file from the one that is read, or make that one a link to it",
	},
	{
		ID: InstructionsCut, Severity: Warning,
		Reason: "An agent cuts or skips an instruction file that is over its limit, and the model is not told.",
		Remedy: "shorten the file, or move its detail into skills",
	},
	{
		ID: InstructionsTension, Severity: Info,
		Reason: "A skill gives an order that the project's instruction files forbid, or the reverse.",
		Remedy: "reword one of the two lines, or decide between them with skillbench settle FILE:LINE --over FILE:LINE",
	},
	{
		ID: ImportLost, Severity: Warning,
		Reason: "An @path in an instruction file leads to nothing, or to a file that the agent does not follow.",
		Remedy: "correct the path; put an @word that is no import in backticks",
	},
	{
		ID: RulePaths, Severity: Warning,
		Reason: "A rule whose paths cannot be read is sent with every request, and not only for those files.",
		Remedy: "write paths as a list of quoted patterns",
	},
	{
		ID: SubagentDropped, Severity: Warning,
		Reason: "An agent drops a subagent whose file it cannot use, and shows no error.",
		Remedy: "give the file valid frontmatter with a name and a description",
	},
	{
		ID: SubagentMissing, Severity: Warning, Fixable: true,
		Reason: "A text starts a subagent that does not exist, so that step fails.",
		Remedy: "correct the subagent's name, or add its file",
	},
	{
		ID: PreloadSkipped, Severity: Warning,
		Reason: "A subagent starts without a skill that it names under skills, and its request does not say so.",
		Remedy: "name a skill that exists and that the model may use",
	},
	{
		ID: HookMissing, Severity: Warning,
		Reason: "A hook runs a script that is not there, so it fails each time.",
		Remedy: "correct the script's path, or remove the hook",
	},
	{
		ID: SettingsUnreadable, Severity: Warning,
		Reason: "An agent's settings cannot be read, so its switches, permissions and hooks may not apply.",
		Remedy: "correct the syntax of the file",
	},
	{
		ID: HidesBuiltIn, Severity: Warning,
		Reason: "A skill has the name of one of an agent's own commands, which can then no longer be reached.",
		Remedy: "rename the skill, unless it is meant to replace that command",
	},
	{
		ID: CallManual, Severity: Warning,
		Reason: "The model is told to use a skill that only the user may start, and the agent refuses that.",
		Remedy: "tell the user to type the skill, or remove its disable-model-invocation",
	},
	{
		ID: ManualIgnored, Severity: Warning, Fixable: true,
		Reason: "Codex ignores disable-model-invocation, so it still offers the skill to the model.",
		Remedy: "add agents/openai.yaml to the skill, with allow_implicit_invocation: false below policy:",
	},
	{
		ID: ScriptMode, Severity: Warning, Fixable: true,
		Reason: "A script that is started by its path alone needs its run bit, which users get from git.",
		Remedy: "run chmod +x and git update-index --chmod=+x on the script, or name its interpreter before it",
	},
	{
		ID: ScriptLineEnds, Severity: Warning, Fixable: true,
		Reason: "A shell takes the CR of a CRLF line end for a part of the line, so the script fails.",
		Remedy: "save the script with LF line ends, and keep them with eol=lf in .gitattributes",
	},
	{
		ID: ScriptPackage, Severity: Info,
		Reason: "A script imports a package that the user may lack, and nothing in the skill says so.",
		Remedy: "name the package in the skill's text, in the script's header or in a list of requirements",
	},
	{
		ID: ScriptPath, Severity: Info,
		Reason: "The shell starts in the user's project, so a relative path does not lead to the skill's script.",
		Remedy: "say that paths start at the skill's folder; for Claude Code, start them with ${CLAUDE_SKILL_DIR}/",
	},
	{
		ID: InlineCommand, Severity: Warning,
		Reason: "Claude Code runs each inline command as the skill loads, even in a code block. If one is not allowed" +
			" or fails, the skill does not load.",
		Remedy: "allow the command in allowed-tools, or put a space after the ! if it is only an example",
	},
	{
		ID: SkillVariable, Severity: Warning, Fixable: true,
		Reason: "Claude Code fills in only some variables, only in braces, and not the same ones in a hook as in the " +
			"text.",
		Remedy: "write ${CLAUDE_SKILL_DIR} in the text, and ${CLAUDE_PLUGIN_ROOT} in a hook",
	},
	{
		ID: ForkAsks, Severity: Warning,
		Reason: "A skill with context: fork runs in a subagent that ends with its first reply. The user's answer goes" +
			" to the main conversation, which lacks the skill.",
		Remedy: "remove context: fork, or take the answer as an argument",
	},
	{
		ID: UploadRefused, Severity: Warning,
		Reason: "claude.ai refuses a skill with an XML tag in its description, or with claude or anthropic in its " +
			"name.",
		Remedy: "write the word without angle brackets, or rename the skill",
	},
	{
		ID: FileUnportable, Severity: Warning,
		Reason: "Windows cannot check out some file names, and Windows and macOS keep only one of two names that " +
			"differ in letter case.",
		Remedy: "rename the file",
	},
	{
		ID: PluginVersion, Severity: Warning,
		Reason: "Users get an update only when a plugin's version changes, and its own manifest overrules the " +
			"marketplace.",
		Remedy: "give the version in the plugin's own manifest only, or the same one everywhere",
	},
	{
		ID: OverrideBehind, Severity: Info,
		Reason: "The original of an override has changed since the copy was made.",
		Remedy: "merge the changes with skillbench override NAME --update",
	},
	{
		ID: PluginOutdated, Severity: Info,
		Reason: "The agent loads a cached copy of a plugin that is older than the one in its marketplace's clone.",
		Remedy: "update the plugin in the agent",
	},
	{
		ID: InstalledEdited, Severity: Info,
		Reason: "An installed skill seems to have been edited, and its installer's next update would erase the edit.",
		Remedy: "keep your change in an override, which skillbench override NAME makes",
	},
	{
		ID: Spec, Severity: Error,
		Reason: "The reference validator of the Agent Skills specification would refuse the skill. " +
			"Only lint --spec reports this.",
		Remedy: "change the part of the skill that the message names",
	},
}

// ofCommands are the rules about what a user types. Their remedies depend on the case, so none is given here.
var ofCommands = []Definition{
	{ID: Syntax, Severity: Error, Reason: "The expression cannot be parsed."},
	{ID: UnknownSkill, Severity: Error, Reason: "No skill has the name that was given."},
	{ID: AmbiguousSkill, Severity: Error, Reason: "Several skills fit the name equally well."},
	{ID: NoMatch, Severity: Error, Reason: "No skill matches the sentence."},
	{ID: Unpublished, Severity: Error, Reason: "The skill is not published."},
	{ID: ProtocolInvoked, Severity: Error, Reason: "The protocol cannot be invoked like a skill."},
	{ID: NotComposable, Severity: Error, Reason: "The skill cannot share a stage with other skills."},
	{ID: NoActiveSkill, Severity: Error, Reason: "Every skill in a stage is marked as an adviser."},
	{ID: TwoWinners, Severity: Error, Reason: "Two skills of one domain are both marked to win it."},
	{ID: Deprecated, Severity: Warning, Reason: "The skill is deprecated."},
	{ID: SkillTwice, Severity: Warning, Reason: "A skill is used twice."},
	{ID: DensityTwice, Severity: Warning, Reason: "Density is applied twice in one scope."},
	{ID: DensityFirst, Severity: Warning, Reason: "A later stage rewrites what a density skill shortened."},
	{ID: Undeclared, Severity: Warning, Reason: "The skill declares no domain."},
	{ID: ForgottenOperator, Severity: Warning, Reason: "An operator is missing, or no skill follows it."},
	{ID: ForgottenSlash, Severity: Warning, Reason: "A skill's name is written without its slash."},
	{ID: InputMissing, Severity: Warning, Reason: "A required input has no value."},
}
