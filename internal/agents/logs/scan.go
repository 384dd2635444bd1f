package logs

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"skillbench/internal/base/secrets"
	"skillbench/internal/base/words"
)

const (
	// pieceSize is how much of a log one worker takes, so that a single large log uses all cores too.
	pieceSize = 16 << 20
	// readSize is small enough for the bytes to be searched while they are in the processor's cache.
	readSize = 256 << 10
	// longestRow and mostWorkers bound the memory. A longer row is skipped.
	longestRow  = 4 << 20
	mostWorkers = 8
	// longestRequest is how many characters of a request are kept.
	longestRequest = 500
)

// Options says what a scan does besides counting.
type Options struct {
	// Keep, if it is set, asks for the users' requests, and chooses those whose text is kept. All workers call it.
	Keep func(request string) bool
	// Progress, if it is set, is told how many bytes are done, by one worker at a time.
	Progress func(done, total int64)
}

// piece is the rows of a log that start at or after the offset from, and before the offset to.
type piece struct {
	file     *File
	from, to int64
	events   []Event
	isDone   bool
	Contents
}

// Scan fills in the contents of the files, and hands their events to take, one at a time and in order.
// It fails only if the context ends.
func Scan(ctx context.Context, files []*File, options Options, take func(*File, Event)) error {
	var pieces []*piece
	var done, total int64
	for _, file := range files {
		total += file.Size
		for from := int64(0); from < file.Size; from += pieceSize {
			pieces = append(pieces, &piece{file: file, from: from, to: min(from+pieceSize, file.Size)})
		}
	}
	queue := make(chan *piece, len(pieces))
	for _, p := range pieces {
		queue <- p
	}
	close(queue)
	var group sync.WaitGroup
	var reporting sync.Mutex
	waiting := pieces
	finish := func(p *piece) {
		reporting.Lock()
		defer reporting.Unlock()
		p.isDone = true
		for ; len(waiting) > 0 && waiting[0].isDone; waiting = waiting[1:] {
			waiting[0].handOver(take)
		}
		done += p.to - p.from
		if options.Progress != nil {
			options.Progress(done, total)
		}
	}
	for range min(runtime.GOMAXPROCS(0), mostWorkers, len(pieces)) {
		group.Go(func() {
			s := scanner{keep: options.Keep, buffer: make([]byte, longestRow)}
			for p := range queue {
				if ctx.Err() != nil {
					return
				}
				p.Err = s.scan(p)
				finish(p)
			}
		})
	}
	group.Wait()
	return ctx.Err()
}

func (p *piece) handOver(take func(*File, Event)) {
	for _, event := range p.events {
		take(p.file, event)
	}
	p.events = nil
	p.file.Period.Include(p.Period.From, p.Period.To)
	p.file.Skipped += p.Skipped
	p.file.Err = cmp.Or(p.file.Err, p.Err)
}

// mark is a text to search for. The search starts from a rare letter in it, which is several times faster.
type mark struct{ lead, rest []byte }

func markOf(text string) mark {
	rare := max(0, strings.IndexAny(text, "<kK_"))
	return mark{lead: []byte(text[:rare]), rest: []byte(text[rare:])}
}

func (m mark) isIn(row []byte) bool {
	for from := 0; ; {
		at := bytes.Index(row[from:], m.rest)
		if at < 0 {
			return false
		}
		if bytes.HasSuffix(row[:from+at], m.lead) {
			return true
		}
		from += at + 1
	}
}

// scanner is one worker.
type scanner struct {
	keep   func(string) bool
	buffer []byte
	marks  []mark
	noise  mark
	piece  *piece
	// lastRows are the latest whole rows, of which only the last with a time is decoded for the period.
	lastRows [4][]byte
	rowCount int
}

func (s *scanner) start(p *piece) {
	s.piece, s.marks, s.noise = p, nil, markOf(p.file.Format.Noise)
	texts := p.file.Format.Marks
	if s.keep != nil {
		texts = slices.Concat(texts, p.file.Format.RequestMarks)
	}
	for _, text := range texts {
		s.marks = append(s.marks, markOf(text))
	}
}

