// Package core holds the parts of layers, sip and preview that are no promise to other programs.
package core
