package engine

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"skillbench/internal/base/frontmatter"
	"skillbench/internal/run/sandbox"
	"skillbench/model"
)

var (
	loaders      = map[string]api.Loader{".ts": api.LoaderTS, ".mts": api.LoaderTS, ".js": api.LoaderJS, ".mjs": api.LoaderJS, ".cjs": api.LoaderJS, ".json": api.LoaderJSON}
	interpreters = map[string]string{".sh": "sh", ".bash": "bash", ".py": "python3", ".rb": "ruby", ".pl": "perl"}
)

// caller runs a module, and then its exported function, if it has one, on the inputs.
const caller = `import { readFileSync } from "node:fs";
const module = await import("./skill.mjs");
const run = [module.default, module.run, module.default?.run].find((f) => typeof f === "function");
if (run) {
  const result = await run(JSON.parse(readFileSync(0, "utf8")));
  if (result !== undefined) console.log(typeof result === "string" ? result : JSON.stringify(result));
}
`

// local prepares a skill's own script, whose bytes it pins, or else the runtime's command.
func (p *preparation) local(m *member, fields *model.Value) effect {
	entry := cmp.Or(frontmatter.Option(fields, "entry", "entrypoint", "script", "main", "file"), m.skill.Lookup("entry")).String()
	if entry == "" && frontmatter.Option(fields, "command") != nil {
		return p.command(m, fields, sandbox.Command{})
	}
	for _, usual := range []string{"index.ts", "main.ts", "run.ts", "index.js", "main.js", "run.js", "run.sh", "main.py"} {
		if entry != "" {
			break
		}
		if _, err := m.skill.ReadResource(usual); err == nil {
			entry = usual
		}
	}
	c, err := scriptCommand(m.skill, path.Clean(entry))
	if entry == "" {
		err = errors.New("the runtime local needs a script; name one of the skill's files as runtime.entry")
	}
	p.refuse(m.skill, err)
	return p.command(m, fields, c)
}

func scriptCommand(skill *model.Skill, entry string) (sandbox.Command, error) {
	inside := sandbox.FilesDir + "/"
	data, err := readScript(skill, entry)
	if _, isModule := loaders[path.Ext(entry)]; isModule && err == nil {
		module, err := bundle(skill, entry)
		return sandbox.Command{Program: "node", Argv: []string{inside + "run.mjs"}, Files: map[string]string{"run.mjs": caller, "skill.mjs": module}}, err
	}
	argv := []string{cmp.Or(interpreters[path.Ext(entry)], "sh")}
	if first, _, _ := strings.Cut(string(data), "\n"); strings.HasPrefix(first, "#!") && strings.TrimSpace(first[2:]) != "" {
		argv = strings.Fields(first[2:])
	}
	name := path.Base(entry)
	return sandbox.Command{Argv: append(argv, inside+name), Files: map[string]string{name: string(data)}}, err
}

// readScript reads a file in the skill's folder. One that shares its folder owns no files, but may name a script there.
func readScript(skill *model.Skill, name string) ([]byte, error) {
	data, err := skill.ReadResource(name)
	if err != nil && !skill.OwnsFolder() && skill.Dir() != "" {
		if beside, failure := (sources{root: skill.Dir()}).read(name); failure == nil {
			return beside, nil
		}
	}
	return data, err
}

// bundle turns TypeScript into JavaScript, since Node 20 cannot. It runs outside the sandbox, so it reads only the skill's own files.
func bundle(skill *model.Skill, entry string) (string, error) {
	own := api.Plugin{Name: "skill", Setup: func(build api.PluginBuild) {
		build.OnResolve(api.OnResolveOptions{Filter: ".*"}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
			if args.Kind != api.ResolveEntryPoint && !strings.HasPrefix(args.Path, ".") {
				return api.OnResolveResult{Path: args.Path, External: true}, nil
			}
			base := path.Join(path.Dir(args.Importer), args.Path)
			names := []string{base, strings.TrimSuffix(base, ".js") + ".ts", base + ".js", base + "/index.ts", base + "/index.js"}
			if i := slices.IndexFunc(names, func(name string) bool { _, err := readScript(skill, name); return err == nil }); i >= 0 {
				return api.OnResolveResult{Path: names[i], Namespace: "skill"}, nil
			}
			return api.OnResolveResult{}, fmt.Errorf("%s is not one of the skill's files", args.Path)
		})
		build.OnLoad(api.OnLoadOptions{Filter: ".*"}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
			data, err := readScript(skill, args.Path)
			return api.OnLoadResult{Contents: new(string(data)), Loader: loaders[path.Ext(args.Path)]}, err
		})
	}}
	built := api.Build(api.BuildOptions{EntryPoints: []string{entry}, Bundle: true, Plugins: []api.Plugin{own}, Platform: api.PlatformNode, Format: api.FormatESModule,
		Engines: []api.Engine{{Name: api.EngineNode, Version: "20"}}, TsconfigRaw: "{}",
		Banner: map[string]string{"js": `import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url);`}})
	if len(built.Errors) > 0 {
		at := cmp.Or(built.Errors[0].Location, &api.Location{File: entry})
		return "", fmt.Errorf("%s:%d: %s", strings.TrimPrefix(at.File, "skill:"), at.Line, built.Errors[0].Text)
	}
	return string(built.OutputFiles[0].Contents), nil
}
