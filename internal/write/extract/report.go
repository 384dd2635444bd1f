package extract

// Report is the JSON of a move.
type Report struct {
	Move
	Diff    string `json:"diff"`
	Written bool   `json:"written"`
}
