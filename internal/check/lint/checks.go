package lint

import "skillbench/model"

// skillChecks look at one skill. They reach its files only through its methods, never through the disk,
// since a skill may come from elsewhere. Live runs them again only when the skill or its folder changes.
var skillChecks = []func(*subject){
	checkKeys,
	checkTypes,
	checkDescription,
	checkTools,
	checkTriggers,
	checkRun,
	checkDeclaration,
	checkContract,
	checkSize,
	checkFences,
	checkDollars,
	checkFiles,
	checkText,
	checkComments,
	checkDownloads,
}

// commandChecks are those of skillChecks that suit a slash command, which the user types and the model need not find.
var commandChecks = []func(*subject){
	checkFences,
	checkFiles,
	checkText,
	checkComments,
	checkDownloads,
}

// textChecks need nothing but a path and a text, so they suit any text file.
var textChecks = []func(*document){
	checkHiddenCharacters,
	checkSecrets,
}

// collectionChecks look at all skills together. Live runs them after every change,
// so what they need of a skill's text belongs in its checked entry.
var collectionChecks = []func(*collection) []model.Diagnostic{
	checkLayers,
	checkMaskings,
	checkShipping,
	checkHandoffs,
	checkSimilarity,
	checkRuleNames,
}

func checkText(s *subject) {
	for _, check := range textChecks {
		check(&s.document)
	}
}
