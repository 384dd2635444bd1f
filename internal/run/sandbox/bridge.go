package sandbox

import (
	"fmt"
	"net"
	"os"
	"os/exec"
)

// Places inside the sandbox.
const (
	inside     = "/.skillbench"
	bridgePath = inside + "/bridge"
	// FilesDir holds a Command's Files.
	FilesDir   = inside + "/files"
	socketName = "proxy.sock"
)

// A command knows a proxy only as a TCP port, and its network holds nothing of ours. So this
// program is started inside it under another name, to join a port there to the proxy's socket.
func init() {
	if len(os.Args) > 1 && os.Args[0] == bridgePath {
		os.Exit(bridge(os.Args[1:]))
	}
}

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
	cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.Env = os.Stdin, os.Stdout, os.Stderr, os.Environ()
	for _, name := range []string{"http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY"} {
		cmd.Env = append(cmd.Env, name+"=http://"+listener.Addr().String())
	}
	if err := cmd.Run(); cmd.ProcessState == nil {
		fmt.Fprintln(os.Stderr, err)
		return 127
	}
	return cmd.ProcessState.ExitCode()
}
