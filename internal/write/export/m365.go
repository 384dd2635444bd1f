package export

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"strings"

	"github.com/Masterminds/semver/v3"

	"skillbench/internal/base/encode"
)

func m365(e *exporter) string {
	title, description := e.IR.Text("title"), e.IR.Text("description")
	e.syntax.defuse = spaceBrackets
	files := e.knowledge("", ".txt", 10, 1_000_000)
	instructions := e.instructions(8000)
	const why = "Microsoft 365 would take for a localisation key"
	e.refuse("the instructions", instructions, "[[", why)
	e.refuse("the title or description", title+" "+description+e.ShortDescription, "[[", why)
	agent := object{
		"version":      encode.JSON("v1.6"),
		"name":         encode.JSON(title),
		"description":  encode.JSON(e.short("the agent's description", description, 1000)),
		"instructions": encode.JSON(instructions),
	}
	if len(files) > 0 {
		var names []json.RawMessage
		for _, f := range files {
			names = append(names, fill(`{"file":%s}`, f.Path))
		}
		agent["capabilities"] = fill(`[{"name":"EmbeddedKnowledge","files":%s}]`, names)
	}
	if tools := e.tools(); len(tools) > 0 {
		agent["actions"] = fill(`[{"id":"api","file":"plugin.json"}]`)
		files = append(files, e.openAPI(tools), e.m365Plugin(tools))
	}
	files = append(files,
		icon("color.png", 192, color.NRGBA{R: 0x33, G: 0x55, B: 0x77, A: 0xff}),
		icon("outline.png", 32, color.NRGBA{}),
		asJSON("declarativeAgent.json", "%s", agent),
		e.m365Manifest())
	e.add(zipped(e.name+".zip", files))
	return "Upload the ZIP as a custom app in Teams, or in the Microsoft 365 admin centre. " +
		"First put your own website, privacy and terms URLs into `manifest.json`, and your own icons. " +
		"A tool that needs a key needs a registration in the plugin vault, named under `auth` in `plugin.json`. " +
		"Embedded knowledge may not be enabled in every tenant."
}

func (e *exporter) m365Plugin(tools []tool) File {
	var functions []json.RawMessage
	var names []string
	for _, t := range tools {
		functions = append(functions, fill(`{"name":%s}`, t.name))
		names = append(names, t.name)
	}
	name := e.short("the plugin's name", e.IR.Text("title"), 20)
	description := e.display("the plugin's description", 100)
	return asJSON("plugin.json", `{
		"schema_version":"v2.4","name_for_human":%s,"namespace":%s,"description_for_human":%s,"functions":%s,
		"runtimes":[{"type":"OpenApi","auth":{"type":"None"},"spec":{"url":"openapi.json"},"run_for_functions":%s}]}`,
		name, strings.ReplaceAll(e.name, "-", ""), description, functions, names)
}

func (e *exporter) m365Manifest() File {
	version := e.appVersion()
	title := e.IR.Text("title")
	developer := e.short("the developer's name", cmp.Or(e.IR.Text("provenance", "author"), e.IR.Text("owner")), 32)
	if e.IR.Text("provenance", "author") == "" && !e.hasOwner {
		e.fillIn("the developer's name, a placeholder; give your own under metadata.author")
	}
	e.fillIn("the developer's three addresses at example.com, the icons and the accent colour; replace them")
	shortName := e.short("the short name", title, 30)
	shortDescription := e.display("the short description", 80)
	description := e.short("the full description", e.IR.Text("description"), 4000)
	return asJSON("manifest.json", `{
		"manifestVersion":"1.24","version":%s,"id":%s,"accentColor":"#335577",
		"developer":{"name":%s,"websiteUrl":"https://example.com",
			"privacyUrl":"https://example.com/privacy","termsOfUseUrl":"https://example.com/terms"},
		"name":{"short":%s,"full":%s},"description":{"short":%s,"full":%s},
		"icons":{"color":"color.png","outline":"outline.png"},
		"copilotAgents":{"declarativeAgents":[{"id":"agent","file":"declarativeAgent.json"}]}}`,
		version, e.guid("app"), developer, shortName, title, shortDescription, description)
}

// spaceBrackets keeps a text from opening a localisation key. The second pass is for the pair that overlaps the first.
func spaceBrackets(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "[[", "[ ["), "[[", "[ [")
}

// appVersion returns a version that the app catalogue takes: three numbers, of which the first is not 0.
func (e *exporter) appVersion() string {
	written := e.neededVersion()
	version := "1.0.0"
	if parsed, err := semver.NewVersion(written); err == nil {
		version = fmt.Sprintf("%d.%d.%d", max(1, parsed.Major()), parsed.Minor(), parsed.Patch())
	}
	if version != written && e.version != "" {
		e.lose("the version %s: Microsoft 365 takes three numbers that do not start with 0, "+
			"so the app has %s, and an update needs a higher one", written, version)
	}
	return version
}

// icon draws a white frame on a ground.
func icon(path string, size int, ground color.NRGBA) File {
	picture := image.NewNRGBA(image.Rect(0, 0, size, size))
	outer, inner := picture.Bounds().Inset(size/4), picture.Bounds().Inset(size/3)
	for i := range size * size {
		at := image.Pt(i%size, i/size)
		picture.SetNRGBA(at.X, at.Y, ground)
		if at.In(outer) && !at.In(inner) {
			picture.Set(at.X, at.Y, color.White)
		}
	}
	var out bytes.Buffer
	_ = png.Encode(&out, picture) // Writing to memory cannot fail.
	return File{Path: path, Data: out.Bytes()}
}
