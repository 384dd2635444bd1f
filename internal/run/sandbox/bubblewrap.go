package sandbox

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"skillbench/internal/base/paths"
	"skillbench/internal/format/runspec"
)

var systemPaths = []string{
	"/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc/alternatives", "/etc/ld.so.cache", "/etc/localtime",
	"/etc/ssl/certs", "/etc/ssl/openssl.cnf", "/etc/pki/tls/certs", "/etc/ca-certificates",
}

type access uint8

const (
	writable access = iota
	readOnly
	hidden
)

type mount struct {
	path   string
	access access
}

// mounts returns the user's folders that a command sees, parents first.
// Of the mounts of one path the tightest comes last, and so holds.
func (b Box) mounts() []mount {
	var all []mount
	if !b.Blind {
		workspace := mount{path: b.Workspace, access: readOnly}
		if b.Writes {
			workspace.access = writable
		}
		all = append(all, workspace)
		if git := filepath.Join(b.Workspace, ".git"); b.Writes && paths.Exists(git) && paths.Real(git) == git {
			all = append(all, mount{path: git, access: readOnly}) // Its hooks would run outside the sandbox.
		}
	}
	if b.SkillDir != "" && (b.Blind || b.SkillDir != b.Workspace) {
		all = append(all, mount{path: b.SkillDir, access: readOnly})
	}
	for _, dir := range b.Private {
		dir = paths.Real(dir)
		nearest := mount{access: hidden}
		for _, m := range all {
			if _, in := paths.Within(m.path, dir); in && len(m.path) >= len(nearest.path) {
				nearest = m
			}
		}
		if nearest.access != hidden && paths.IsDir(dir) {
			all = append(all, mount{path: dir, access: hidden})
		}
	}
	slices.SortStableFunc(all, func(a, b mount) int { return len(a.path) - len(b.path) })
	return all
}

func (b Box) bubblewrap(ctx context.Context, c Command, files string) (*exec.Cmd, error) {
	args := []string{"--unshare-all", "--die-with-parent", "--cap-drop", "ALL"}
	sealed, mounts, visible := []string{"/"}, b.mounts(), systemPaths
	if b.Level == runspec.Privileged && !b.Blind { // Only its network or its writing is narrowed.
		visible, _ = filepath.Glob("/*")
		mounts = nil
	}
	args = append(args, "--tmpfs", "/tmp")
	bind := "--ro-bind-try"
	if b.Level == runspec.Privileged && b.Writes {
		bind = "--bind-try"
	}
	for _, path := range visible {
		args = append(args, bind, path, path)
	}
	if b.AnyHost {
		args = append(args, "--share-net")
	}
	for _, m := range mounts {
		switch m.access {
		case hidden:
			args = append(args, "--tmpfs", m.path)
			sealed = append(sealed, m.path)
		case writable:
			args = append(args, "--bind", m.path, m.path)
		case readOnly:
			args = append(args, "--ro-bind", m.path, m.path)
		}
	}
	start := b.Workspace
	if b.Blind {
		start = "/tmp"
	}
	args = append(args, "--proc", "/proc", "--dev", "/dev", "--ro-bind", files, FilesDir, "--chdir", start)
	argv := c.Argv
	if c.Program != "" {
		program, _ := exec.LookPath(c.Program) // Ready has found it
		argv = append([]string{inside + "/" + c.Program}, argv...)
		args = append(args, "--ro-bind", paths.Real(program), argv[0])
	}
	if b.needsBridge() {
		self, err := os.Executable()
		if err == nil {
			err = b.proxy(ctx, filepath.Join(files, socketName))
		}
		if err != nil {
			return nil, err
		}
		args = append(args, "--ro-bind", self, bridgePath)
		argv = append([]string{bridgePath}, argv...)
	}
	for _, path := range sealed {
		args = append(args, "--remount-ro", path)
	}
	cmd := exec.CommandContext(ctx, "bwrap", slices.Concat(args, []string{"--"}, argv)...)
	// Only names of our own are here, since bubblewrap itself starts with them.
	cmd.Env = append(c.Env, "PATH=/usr/local/bin:/usr/bin:/bin", "HOME=/tmp")
	return cmd, nil
}
