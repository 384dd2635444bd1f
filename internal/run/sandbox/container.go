package sandbox

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"
)

// An image's name may not be an option, or one of podman's transports, which read the user's files.
var (
	imageName = regexp.MustCompile(`^[a-z0-9][\w./:@-]*$`)
	transport = regexp.MustCompile(
		`^(dir|oci|oci-archive|docker-archive|docker-daemon|containers-storage|sif|tarball|ostree):`)
)

func containerEngine() (string, error) {
	for _, name := range []string{"podman", "docker"} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", errors.New("there is no container engine; install podman or docker")
}

// container gives no network below Privileged, and never pulls: that would let a checkout call a host of its choice.
func (b Box) container(ctx context.Context, c Command, files string) (*exec.Cmd, error) {
	if !imageName.MatchString(c.Image) || transport.MatchString(c.Image) {
		return nil, fmt.Errorf("%q is not the name of an image", c.Image)
	}
	engine, err := containerEngine()
	name := filepath.Base(files)
	args := []string{
		"run", "--rm", "-i", "--name", name, "--pull=never",
		"--read-only", "--tmpfs", "/tmp", "--security-opt=no-new-privileges",
	}
	if filepath.Base(engine) == "podman" {
		args = append(args, "--http-proxy=false") // it would pass the user's proxy variables on
	}
	if !b.AnyHost {
		args = append(args, "--network=none")
	}
	for _, m := range b.mounts() {
		if strings.ContainsAny(strings.TrimPrefix(m.path, filepath.VolumeName(m.path)), ":,") {
			return nil, fmt.Errorf("a container cannot be given %s, which has a colon or comma in it; move it", m.path)
		}
		switch m.access {
		case hidden: // An empty folder covers it, since podman would copy its files into a tmpfs.
			args = append(args, "-v", files+":"+m.path+":ro")
		case writable:
			args = append(args, "-v", m.path+":"+m.path)
		case readOnly:
			args = append(args, "-v", m.path+":"+m.path+":ro")
		}
	}
	if !b.Blind {
		args = append(args, "-w", b.Workspace)
	}
	for _, setting := range c.Env {
		args = append(args, "-e", setting)
	}
	cmd := exec.CommandContext(ctx, engine, append(append(args, c.Image), c.Argv...)...)
	cmd.Cancel = func() error { // the container is not a child of its client
		limit, cancel := context.WithTimeout(context.Background(), 15*time.Second)
		defer cancel()
		_ = exec.CommandContext(limit, engine, "kill", name).Run() // it may not have started
		_ = cmd.Process.Kill()
		return exec.CommandContext(limit, engine, "rm", "-f", name).Run()
	}
	return cmd, err
}
