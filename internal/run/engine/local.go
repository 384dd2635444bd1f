package engine

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"skillbench/internal/run/sandbox"
	"skillbench/model"
)

var (
	loaders = map[string]api.Loader{
		".ts": api.LoaderTS, ".mts": api.LoaderTS,
		".js": api.LoaderJS, ".mjs": api.LoaderJS, ".cjs": api.LoaderJS,
		".json": api.LoaderJSON,
	}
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

// requireBanner lets a bundled module call require, as its CommonJS source did.
const requireBanner = `import { createRequire as __createRequire } from "node:module"; ` +
	`const require = __createRequire(import.meta.url);`

// scriptCommand returns the command that runs one of a skill's files, with the bytes that the file has now.
func scriptCommand(skill *model.Skill, entry string) (sandbox.Command, error) {
	inside := sandbox.FilesDir + "/"
	data, err := readScript(skill, entry)
	if _, isModule := loaders[path.Ext(entry)]; isModule && err == nil {
		module, err := bundle(skill, entry)
		files := map[string]string{"run.mjs": caller, "skill.mjs": module}
		return sandbox.Command{Program: "node", Argv: []string{inside + "run.mjs"}, Files: files}, err
	}
	argv := []string{cmp.Or(interpreters[path.Ext(entry)], "sh")}
	firstLine, _, _ := strings.Cut(string(data), "\n")
	if interpreter, named := strings.CutPrefix(firstLine, "#!"); named && strings.TrimSpace(interpreter) != "" {
		argv = strings.Fields(interpreter)
	}
	name := path.Base(entry)
	return sandbox.Command{Argv: append(argv, inside+name), Files: map[string]string{name: string(data)}}, err
}

// readScript reads a file in the skill's folder.
// A skill that shares its folder owns no files, but may name a script there.
func readScript(skill *model.Skill, name string) ([]byte, error) {
	data, err := skill.ReadResource(name)
	if err != nil && !skill.OwnsFolder() && skill.Dir() != "" {
		if beside, failure := (sources{root: skill.Dir()}).read(name); failure == nil {
			return beside, nil
		}
	}
	return data, err
}

// bundle turns TypeScript into JavaScript, since Node 20 cannot.
// It runs outside the sandbox, so it reads only the skill's own files.
func bundle(skill *model.Skill, entry string) (string, error) {
	resolve := func(args api.OnResolveArgs) (api.OnResolveResult, error) {
		if args.Kind != api.ResolveEntryPoint && !strings.HasPrefix(args.Path, ".") {
			return api.OnResolveResult{Path: args.Path, External: true}, nil
		}
		base := path.Join(path.Dir(args.Importer), args.Path)
		asTypeScript := strings.TrimSuffix(base, ".js") + ".ts"
		for _, name := range []string{base, asTypeScript, base + ".js", base + "/index.ts", base + "/index.js"} {
			if _, err := readScript(skill, name); err == nil {
				return api.OnResolveResult{Path: name, Namespace: "skill"}, nil
			}
		}
		return api.OnResolveResult{}, fmt.Errorf("%s is not one of the skill's files", args.Path)
	}
	load := func(args api.OnLoadArgs) (api.OnLoadResult, error) {
		data, err := readScript(skill, args.Path)
		return api.OnLoadResult{Contents: new(string(data)), Loader: loaders[path.Ext(args.Path)]}, err
	}
	ownFiles := api.Plugin{Name: "skill", Setup: func(build api.PluginBuild) {
		build.OnResolve(api.OnResolveOptions{Filter: ".*"}, resolve)
		build.OnLoad(api.OnLoadOptions{Filter: ".*"}, load)
	}}
	built := api.Build(api.BuildOptions{
		EntryPoints: []string{entry},
		Bundle:      true,
		Plugins:     []api.Plugin{ownFiles},
		Platform:    api.PlatformNode,
		Format:      api.FormatESModule,
		Engines:     []api.Engine{{Name: api.EngineNode, Version: "20"}},
		TsconfigRaw: "{}",
		Banner:      map[string]string{"js": requireBanner},
	})
	if len(built.Errors) > 0 {
		at := cmp.Or(built.Errors[0].Location, &api.Location{File: entry})
		return "", fmt.Errorf("%s:%d: %s", strings.TrimPrefix(at.File, "skill:"), at.Line, built.Errors[0].Text)
	}
	return string(built.OutputFiles[0].Contents), nil
}
