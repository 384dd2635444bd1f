package lint

import "skillbench/model"

// skillChecks look at one skill. They reach its files only through its methods, never through the disk,
// since a skill may come from elsewhere. Live runs them again only when the skill or its folder changes.
var skillChecks = []func(*subject){
	checkKeys,
	checkTypes,
	checkDescription,
	checkEscapedCharacters,
	checkTools,
	checkTriggers,
	checkRun,
	checkDeclaration,
	checkContract,
	checkSize,
	checkDollars,
	checkPlaceholders,
	checkUpload,
	checkManualInCodex,
	checkInlineCommands,
	checkVariables,
	checkPluginPaths,
	checkFork,
	checkPages,
	checkEvals,
	checkScriptUses,
	checkPackages,
	checkFileNames,
}

// textChecks are those of skillChecks that suit a file which does not follow the specification.
var textChecks = []func(*subject){
	checkInlineCommands,
	checkVariables,
	checkPluginPaths,
	checkFork,
	checkCommandIsOffered,
	checkPages,
	checkFileNames,
}

// documentChecks look at an instruction file or a subagent.
var documentChecks = []func(*subject){
	checkDocument,
}

// pageChecks get each text of a skill once: its own file first, then each text file that it owns.
var pageChecks = []func(*subject, *page){
	checkFences,
	checkLinks,
	checkPaths,
	checkInstallPaths,
	checkHiddenCharacters,
	checkSecrets,
	checkComments,
	checkDownloads,
	gatherCalls,
	gatherPackages,
}

// collectionChecks look at all skills together. Live runs them after every change,
// so what they need of a skill's text belongs in its checked entry.
var collectionChecks = []func(*collection) []model.Diagnostic{
	checkLayers,
	checkMaskings,
	checkShipping,
	checkHandoffs,
	checkBakes,
	checkOrigins,
	checkSimilarity,
	checkRuleNames,
	checkSurprises,
}