func (s *scanner) scan(p *piece) error {
	file, err := os.Open(p.file.Path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }() // Nothing was written.
	s.start(p)
	// The offset is that of the buffer's start. A later piece starts a byte early, to find where its first row begins.
	offset, held, isDiscarding := max(0, p.from-1), 0, p.from > 0
	for offset < p.to {
		count, err := file.ReadAt(s.buffer[held:min(held+readSize, len(s.buffer))], offset+int64(held))
		isAtEnd := errors.Is(err, io.EOF)
		if err != nil && !isAtEnd {
			return err
		}
		rest := s.buffer[:held+count]
		unifyLineEnds(rest[held:])
		for offset < p.to && len(rest) > 0 {
			end := held + bytes.IndexByte(rest[held:], '\n') + 1
			if end == held && !isAtEnd {
				break
			} else if end == held {
				end = len(rest)
			}
			if !isDiscarding {
				s.take(rest[:end])
			}
			rest, offset, held, isDiscarding = rest[end:], offset+int64(end), 0, false
		}
		s.noteLastTime()
		if isAtEnd {
			break
		}
		if len(rest) == len(s.buffer) {
			p.Skipped++
			isDiscarding = true
		}
		if isDiscarding {
			rest, offset = nil, offset+int64(len(rest))
		}
		held = copy(s.buffer, rest)
	}
	return nil
}

// unifyLineEnds makes each carriage return a line feed. JSON has none within a text, and an empty row is passed over.
func unifyLineEnds(data []byte) {
	for at := bytes.IndexByte(data, '\r'); at >= 0; at = bytes.IndexByte(data, '\r') {
		data[at] = '\n'
		data = data[at:]
	}
}

func (s *scanner) take(row []byte) {
	p, format := s.piece, s.piece.file.Format
	row = bytes.TrimSpace(bytes.TrimPrefix(row, []byte("\ufeff")))
	if len(row) == 0 {
		return
	}
	if row[0] != '{' || row[len(row)-1] != '}' {
		p.Skipped++
		return
	}
	if p.Period.From.IsZero() {
		p.Period.Include(timeOf(row))
	}
	s.lastRows[s.rowCount%len(s.lastRows)] = row
	s.rowCount++
	// Noise is most of a log, and says so early in its row, so the rest of such a row is never searched.
	if format.Noise != "" && s.noise.isIn(row) {
		return
	}
	var events []Event
	var err error
	if slices.ContainsFunc(s.marks, func(m mark) bool { return m.isIn(row) }) {
		events, err = format.Read(row)
	}
	if err != nil || len(events) == 0 && !format.knowsTypeOf(row) {
		p.Skipped++
	}
	for _, event := range events {
		if event.Kind != Asked || s.keep != nil {
			p.Period.Include(event.At)
			p.events = append(p.events, s.pared(event))
		}
	}
}

// pared returns an event that holds on to no more of its row than is needed.
func (s *scanner) pared(event Event) Event {
	event.Skill = strings.Clone(event.Skill)
	for _, names := range [][]string{event.Described, event.Bare} {
		for i, name := range names {
			names[i] = strings.Clone(name)
		}
	}
	if event.Text != "" {
		// Secrets are hidden first, because one that is cut in two would not be recognised.
		// The search for typed secrets is slow, so it gets only a little more than is kept.
		start := words.Shorten(words.OneLine(secrets.Redact(event.Text)), 2*longestRequest)
		event.Text = strings.Clone(words.Shorten(secrets.RedactTyped(start), longestRequest))
		if !s.keep(event.Text) {
			event.Text = ""
		}
	}
	return event
}

// noteLastTime widens the period to the latest row, before the buffer that holds the row is used again.
func (s *scanner) noteLastTime() {
	for back := 1; back <= min(s.rowCount, len(s.lastRows)); back++ {
		if at := timeOf(s.lastRows[(s.rowCount-back)%len(s.lastRows)]); !at.IsZero() {
			s.piece.Period.Include(at)
			break
		}
	}
	s.rowCount = 0
}

func timeOf(row []byte) time.Time {
	var stamped struct{ Timestamp time.Time }
	_ = Decode(row, &stamped) // A row without a readable time leaves it zero.
	return stamped.Timestamp
}
