// Command skillbench is a terminal workbench for agent skills.
package main

import (
	"os"

	"skillbench/internal/front/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:])) }
