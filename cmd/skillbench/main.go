// Command skillbench is a terminal workbench for agent skills.
package main

import (
	"os"

	"skillbench/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:])) }
