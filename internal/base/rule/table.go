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
		Reason: "Without a closing fence no reader can tell where the body starts.",
		Remedy: "add a --- line after the last key",
	},
	{
		ID: FrontmatterMisplaced, Severity: Warning, Fixable: true,
		Reason: "Agents look for --- at the very start of the file.",
		Remedy: "make --- the first line, with nothing before it",
	},
	{
		ID: YAMLQuoting, Severity: Error, Fixable: true,
		Reason: "A colon and a space, a stray quote or a leading [ makes an unquoted value invalid YAML. Strict " +
			"agents drop the skill without a word.",
		Remedy: `write it as key: "value", with \" for a quote and \\ for a backslash`,
	},
	{
		ID: YAMLMisread, Severity: Warning, Fixable: true,
		Reason: "Valid YAML can differ from what was meant: #word starts a comment, and !word is a tag. It is an " +
			"error if the text turns into a list or map.",
		Remedy: "put the value in double quotes",
	},
	{
		ID: YAMLTabs, Severity: Error, Fixable: true,
		Reason: "YAML cannot be indented with tabs.",
		Remedy: "indent with spaces",
	},
	{
		ID: YAMLDuplicateKey, Severity: Error,
		Reason: "Of a key given twice, some agents take the last value and others drop the skill.",
		Remedy: "keep one of the two; skillbench uses the last",
	},
	{
		ID: YAMLInvalid, Severity: Error,
		Reason: "The frontmatter is not valid YAML.",
		Remedy: "write each line as key: value, with top-level keys and --- at the left edge",
	},
	{
		ID: JSONInvalid, Severity: Error,
		Reason: "An IR file is not valid JSON.",
		Remedy: "mend the file",
	},
	{
		ID: IR, Severity: Error,
		Reason: "An IR file fails a check of ir validate. One that still lets it load is a warning.",
		Remedy: "see skillbench ir validate FILE",
	},
	{
		ID: Input, Severity: Warning,
		Reason: "An input's type, limits or default cannot be used.",
		Remedy: "correct its declaration",
	},
	{
		ID: Trigger, Severity: Warning,
		Reason: "A trigger that cannot be read, or cannot give a required input, never starts a run.",
		Remedy: "correct it; skillbench triggers NAME shows how it is read",
	},
	{
		ID: RunRefused, Severity: Warning,
		Reason: "The skill declares actions, a runtime or limits that skillbench run cannot carry out, so it " +
			"refuses the skill.",
		Remedy: "correct the declaration; see the manual on running",
	},
	{
		ID: Encoding, Severity: Warning,
		Reason: "Agents read UTF-8, and refuse or garble anything else.",
		Remedy: "save the file as UTF-8",
	},
	{
		ID: ByteOrderMark, Severity: Info, Fixable: true,
		Reason: "A byte order mark hides the opening --- from some agents.",
		Remedy: "save the file without one",
	},
	{
		ID: FileName, Severity: Warning, Fixable: true,
		Reason: "Agents look for SKILL.md in capitals.",
		Remedy: "rename the file",
	},
	{
		ID: FileUnreadable, Severity: Error,
		Reason: "A skill's file cannot be read. For a folder this is a warning.",
		Remedy: "check the permissions",
	},
	{
		ID: Limit, Severity: Error,
		Reason: "The file is too large, too deep or not a regular file, so it was refused.",
		Remedy: "see the limits in the manual",
	},
	{
		ID: NameMissing, Severity: Warning, Fixable: true,
		Reason: "The specification requires a name, and some agents drop a skill without one.",
		Remedy: "add name:",
	},
	{
		ID: NameLength, Severity: Error,
		Reason: "A name has at most 64 characters.",
		Remedy: "shorten the name",
	},
	{
		ID: NameStyle, Severity: Warning,
		Reason: "The specification allows lower-case letters, digits and single inner hyphens.",
		Remedy: "rename the skill",
	},
	{
		ID: NameFolder, Severity: Warning,
		Reason: "Some agents know a skill by its name and others by its folder.",
		Remedy: "make the two the same",
	},
	{
		ID: DescriptionMissing, Severity: Error,
		Reason: "The description is all that a model sees before it chooses a skill.",
		Remedy: "say what the skill does and when to use it",
	},
	{
		ID: DescriptionLength, Severity: Error,
		Reason: "A description has at most 1,024 characters.",
		Remedy: "shorten it",
	},
	{
		ID: DescriptionShort, Severity: Info,
		Reason: "Under 30 characters seldom say both what a skill does and when to use it.",
		Remedy: "say when to use the skill",
	},
	{
		ID: DescriptionSimilar, Severity: Warning,
		Reason: "A model chooses at random between skills that are described alike. Two that name different " +
			"subjects, or that refer work to each other, are left alone.",
		Remedy: "say what sets each apart",
	},
	{
		ID: PhraseShared, Severity: Warning,
		Reason: "When two descriptions quote the same phrase, a user who says it may get either skill. Between " +
			"two plugins this is a hint.",
		Remedy: "leave the phrase to one of them, or say in one when to use the other",
	},
	{
		ID: Placeholder, Severity: Warning,
		Reason: "The words that a new skill starts with tell a model nothing.",
		Remedy: "replace them with your own",
	},
	{
		ID: UnknownKey, Severity: Info,
		Reason: "No reader that skillbench knows uses this key. It is kept, and reported once for all skills.",
		Remedy: "correct the spelling, or move it under metadata",
	},
	{
		ID: FieldType, Severity: Warning,
		Reason: "A known key has a value that agents ignore or refuse.",
		Remedy: "give it a value of the right kind",
	},
	{
		ID: Unreachable, Severity: Warning,
		Reason: "Neither the user nor the model may invoke the skill.",
		Remedy: "drop user-invocable: false or disable-model-invocation: true",
	},
	{
		ID: ToolUnknown, Severity: Warning,
		Reason: "A suggested tool that does not exist is ignored without a word. A name that resembles no " +
			"known tool gets one hint for all skills.",
		Remedy: "correct its name, or list it under extensions.skillbench.tools in the manifest",
	},
	{
		ID: BodySize, Severity: Warning,
		Reason: "The whole body is loaded at each use. The specification advises under 500 lines and 5,000 " +
			"tokens.",
		Remedy: "move detail into resource files, and link to them",
	},
	{
		ID: FenceOpen, Severity: Warning,
		Reason: "Everything after a code fence that never closes reads as code.",
		Remedy: "close the fence; use a longer one around inner fences",
	},
	{
		ID: DollarDigit, Severity: Warning,
		Reason: "Some agents replace $0, $1 and so on with the user's arguments, also inside code. Prices, and " +
			"skills that declare arguments, are left alone.",
		Remedy: "write ${1} in a shell or $(1) in awk, move the code into a script, or declare argument-hint",
	},
	{
		ID: HiddenCharacter, Severity: Warning,
		Reason: "A model reads characters that a reviewer cannot see.",
		Remedy: "delete the character",
	},
	{
		ID: HiddenComment, Severity: Warning,
		Reason: "A comment is hidden when Markdown is rendered, but a model obeys it.",
		Remedy: "delete the comment, or say it openly",
	},
	{
		ID: Secret, Severity: Warning,
		Reason: "A skill is shared, and sent to a model's provider.",
		Remedy: "revoke the key, and read it from the environment instead",
	},
	{
		ID: PipeToShell, Severity: Info,
		Reason: "A download that is piped to a shell runs unseen.",
		Remedy: "install from a package, or ship the script",
	},
	{
		ID: LinkDead, Severity: Warning, Fixable: true,
		Reason: "An agent cannot follow a link to a file that is not there.",
		Remedy: "correct the path, or add the file",
	},
	{
		ID: LinkOutside, Severity: Info,
		Reason: "A file outside the skill's folder does not travel with it.",
		Remedy: "move the file into the skill",
	},
	{
		ID: PathMissing, Severity: Warning,
		Reason: "The text names a file under references/ or assets/ that the skill lacks. A path in another " +
			"folder, or one that may be an example, gets a hint.",
		Remedy: "correct the path, or add the file",
	},
	{
		ID: InstallPath, Severity: Warning,
		Reason: "A skill may be installed in a project, a home folder or a plugin, so a path to one of them fails " +
			"in the others.",
		Remedy: "start from the skill's own folder; a script can find that from its own path",
	},
	{
		ID: RepositoryPath, Severity: Warning,
		Reason: "An installed skill runs in the user's project, where the files of its own repository are not.",
		Remedy: "move the file into the skill, and write its path from the skill's folder",
	},
	{
		ID: CallMissing, Severity: Warning,
		Reason: "A model that is told to use a skill that does not exist guesses, or skips the step.",
		Remedy: "correct the name; if the skill comes from elsewhere, add \"if it is installed\" to the sentence",
	},
	{
		ID: CallPrefix, Severity: Warning,
		Reason: "An agent finds a plugin's skill only under the name that the plugin has now.",
		Remedy: "write the call with the plugin's present name",
	},
	{
		ID: BakeStale, Severity: Warning,
		Reason: "A baked skill holds copies of its sources, so an agent follows the old text until it is renewed.",
		Remedy: "renew it with skillbench bake NAME",
	},
	{
		ID: ResourceRefused, Severity: Warning,
		Reason: "A resource that links out of the skill, or is no regular file, is never read, exported or " +
			"served.",
		Remedy: "replace the link with the file",
	},
	{
		ID: ResourceSize, Severity: Info,
		Reason: "A linked page of over 10,000 tokens crowds the context.",
		Remedy: "split it",
	},
	{
		ID: ResourceOrphan, Severity: Info,
		Reason: "A model does not find a page that nothing mentions.",
		Remedy: "link to it, or delete it",
	},
	{
		ID: EvalFile, Severity: Warning,
		Reason: "An eval file cannot be read, so none of its cases runs.",
		Remedy: "correct the file; the manual on evals shows its shapes",
	},
	{
		ID: EvalCase, Severity: Warning,
		Reason: "A case of an eval file lacks a key, or has a check that cannot be used, so it does not run.",
		Remedy: "correct the case; the manual on evals shows its keys",
	},
	{
		ID: EvalInput, Severity: Warning,
		Reason: "A case names a file that is missing or outside the skill's folder, so it does not run.",
		Remedy: "keep the file under evals/, and write its path from the skill's folder",
	},
	{
		ID: EvalDoubt, Severity: Info,
		Reason: "An eval file runs, but has a query or an id twice, a case that grades nothing, or another skill's name.",
		Remedy: "correct it, if it is not meant",
	},
	{
		ID: SIPDomain, Severity: Warning,
		Reason: "Only the protocol's domains take part in precedence.",
		Remedy: "use voice, density, craft, process, content, analysis or testing",
	},
	{
		ID: SIPValue, Severity: Warning,
		Reason: "A key of the protocol has a value that cannot be read.",
		Remedy: "see the manual on composition",
	},
	{
		ID: SIPDescription, Severity: Warning,
		Reason: "The protocol wants a description of under 1,000 characters.",
		Remedy: "shorten it",
	},
	{
		ID: SIPIncomplete, Severity: Info,
		Reason: "A skill that uses the protocol should declare domain, composable and yields_to.",
		Remedy: "add the keys",
	},
	{
		ID: SIPNamesSkill, Severity: Warning,
		Reason: "A skill that asks whether another is active by name breaks when that one is renamed or replaced.",
		Remedy: "speak of the domain instead, as in: if a density skill is active",
	},
	{
		ID: SIPOverride, Severity: Warning,
		Reason: "No skill outranks the others, and none outranks safety.",
		Remedy: "drop the claim; precedence is the protocol's to decide",
	},
	{
		ID: LinkTarget, Severity: Warning,
		Reason: "A handoff or consults key names a skill or domain that no layer has.",
		Remedy: "correct the name, or add such a skill",
	},
	{
		ID: HandoffCycle, Severity: Warning,
		Reason: "Skills that hand off in a circle may never finish.",
		Remedy: "remove one of the handoffs",
	},
	{
		ID: Masked, Severity: Info,
		Reason: "A copy in a stronger layer wins, so edits to the other have no effect.",
		Remedy: "nothing, if the override is meant",
	},
	{
		ID: NameClash, Severity: Warning,
		Reason: "Two different skills in one layer claim one name.",
		Remedy: "rename or delete one",
	},
	{
		ID: BrokenMask, Severity: Warning,
		Reason: "A broken copy still masks a sound one.",
		Remedy: "mend or delete the broken copy",
	},
	{
		ID: DanglingLink, Severity: Warning,
		Reason: "A symbolic link leads to nothing, so a skill may be missing.",
		Remedy: "point it at the new place, or delete it",
	},
	{
		ID: TextLink, Severity: Warning,
		Reason: "Where links are turned off, as on Windows, Git writes a link as a text file, which no agent follows.",
		Remedy: "run git config core.symlinks true, delete the file and check it out again; Windows needs Developer Mode",
	},
	{
		ID: PluginManifest, Severity: Error,
		Reason: "The manifest of a plugin or a marketplace cannot be used, so nobody can install the plugin.",
		Remedy: "do as the message says",
	},
	{
		ID: PluginPath, Severity: Error,
		Reason: "A path in the manifest of a plugin or a marketplace fails validation, or makes the install fail.",
		Remedy: "name a folder inside the plugin, starting with ./",
	},
	{
		ID: NotShipped, Severity: Warning,
		Reason: "A skill lies in a plugin or a marketplace, but no manifest leads to it, so nobody who installs gets it.",
		Remedy: "add its folder to the plugin's skills, or move it directly into the plugin's skills folder",
	},
	{
		ID: CommandHides, Severity: Warning,
		Reason: "In a plugin, a slash command beats a skill of the same name, so the model never gets the skill.",
		Remedy: "rename or delete the command; a skill is a slash command too",
	},
	{
		ID: FolderMissing, Severity: Error,
		Reason: "A folder that was named as a layer does not exist.",
		Remedy: "create it, or correct the path",
	},
	{
		ID: Manifest, Severity: Error,
		Reason: "Part of the manifest cannot be used. A setting that is merely unknown is a warning.",
		Remedy: "see the manual on layers",
	},
	{
		ID: AgentDrops, Severity: Error,
		Reason: "Under --agent: that agent does not load the skill, and most say nothing.",
		Remedy: "see skillbench why NAME --agent AGENT",
	},
	{
		ID: AgentAlters, Severity: Warning,
		Reason: "Under --agent: that agent loses a key, or changes the name, description or text.",
		Remedy: "see skillbench render NAME --agent AGENT",
	},
	{
		ID: AgentCuts, Severity: Warning,
		Reason: "Under --agent: that agent cuts the description or the text short.",
		Remedy: "see skillbench catalog --agent AGENT",
	},
	{
		ID: AgentCollision, Severity: Warning,
		Reason: "Under --agent: that agent loads another copy, or cannot choose one.",
		Remedy: "keep one copy in the folders that it reads",
	},
	{
		ID: Spec, Severity: Error,
		Reason: "Under --spec: the reference validator of the Agent Skills specification refuses the skill.",
		Remedy: "do as the message says",
	},
}

