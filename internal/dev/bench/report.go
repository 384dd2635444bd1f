//go:build unix

package main

import (
	"fmt"
	"os"
	"strings"
	"text/tabwriter"
)

// trial is the commands that are run in one project.
type trial struct {
	title, project string
	commands       []*command
}

// measureSeries runs trials of the same commands in order of size, and sets each against the one before.
func measureSeries(trials []trial, runs int) error {
	for i, t := range trials {
		if err := measure(t.commands, t.project, runs); err != nil {
			return err
		}
		var smaller *trial
		if i > 0 {
			smaller = &trials[i-1]
		}
		if err := report(t, smaller); err != nil {
			return err
		}
	}
	return nil
}

func report(t trial, smaller *trial) error {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	heading := t.title + "\twall\tpeak\ttime against"
	if smaller != nil {
		heading += "\ttime and memory against " + smaller.title
	}
	fmt.Fprintln(table, heading)
	for i, c := range t.commands {
		var ratios []string
		for _, name := range c.against {
			for _, other := range t.commands {
				if other.name == name {
					ratios = append(ratios, fmt.Sprintf("%.2f× %s", c.timeAgainst(other), name))
				}
			}
		}
		growth := ""
		if smaller != nil {
			was := smaller.commands[i]
			growth = fmt.Sprintf("%.1f×, %.1f×", c.timeAgainst(was), float64(c.peak)/float64(was.peak))
		}
		fmt.Fprintf(table, "%s\t%.0f ms\t%d MiB\t%s\t%s\n",
			c.name, 1000*c.median().Seconds(), c.peak>>20, strings.Join(ratios, ", "), growth)
	}
	fmt.Fprintln(table)
	return table.Flush()
}

func (c *command) timeAgainst(other *command) float64 {
	return c.median().Seconds() / other.median().Seconds()
}
