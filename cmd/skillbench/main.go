// Command skillbench is a terminal workbench for agent skills.
package main

import (
	"os"

	"skillbench/internal/front/cli"
	"skillbench/internal/run/sandbox"
)

func main() {
	sandbox.Bridge()
	os.Exit(cli.Main(os.Args[1:]))
}
