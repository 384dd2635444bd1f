package export

import (
	"cmp"
	"slices"
	"strings"

	"skillbench/model"
)

// slackTypes has Slack's name for each type of input that is not a string.
var slackTypes = map[model.InputType]string{
	model.NumberInput:  "number",
	model.IntegerInput: "integer",
	model.BooleanInput: "boolean",
	model.DateInput:    "slack#/types/date",
}

func slack(e *exporter) string {
	e.limit("the slash command /"+e.name+", which --name can shorten", len(e.name)+1, 32, "characters")
	inputs := e.IR.Inputs()
	if len(inputs) == 0 {
		inputs = []model.Input{{Name: "text", Type: model.StringInput, Required: true, Description: "What to work on"}}
	}
	inputs = e.functionInputs(inputs)
	e.syntax.variables = map[string]string{}
	parameters, wiring := object{}, map[string]string{}
	var hint []string
	for _, in := range inputs {
		// Only a plain word is safe inside {{inputs.name}}.
		name := notWord.ReplaceAllString(in.Name, "_")
		for parameters[name] != nil {
			name += "_"
		}
		if name != in.Name {
			e.lose("the name of the input %s, which is now %s", in.Name, name)
		}
		variable := "{{inputs." + name + "}}"
		e.syntax.variables[in.Name] = variable
		wiring[name] = variable
		parameters[name] = fill(`{"type":%s,"description":%s,"is_required":%s}`,
			cmp.Or(slackTypes[in.Type], "string"), cmp.Or(in.Description, in.Name), in.Required)
		hint = append(hint, "["+name+"]")
	}
	for _, tool := range e.IR.Get("tools").List() {
		e.lose("the HTTP tool %s, which your app must call", tool.Get("name").String())
	}
	knowledge := e.knowledge("knowledge/", "", 500, 32<<20)
	e.folders = []string{"knowledge"}
	title := e.IR.Text("title")
	short := e.display("the app's description", 140)
	appName := e.short("the app's name", title, 35)
	usage := e.short("the usage hint", strings.Join(hint, " "), 1000)
	command := fill(`{"command":%s,"description":%s,"usage_hint":%s}`, "/"+e.name, short, usage)
	function := fill(`{"title":%s,"description":%s,"input_parameters":%s,
		"output_parameters":{"answer":{"type":"string"}}}`, title, short, parameters)
	workflow := fill(`{"title":%s,"description":%s,"input_parameters":%s,
		"steps":[{"id":"0","function_id":"#/functions/run","inputs":%s}]}`, title, short, parameters, wiring)
	e.add(asJSON("manifest.json", `{
		"display_information":{"name":%s,"description":%s},
		"features":{"bot_user":{"display_name":%s},"slash_commands":[%s]},
		"oauth_config":{"scopes":{"bot":["commands","chat:write"]}},
		"settings":{"socket_mode_enabled":true,"org_deploy_enabled":true,"function_runtime":"remote",
			"event_subscriptions":{"bot_events":["function_executed"]}},
		"functions":{"run":%s},"workflows":{"answer":%s}}`,
		appName, short, e.name, command, function, workflow))
	e.add(File{Path: "instructions.md", Data: []byte(e.instructions(0) + "\n")})
	e.add(knowledge...)
	return "Create a Slack app from `manifest.json`. A manifest has no place for a prompt, " +
		"so it needs a running app of yours: one that connects by Socket Mode, " +
		"acknowledges the command within 3 seconds, " +
		"fills in each `{{inputs.NAME}}` of `instructions.md` from the function's inputs, " +
		"sends that and `knowledge/` to a model, " +
		"and posts the answer. If Slack refuses `workflows` for a self-hosted app, remove that key."
}

// functionInputs returns as many inputs as a function takes. If there are more, the required ones come first.
func (e *exporter) functionInputs(inputs []model.Input) []model.Input {
	const most = 50
	if len(inputs) <= most {
		return inputs
	}
	required := slices.DeleteFunc(slices.Clone(inputs), func(in model.Input) bool { return !in.Required })
	optional := slices.DeleteFunc(slices.Clone(inputs), func(in model.Input) bool { return in.Required })
	inputs = slices.Concat(required, optional)
	for _, in := range inputs[most:] {
		e.lose("the input %s, because a Slack function takes at most %d parameters", in.Name, most)
	}
	return inputs[:most]
}
