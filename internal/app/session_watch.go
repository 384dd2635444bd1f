package app

import (
	"context"

	"skillbench/internal/agents"
	"skillbench/layers"
)

// Watch follows the files until ctx ends, and then closes the channel. Call it once, after Load.
// A first update comes when no change can be missed any more, and then one for each change.
// Once a survey was taken, a change in the agents' folders brings an update too.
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
	agentFolders := make(chan struct{})
	go s.watchAgentFolders(ctx, agentFolders)

	var update Update
	for {
		select {
		case news, open := <-files:
			if !open {
				return
			}
			update = s.adopt(news)
		case <-agentFolders:
			update = s.forgetSurvey(update.Polling)
		}
		send(ctx, updates, update)
	}
}

// watchAgentFolders signals each change in the folders that the agents read. It costs nothing until a survey is taken.
func (s *Session) watchAgentFolders(ctx context.Context, changed chan<- struct{}) {
	select {
	case <-ctx.Done():
	case survey := <-s.surveyed:
		folders, err := layers.Load(agents.Followed(survey.Views...))
		if err != nil {
			return // Only a working folder that is gone fails here, and it holds nothing to follow.
		}
		for range layers.Watch(ctx, folders, s.options.Poll).Updates() {
			send(ctx, changed, struct{}{})
		}
	}
}

// send gives up when ctx ends, since the receiver may have gone by then.
func send[T any](ctx context.Context, to chan<- T, value T) {
	select {
	case to <- value:
	case <-ctx.Done():
	}
}
