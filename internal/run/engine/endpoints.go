package engine

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"skillbench/internal/run/sandbox"
	"skillbench/preview"
)

// queryHub asks the user's own endpoint, which is outside the sandbox.
func (t *turn) queryHub(ctx context.Context, st *stage) map[string]string {
	records := map[string]string{}
	for _, m := range st.members {
		for _, query := range preview.HubQueries(m.skill) {
			body, err := fillValue(t.scope, query.Source)
			if t.settings.Hub == "" {
				err = errors.New("your settings name no hub")
			} else if t.order.DryRun {
				t.emit(Event{Kind: Sent, Stage: t.number, Text: "POST to your hub", Body: string(body)})
				continue
			}
			records[query.Name] = ""
			if err == nil {
				records[query.Name], err = t.postOwn(ctx, t.settings.Hub, body)
			}
			if err != nil {
				t.tell(Warned, fmt.Sprintf("%s: a hub query is unavailable: %v", m.skill.Name, err))
			}
		}
	}
	return records
}

// postOwn posts to an endpoint from the user's settings. Its errors leave out the path, which may be a secret.
func (t *turn) postOwn(ctx context.Context, address string, body []byte) (string, error) {
	ctx, cancel := t.limit(ctx, nil, commandTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	if err != nil {
		return "", err
	}
	request.Header.Set("Content-Type", "application/json")
	reply, err := sandbox.Policy{Hosts: []string{request.URL.Host}}.Do(request)
	if err != nil {
		return "", errors.New(strings.Replace(err.Error(), request.URL.Host+request.URL.EscapedPath(), request.URL.Host, 1))
	}
	return reply, nil
}
