package export

import (
	"encoding/json"
	"strings"

	"github.com/google/uuid"

	"skillbench/internal/base/frontmatter"
)

// guid is the same for the same skill and part, every time.
func (e *exporter) guid(part string) string {
	return uuid.NewSHA1(uuid.NameSpaceURL, []byte("skillbench:"+e.IR.Text("skill_id")+"/"+part)).String()
}

func asYAML(path, template string, values ...any) File {
	return File{Path: path, Data: []byte(frontmatter.From(fill(template, values...)).YAML())}
}

// refuse names the first line that has a piece of the target's own syntax, for which no escape is known.
func (e *exporter) refuse(what, text, piece, why string) {
	if before, _, found := strings.Cut(text, piece); found {
		e.fail("%s: line %d has %q, which %s; there is no known way to escape it, so reword the line",
			what, 1+strings.Count(before, "\n"), piece, why)
	}
}

func copilotStudio(e *exporter) string {
	// A global variable would be empty until a topic sets it, so an input is asked for in words instead.
	e.syntax = syntax{angled: true, defuse: strings.NewReplacer("{", "(", "}", ")").Replace}
	e.folders = []string{"knowledge/files", "actions", "workflows"}
	knowledge := e.knowledge("knowledge/files/", "", 500, 125<<20)
	instructions := e.instructions(8000)
	e.refuse("the instructions", instructions, "{", "Copilot Studio would evaluate, like all braces, as Power Fx")
	if strings.HasPrefix(instructions, "=") {
		e.refuse("the instructions", instructions, "=", "at the start makes a Power Fx formula")
	}
	title := e.IR.Text("title")
	schema := "sb_" + strings.ReplaceAll(e.name, "-", "_")
	e.add(asYAML("agent.mcs.yml",
		`{"mcs.metadata":{"componentName":%s},"kind":"GptComponentMetadata","instructions":%s}`, title, instructions))
	e.add(asYAML("settings.mcs.yml", `{
		"displayName":%s,"schemaName":%s,"authenticationMode":"Integrated","authenticationTrigger":"Always",
		"configuration":{"settings":{"GenerativeActionsEnabled":true},"gPTSettings":{"defaultSchemaName":%s},
			"recognizer":{"kind":"GenerativeAIRecognizer"}},
		"template":"default-2.1.0","language":1033}`,
		title, schema, schema+".gpt.default"))
	e.add(knowledge...)
	for _, t := range e.tools() {
		e.flow(t)
	}
	return "Clone an agent with the Copilot Studio extension for VS Code, copy these files over the clone, " +
		"and push it; a push needs such a connected folder. " +
		"Each HTTP tool is a flow under `workflows/`, whose authentication you add in the portal."
}

// flow writes an action and the flow behind it.
func (e *exporter) flow(t tool) {
	id, properties := e.guid(t.name), object{}
	inputs, required := []json.RawMessage{}, []string{}
	for i, a := range t.arguments {
		key := triggerKey(i)
		properties[key] = fill(`{"title":%s,"type":"string","x-ms-content-hint":"TEXT","x-ms-dynamically-added":true}`,
			literal(a.name))
		description := labelled(a.name, a.schema.Get("description").String())
		input := fill(`{"kind":"AutomaticTaskInput","propertyName":%s,"description":%s}`, key, description)
		inputs = append(inputs, input)
		if a.required {
			required = append(required, key)
		}
	}
	actions := callActions(t)
	actions["Reply"] = fill(`{"type":"Response","kind":"Skills","runAfter":{"Call":["SUCCEEDED"]},
		"inputs":{"statusCode":200,"body":{"result":"@{body('Call')}"},
		"schema":{"type":"object",
			"properties":{"result":{"title":"result","type":"string","x-ms-dynamically-added":true}}}}}`)
	dir := "workflows/" + t.name + "-" + id + "/"
	e.add(asYAML("actions/"+t.name+".mcs.yml", `{
		"kind":"TaskDialog","modelDisplayName":%s,"modelDescription":%s,
		"inputs":%s,"outputs":[{"propertyName":"result"}],
		"action":{"kind":"InvokeFlowTaskAction","flowId":%s},"outputMode":"All"}`,
		t.name, t.description, inputs, id))
	e.add(asYAML(dir+"metadata.yml", `{
		"jsonFileName":%s,"workflowId":%s,"name":%s,
		"type":1,"category":5,"mode":0,"scope":4,"stateCode":1,"statusCode":2,
		"modernFlowType":1,"primaryEntity":"none"}`,
		dir+"workflow.json", id, t.name))
	const schema = "https://schema.management.azure.com/providers/Microsoft.Logic/schemas/2016-06-01/" +
		"workflowdefinition.json#"
	e.add(asJSON(dir+"workflow.json", `{
		"schemaVersion":"1.0.0.0","properties":{"connectionReferences":{},"definition":{
			"$schema":%s,"contentVersion":"1.0.0.0",
			"parameters":{"$connections":{"type":"Object","defaultValue":{}},
				"$authentication":{"type":"SecureObject","defaultValue":{}}},
			"triggers":{"manual":{"type":"Request","kind":"Skills",
				"inputs":{"schema":{"type":"object","required":%s,"properties":%s}}}},
			"actions":%s}}}`,
		schema, required, properties, actions))
}
