// Package run is the floor that executes skills: the engine, the model protocols, the sandbox and the user's settings.
package run
