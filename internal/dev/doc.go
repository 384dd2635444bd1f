// Package dev is the floor of tools for developers: the test kit and the benchmark. The program imports none of them.
package dev
