package llm

import (
	"context"
	"math/bits"
	"slices"
	"strings"

	"skillbench/internal/base/tokens"
	"skillbench/preview"
)

// Some servers cut a prompt to the model's window and answer as usual. Only their count of its tokens shows that.

const (
	// smallestWindow is the least size that a window is taken to have, and usualWindow the least that is common.
	smallestWindow = 256
	usualWindow    = 1024
	// probeMaxTokens is the lowest cap that all servers take.
	probeMaxTokens = 16
)

// isPromptCut reports whether a server that has read so many tokens of a conversation has left some of it out.
// Its tokenizer is not ours, so a count that is only doubtful is settled by a second request, whose usage is returned.
func (c *Client) isPromptCut(
	ctx context.Context, conversation Conversation, read int, listener Listener,
) (isCut bool, spent Usage) {
	text := conversation.text()
	if c.isVendor() || read >= len(text) || read < usualWindow && !isWindowSize(read) {
		return false, spent
	}
	expected := tokens.Count(text)
	if read >= usualWindow && read < expected/2 {
		return true, spent
	}
	c.mutex.Lock()
	// A server may drop whole turns, which leaves a count below the window.
	isKnownToFit := len(conversation.Turns) == 0 && read <= c.fits[conversation.Model]
	c.mutex.Unlock()
	if isKnownToFit || read >= expected*9/10 && !isWindowSize(read) {
		return false, spent
	}
	listener.Text = func(string) {}
	probe, err := c.negotiate(ctx, conversation.lengthened(), listener)
	if err == nil && probe.Usage.In > read {
		c.mutex.Lock()
		c.fits[conversation.Model] = max(read, c.fits[conversation.Model])
		c.mutex.Unlock()
	}
	return probe.Usage.In == read, probe.Usage
}

// isWindowSize reports whether a count fills a window of a usual size, or leaves room in it for one token.
func isWindowSize(count int) bool {
	size := count + count%2
	return size >= smallestWindow && (size%usualWindow == 0 || bits.OnesCount(uint(size)) == 1)
}

// text returns the texts of a conversation that every server passes to its model.
func (c Conversation) text() string {
	texts := []string{c.SystemMessage(), c.UserMessage()}
	for _, turn := range c.Turns {
		texts = append(texts, turn.Reply.Text)
		for _, answer := range turn.Answers {
			texts = append(texts, answer.Text)
		}
	}
	return strings.Join(texts, "\n")
}

// lengthened returns the conversation with a few more tokens, which a server that cuts it will not count.
func (c Conversation) lengthened() Conversation {
	padding := preview.Part{Text: preview.Text{{Text: "1 2 3 4 5 6 7 8", Origin: preview.Generated}}}
	c.User = append(slices.Clip(c.User), padding)
	c.MaxTokens = probeMaxTokens
	return c
}
