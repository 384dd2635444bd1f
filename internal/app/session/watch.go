package session

import (
	"context"

	"skillbench/internal/app"
	"skillbench/internal/base/revision"
	"skillbench/layers"
)

// Watch follows the files until ctx ends, and then closes the channel. Call it once, after Load.
// A first update comes when no change can be missed any more, and then one for each change.
// Once a survey was taken, a change in the agents' folders or settings brings an update too.
func (s *Session) Watch(ctx context.Context) <-chan Update {
	updates := make(chan Update)
	go func() {
		defer close(updates)
		s.watch(ctx, updates)
	}()
	return updates
}

func (s *Session) watch(ctx context.Context, updates chan<- Update) {
	from := s.Saved()
	watcher := layers.Watch(ctx, from, s.options.Poll)
	s.mu.Lock()
	s.watcher = watcher
	s.mu.Unlock()

	files := watcher.Updates()
	if s.options.Settle {
		files = settled(ctx, from, files)
	}
	agentFolders := make(chan []string)
	go s.watchAgents(ctx, agentFolders)

	var commits <-chan struct{}
	if s.options.FollowCommits {
		commits = revision.Watch(ctx, app.CheckoutOf(from))
	}

	var update Update
	for {
		select {
		case news, open := <-files:
			if !open {
				return
			}
			update = s.adopt(news)
		case <-commits:
			update = Update{Snapshot: s.Saved(), Polling: update.Polling}
		case polled := <-agentFolders:
			update = s.forgetSurvey(update.Polling, polled)
		}
		send(ctx, updates, update)
	}
}

// send gives up when ctx ends, since the receiver may have gone by then.
func send[T any](ctx context.Context, to chan<- T, value T) {
	select {
	case to <- value:
	case <-ctx.Done():
	}
}
