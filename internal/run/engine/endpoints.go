package engine

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"skillbench/internal/format/runspec"
	"skillbench/internal/run/sandbox"
)

// queryHub asks the user's own endpoint, which is outside the sandbox.
func (t *turn) queryHub(ctx context.Context) map[string]string {
	records := map[string]string{}
	hub := t.run.settings.Hub
	for _, m := range t.stage.members {
		for _, query := range m.spec.HubQueries {
			body, err := query.Body.Fill(t.scope)
			if hub == "" {
				err = errors.New("your settings name no hub")
			} else if t.isDry {
				t.emit(Event{Kind: Sent, Text: "POST to your hub", Body: string(body)})
				continue
			}
			records[query.Name] = ""
			if err == nil {
				records[query.Name], err = t.run.postOwn(ctx, hub, body)
			}
			if err != nil {
				t.tell(Warned, fmt.Sprintf("%s: a hub query is unavailable: %v", m.skill.Name, err))
			}
		}
	}
	return records
}

// postOwn posts to an endpoint from the user's settings. Its errors leave out the path, which may be a secret.
func (r *Run) postOwn(ctx context.Context, address string, body []byte) (string, error) {
	ctx, cancel := r.limit(ctx, runspec.Timeout{}, commandTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	if err != nil {
		return "", err
	}
	request.Header.Set("Content-Type", "application/json")
	host := request.URL.Host
	reply, err := r.effects.Request(sandbox.Policy{Hosts: []string{host}}, request)
	if err != nil {
		return "", errors.New(strings.Replace(err.Error(), host+request.URL.EscapedPath(), host, 1))
	}
	return reply, nil
}

// key returns the user's key of that name, if the settings bind it to the URL's host.
func (r *Run) key(name string, to *url.URL) (header, value string, err error) {
	key, known := r.settings.Keys[name]
	switch value = strings.TrimSpace(r.getenv(key.Env)); {
	case !known:
		const cause = "it needs the key %q; name the key's environment variable and its allowed hosts under keys in %s"
		err = fmt.Errorf(cause, name, r.settings.Path)
	case to != nil && !sandbox.Matches(key.Hosts, to):
		err = fmt.Errorf("the key %q may not be sent to %s; the hosts that may get it are set in %s",
			name, to.Host, r.settings.Path)
	case value == "":
		err = fmt.Errorf("the key %q is empty; set %s", name, key.Env)
	case key.Header == "":
		return "Authorization", "Bearer " + value, nil
	}
	return key.Header, value, err
}
