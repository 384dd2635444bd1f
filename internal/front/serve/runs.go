package serve

import (
	"cmp"
	"errors"
	"io/fs"
	"net/http"

	"skillbench/internal/front/httpx"
	"skillbench/internal/run/engine"
)

var errNoRun = errors.New("no run of yours has this id")

// owner names a caller in a way that outlasts the process, and gives no secret away.
func (c caller) owner() engine.Owner {
	owner := engine.Owner{Archetype: c.Archetype}
	if c.secret != "" {
		owner.Token = cmp.Or(c.Env, TokenVariable) // a token that the server made stands in for that variable
	}
	return owner
}

// sees lets a token see its own runs. Those that no token started are for tokens of the same role.
func (c caller) sees(owner engine.Owner) bool {
	if owner.Token == "" {
		return owner.Archetype == c.Archetype
	}
	return owner.Token == c.owner().Token
}

// showRun answers from memory, or else from the run's record. For DELETE, it also cancels the run.
func (s *Server) showRun(c call) {
	s.mutex.Lock()
	j := s.jobs[c.PathValue("id")]
	visible := j != nil && c.caller.sees(j.caller.owner())
	var result engine.Result
	if visible {
		result = j.result
	}
	s.mutex.Unlock()
	if !visible {
		s.showRecord(c)
		return
	}
	if c.Method == http.MethodDelete {
		j.cancel()
	}
	httpx.Reply(c.w, http.StatusOK, result)
}

// recordedResult tells a client that the output is empty because records keep none.
type recordedResult struct {
	engine.Result
	FromRecord bool `json:"from_record"`
}

func (s *Server) showRecord(c call) {
	record, err := engine.ReadRecord(s.Getenv, c.PathValue("id"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		httpx.Refuse(c.w, http.StatusInternalServerError, err)
		return
	}
	unnamed := s.ownCaller().owner() // for a record that names no owner
	if err != nil || record.Manual() || !c.caller.sees(*cmp.Or(record.Owner(), &unnamed)) {
		httpx.Refuse(c.w, http.StatusNotFound, errNoRun)
		return
	}
	httpx.Reply(c.w, http.StatusOK, recordedResult{Result: record.Result(), FromRecord: true})
}
