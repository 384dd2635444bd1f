package live

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"sync/atomic"
	"time"
)

// recorder stands for a model's API, on loopback. It answers nothing, and keeps the first request that offers tools.
// It is also the agent's proxy, and as that it refuses every request.
type recorder struct {
	url     string
	server  *http.Server
	request atomic.Pointer[[]byte]
}

// startRecorder calls done once the request has come.
func startRecorder(done func()) (*recorder, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("the recorder cannot listen on loopback: %w", err)
	}
	r := &recorder{url: "http://" + listener.Addr().String()}
	r.server = &http.Server{
		ReadHeaderTimeout: time.Minute,
		Handler: http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
			const largest = 256 << 20
			body, _ := io.ReadAll(io.LimitReader(request.Body, largest)) // A cut body is not valid JSON.
			if !offersTools(body) {
				http.Error(w, "skillbench only records", http.StatusNotFound)
				return
			}
			r.request.CompareAndSwap(nil, &body)
			done()
			<-request.Context().Done()
		}),
	}
	go r.server.Serve(listener) //nolint:errcheck // It ends with an error when it is closed.
	return r, nil
}

func (r *recorder) close() { _ = r.server.Close() }

// offersTools tells the agent's main request from lesser ones, such as that for a title.
func offersTools(body []byte) bool {
	var request struct {
		Tools []json.RawMessage
		// Codex has its tools among the messages.
		Input []struct{ Tools []json.RawMessage }
	}
	_ = json.Unmarshal(body, &request) // A body of another shape offers no tools.
	count := len(request.Tools)
	for _, message := range request.Input {
		count += len(message.Tools)
	}
	return count > 0
}
