package sandbox

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"skillbench/internal/base/paths"
)

var systemPaths = []string{"/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64",
	"/etc/alternatives", "/etc/ld.so.cache", "/etc/ssl/certs", "/etc/ssl/openssl.cnf", "/etc/pki/tls/certs", "/etc/ca-certificates", "/etc/localtime"}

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

// mounts returns the user's folders that a command sees, parents first. On one path the tightest comes last, and so holds.
func (b Box) mounts() []mount {
	var all []mount
	if !b.Blind {
		workspace := mount{b.Workspace, readOnly}
		if b.Writes {
			workspace.access = writable
		}
		all = append(all, workspace)
		if git := filepath.Join(b.Workspace, ".git"); b.Writes && paths.Exists(git) && paths.Real(git) == git {
			all = append(all, mount{git, readOnly}) // its hooks would run outside the sandbox
		}
	}
	if b.SkillDir != "" && (b.Blind || b.SkillDir != b.Workspace) {
		all = append(all, mount{b.SkillDir, readOnly})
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
			all = append(all, mount{dir, hidden})
		}
	}
	slices.SortStableFunc(all, func(a, b mount) int { return len(a.path) - len(b.path) })
	return all
}

func (b Box) bubblewrap(ctx context.Context, c Command, files string) (*exec.Cmd, error) {
	args := []string{"--unshare-all", "--die-with-parent", "--cap-drop", "ALL"}
	sealed, mounts, visible := []string{"/"}, b.mounts(), systemPaths
	if b.Level == Privileged && !b.Blind { // narrowed in its network or its writing, but it sees everything
		visible, _ = filepath.Glob("/*")
		mounts = nil
	}
	args = append(args, "--tmpfs", "/tmp")
	bind := "--ro-bind-try"
	if b.Level == Privileged && b.Writes {
		bind = "--bind-try"
	}
	for _, path := range visible {
		args = append(args, bind, path, path)
	}
	if b.AnyHost {
		args = append(args, "--share-net")
	}
	for _, m := range mounts {
		if m.access == hidden {
			args, sealed = append(args, "--tmpfs", m.path), append(sealed, m.path)
		} else {
			args = append(args, map[access]string{writable: "--bind", readOnly: "--ro-bind"}[m.access], m.path, m.path)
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
	if len(b.Hosts) > 0 && !b.AnyHost {
		self, err := os.Executable()
		if err == nil {
			err = b.proxy(ctx, filepath.Join(files, socketName))
		}
		if err != nil {
			return nil, err
		}
		args, argv = append(args, "--ro-bind", self, bridgePath), append([]string{bridgePath}, argv...)
	}
	for _, path := range sealed {
		args = append(args, "--remount-ro", path)
	}
	cmd := exec.CommandContext(ctx, "bwrap", slices.Concat(args, []string{"--"}, argv)...)
	// Only names of our own are here, since bubblewrap itself starts with them.
	cmd.Env = append(c.Env, "PATH=/usr/local/bin:/usr/bin:/bin", "HOME=/tmp")
	return cmd, nil
}
