package export

import (
	"cmp"
	"slices"
	"strings"

	"skillbench/internal/base/encode"
	"skillbench/model"
)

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
		e.syntax.variables[in.Name] = "{{inputs." + name + "}}"
		kind := map[model.InputType]string{model.NumberInput: "number", model.IntegerInput: "integer", model.BooleanInput: "boolean", model.DateInput: "slack#/types/date"}[in.Type]
		parameters[name] = fill(`{"type":%s,"description":%s,"is_required":%s}`, encode.JSON(cmp.Or(kind, "string")), encode.JSON(cmp.Or(in.Description, in.Name)), encode.JSON(in.Required))
		wiring[name], hint = "{{inputs."+name+"}}", append(hint, "["+name+"]")
	}
	for _, tool := range e.IR.Get("tools").List() {
		e.lose("the HTTP tool %s, which your app must call", tool.Get("name").String())
	}
	knowledge := e.knowledge("knowledge/", "", 500, 32<<20)
	e.folders = []string{"knowledge"}
	title, short := e.IR.Text("title"), e.display("the app's description", 140)
	e.add(asJSON("manifest.json", `{"display_information":{"name":%s,"description":%s},
		"features":{"bot_user":{"display_name":%s},"slash_commands":[{"command":%s,"description":%s,"usage_hint":%s}]},
		"oauth_config":{"scopes":{"bot":["commands","chat:write"]}},
		"settings":{"socket_mode_enabled":true,"org_deploy_enabled":true,"function_runtime":"remote","event_subscriptions":{"bot_events":["function_executed"]}},
		"functions":{"run":{"title":%s,"description":%s,"input_parameters":%s,"output_parameters":{"answer":{"type":"string"}}}},
		"workflows":{"answer":{"title":%s,"description":%s,"input_parameters":%s,"steps":[{"id":"0","function_id":"#/functions/run","inputs":%s}]}}}`,
		encode.JSON(e.short("the app's name", title, 35)), encode.JSON(short), encode.JSON(e.name), encode.JSON("/"+e.name), encode.JSON(short), encode.JSON(e.short("the usage hint", strings.Join(hint, " "), 1000)),
		encode.JSON(title), encode.JSON(short), encode.JSON(parameters), encode.JSON(title), encode.JSON(short), encode.JSON(parameters), encode.JSON(wiring)),
		File{Path: "instructions.md", Data: []byte(e.instructions(0) + "\n")})
	e.add(knowledge...)
	return "Create a Slack app from `manifest.json`. A manifest has no place for a prompt, so it needs a running app of yours: one that connects by Socket Mode, " +
		"acknowledges the command within 3 seconds, " +
		"fills in each `{{inputs.NAME}}` of `instructions.md` from the function's inputs, sends that and `knowledge/` to a model, " +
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
		e.lose("the input %s, as a function takes %d parameters", in.Name, most)
	}
	return inputs[:most]
}