// ofCommands are the rules about what a user types. Their remedies depend on the case, so none is given here.
var ofCommands = []Definition{
	{ID: Syntax, Severity: Error, Reason: "The expression cannot be parsed."},
	{ID: UnknownSkill, Severity: Error, Reason: "No skill has the name."},
	{ID: AmbiguousSkill, Severity: Error, Reason: "Several skills fit equally well."},
	{ID: NoMatch, Severity: Error, Reason: "No skill matches the sentence."},
	{ID: Unpublished, Severity: Error, Reason: "The skill is not published."},
	{ID: ProtocolInvoked, Severity: Error, Reason: "The protocol cannot be invoked."},
	{ID: NotComposable, Severity: Error, Reason: "The skill cannot be layered."},
	{ID: NoActiveSkill, Severity: Error, Reason: "A stage has only advisers."},
	{ID: TwoWinners, Severity: Error, Reason: "Two skills are to win one domain."},
	{ID: Deprecated, Severity: Warning, Reason: "The skill is deprecated."},
	{ID: SkillTwice, Severity: Warning, Reason: "A skill is used twice."},
	{ID: DensityTwice, Severity: Warning, Reason: "Density is applied twice in one scope."},
	{ID: DensityFirst, Severity: Warning, Reason: "A later stage undoes the density."},
	{ID: Undeclared, Severity: Warning, Reason: "The skill declares no domain."},
	{ID: ForgottenOperator, Severity: Warning, Reason: "An operator is missing or has no skill."},
	{ID: ForgottenSlash, Severity: Warning, Reason: "A name lacks its slash."},
	{ID: InputMissing, Severity: Warning, Reason: "A required input has no value."},
}
