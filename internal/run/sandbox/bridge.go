package sandbox

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"sync/atomic"
)

// Places inside the sandbox.
const (
	inside     = "/.skillbench"
	bridgePath = inside + "/bridge"
	// FilesDir holds a Command's Files.
	FilesDir   = inside + "/files"
	socketName = "proxy.sock"
)

// canBridge is set once this program has called Bridge.
var canBridge atomic.Bool

var errNoBridge = errors.New("this program embeds skillbench, and cannot limit a command to a list of hosts; " +
	"run the skill with the skillbench command")

// Bridge must be the first call of main, and of TestMain, in a program whose commands may reach listed hosts.
//
// A command knows a proxy only as a TCP port, and its network holds nothing of ours. So the sandbox starts the
// program again inside that network, under another name, to join a port there to the proxy's socket.
// In that process Bridge runs the command and exits. In any other it returns at once.
func Bridge() {
	if len(os.Args) > 1 && os.Args[0] == bridgePath {
		os.Exit(bridge(os.Args[1:]))
	}
	canBridge.Store(true)
}

func (p Policy) needsBridge() bool { return len(p.Hosts) > 0 && !p.AnyHost }

func bridge(argv []string) int {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	go func() {
		for near, err := listener.Accept(); err == nil; near, err = listener.Accept() {
			if far, err := net.Dial("unix", FilesDir+"/"+socketName); err == nil {
				go join(near, near, far)
			} else {
				_ = near.Close()
			}
		}
	}()
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	cmd.Env = os.Environ()
	for _, name := range []string{"http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY"} {
		cmd.Env = append(cmd.Env, name+"=http://"+listener.Addr().String())
	}
	if err := cmd.Run(); cmd.ProcessState == nil {
		fmt.Fprintln(os.Stderr, err)
		return 127
	}
	return cmd.ProcessState.ExitCode()
}
