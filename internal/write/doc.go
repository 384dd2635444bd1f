// Package write is the floor that changes the user's files: authoring, exports and the editor's drafts.
package write
