// Package front is the floor that faces people and programs. A front parses a request, calls package app, and prints.
package front
