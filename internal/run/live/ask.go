package live

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"skillbench/internal/agents"
	"skillbench/internal/agents/launch"
	"skillbench/internal/agents/survey"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
	"skillbench/internal/base/words"
	"skillbench/internal/run/ask"
	"skillbench/internal/run/llm"
)

// Askable returns the IDs of the agents that can answer a question in place of a model.
func Askable() (ids []string) {
	for _, profile := range agents.Profiles() {
		if profile.Launcher.Asking != nil {
			ids = append(ids, profile.ID)
		}
	}
	return ids
}

// Askers finds agents as Find does. They are started with the user's variables, given as NAME=VALUE.
func Askers(env survey.Env, variables []string, further ...string) ask.Agents {
	find := func(id string) (ask.Agent, error) {
		profile, err := agents.ProfileOf(id)
		if err != nil {
			return nil, err
		}
		program, err := Find(profile, env, further...)
		if err != nil {
			return nil, err
		}
		return &asker{program: program, how: profile.Launcher.Asking, env: env, variables: outsideGit(variables)}, nil
	}
	return ask.Agents{IDs: Askable(), Find: find}
}

// asker implements ask.Agent.
type asker struct {
	program   *Program
	how       *launch.Asking
	env       survey.Env
	variables []string
}

func (a *asker) Name() string { return a.program.Profile.Name }

func (a *asker) Notice() string {
	const format = "This uses your own account with %s, or the API key that it is set up with. It runs in an empty " +
		"folder, without tools and without your hooks, plugins, MCP servers, skills and instruction files. %s"
	return fmt.Sprintf(format, a.Name(), a.how.Remains)
}

// withoutMentions spells two signs in JSON's other way. Even without tools, an agent adds the file that is named after
// an @, or the skill that is named after a $.
var withoutMentions = strings.NewReplacer("@", `\u0040`, "$", `\u0024`)

func (a *asker) Reply(ctx context.Context, model string, q ask.Question) (llm.Reply, error) {
	ctx, release := UntilHangup(ctx)
	defer release()
	folder, err := newScratch()
	if err != nil {
		return llm.Reply{}, err
	}
	defer folder.remove()
	begin, err := a.prepare(ctx, folder, q)
	if err != nil {
		return llm.Reply{}, err
	}
	if model != "" {
		begin.args = append(begin.args, filled(launch.ModelOption, "{value}", model)...)
	}
	var reply llm.Reply
	var failure string
	begin.onLine = func(line []byte) bool {
		said := a.how.Read(line)
		reply.Text = cmp.Or(said.Text, reply.Text)
		reply.Usage = reply.Usage.Plus(llm.Usage{In: said.TokensIn, Out: said.TokensOut})
		failure = cmp.Or(said.Failure, failure)
		return false
	}
	err = a.program.run(ctx, begin)
	switch {
	case failure != "":
		const longestFailure = 400
		cause := strings.TrimSuffix(words.Excerpt(failure, longestFailure), ".")
		return reply, fmt.Errorf("%s failed: %s. %s", a.Name(), cause, a.how.SignIn)
	case err == nil && reply.Text == "":
		return reply, fmt.Errorf("%s ended, and its output shows no answer; update it, or ask again", a.Name())
	}
	return reply, err
}

func (a *asker) prepare(ctx context.Context, folder *scratch, q ask.Question) (start, error) {
	begin := start{
		dir:       folder.makeDir(folder.path(launch.ProjectFolder)),
		args:      filled(a.how.Args, "{dir}", folder.dir),
		variables: a.variables,
		input:     withoutMentions.Replace(q.Data),
	}
	folder.makeRepository(folder.dir)
	folder.write(folder.path(launch.InstructionsFile), []byte(q.Instructions))
	for name, text := range a.how.Config {
		folder.write(folder.path(name), []byte(text))
	}
	if a.how.Apart != nil {
		standIn := folder.makeDir(folder.path("own"))
		moved := a.program.Profile.Settings.Variable + "=" + standIn
		begin.variables = append(slices.Clip(a.variables), moved)
		models, err := a.modelsWithoutTools(ctx, begin)
		if err != nil {
			const format = "nothing was sent, since the tools of %s cannot be switched off: %w"
			return begin, fmt.Errorf(format, a.Name(), err)
		}
		folder.write(filepath.Join(standIn, launch.ModelsFile), models)
		if err := a.lendAccount(folder, standIn); err != nil {
			return begin, err
		}
	}
	if folder.err != nil {
		return begin, fmt.Errorf("the temporary folder for %s cannot be filled: %w", a.Name(), folder.err)
	}
	return begin, nil
}

func (a *asker) modelsWithoutTools(ctx context.Context, like start) ([]byte, error) {
	var listed []byte
	collect := func(line []byte) bool {
		listed = append(listed, line...)
		return false
	}
	listing := start{dir: like.dir, variables: like.variables, args: a.how.Apart.ModelsArgs, onLine: collect}
	if err := a.program.run(ctx, listing); err != nil {
		return nil, err
	}
	return a.how.Apart.WithoutTools(listed)
}

// lendAccount gives the stand-in for the agent's own folder the user's sign-in, provider and model.
func (a *asker) lendAccount(folder *scratch, standIn string) error {
	apart, where := a.how.Apart, a.program.Profile.Settings
	own, err := filepath.Abs(cmp.Or(a.env.Getenv(where.Variable), filepath.Join(a.env.Home, where.Home)))
	if err != nil {
		return err
	}
	if account := filepath.Join(own, apart.AccountFile); paths.Exists(account) {
		folder.err = cmp.Or(folder.err, os.Symlink(account, filepath.Join(standIn, apart.AccountFile)))
	}
	// Going on without the settings could send the question to another provider than the user's.
	path := filepath.Join(own, apart.SettingsFile)
	settings := map[string]any{}
	if paths.Exists(path) {
		data, err := textfile.Read(path)
		if err == nil {
			err = toml.Unmarshal([]byte(strings.TrimPrefix(string(data), "\ufeff")), &settings)
		}
		if err != nil {
			return fmt.Errorf("nothing was sent, since %s cannot be read: %w", path, err)
		}
	}
	maps.DeleteFunc(settings, func(key string, _ any) bool { return !slices.Contains(apart.Kept, key) })
	if err := toml.Unmarshal([]byte(apart.Settings), &settings); err != nil {
		return err
	}
	data, err := toml.Marshal(settings)
	folder.write(filepath.Join(standIn, apart.SettingsFile), data)
	return err
}
