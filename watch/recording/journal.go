package recording

import (
	"bytes"
	"cmp"
	"compress/flate"
	"errors"
	"io"
	"maps"
	"slices"
	"sort"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"podtimeline/watch/internal/codec"
	"podtimeline/watch/timeline"
)

const (
	blockBytes = 256 << 10
	// maxJournalBytes bounds the compressed blocks. Pod states repeat so much that
	// this is some hundreds of thousands of observations.
	maxJournalBytes = 48 << 20
)

// errForgotten means that a journal has dropped an observation to bound its memory.
var errForgotten = errors.New("it was dropped to bound memory")

// Journal keeps observations in memory as compressed lines of a recording. They have
// their private values, for the screen, until they are saved. The zero value is ready to use.
type Journal struct {
	// Limit lowers the bound on its compressed bytes.
	Limit int

	header []byte
	// states has the latest state of each pod, which a saved file needs however old it is.
	states map[types.UID]state
	blocks []block
	size   int
	open   [][]byte // the lines after the last block
	bytes  int      // in open
	count  int
	zip    *flate.Writer

	cached      [][]byte // the lines of the block last read
	cachedFirst int
}

type state struct {
	seq int
	timeline.Observation
}

type block struct {
	first int
	data  []byte
}

// Add appends an observation.
func (j *Journal) Add(o timeline.Observation) error {
	data, err := codec.EncodeWhole(o)
	if err != nil {
		data = []byte("{}\n") // keeps the numbering
	}
	if o.Type == timeline.Began {
		j.header = data
	}
	if j.states == nil {
		j.states = map[types.UID]state{}
	}
	if o.Pod != nil {
		if j.states[o.Pod.UID] = (state{j.count, o}); o.Type == timeline.Deleted {
			delete(j.states, o.Pod.UID)
		}
	}
	j.open, j.bytes, j.count = append(j.open, data), j.bytes+len(data), j.count+1
	if j.bytes >= blockBytes {
		return errors.Join(err, j.seal())
	}
	return err
}

func (j *Journal) seal() error {
	var out bytes.Buffer
	if err := j.compressOpen(&out); err != nil {
		return err
	}
	j.blocks = append(j.blocks, block{j.count - len(j.open), bytes.Clone(out.Bytes())})
	j.open, j.bytes, j.size = nil, 0, j.size+out.Len()
	for j.size > cmp.Or(j.Limit, maxJournalBytes) && len(j.blocks) > 1 {
		j.size -= len(j.blocks[0].data)
		j.blocks = slices.Clone(j.blocks[1:]) // a snapshot may share the old slice
	}
	return nil
}

func (j *Journal) compressOpen(out io.Writer) (err error) {
	if j.zip == nil {
		if j.zip, err = flate.NewWriter(nil, flate.BestSpeed); err != nil {
			return err
		}
	}
	j.zip.Reset(out)
	for _, line := range j.open {
		if _, err := j.zip.Write(line); err != nil {
			return err
		}
	}
	return j.zip.Close()
}

// trimmed reports whether the oldest observations have been dropped.
func (j *Journal) trimmed() bool { return len(j.blocks) > 0 && j.blocks[0].first > 0 }

// At returns observation number seq, counted from 0.
func (j *Journal) At(seq int) (timeline.Observation, error) {
	if i := seq - (j.count - len(j.open)); i >= 0 && i < len(j.open) {
		return codec.Decode(j.open[i])
	}
	n := sort.Search(len(j.blocks), func(n int) bool { return j.blocks[n].first > seq }) - 1
	if n < 0 || seq >= j.count {
		return timeline.Observation{}, errForgotten
	}
	if b := j.blocks[n]; j.cached == nil || j.cachedFirst != b.first {
		text, err := b.text()
		if err != nil {
			return timeline.Observation{}, err
		}
		j.cached, j.cachedFirst = slices.Collect(bytes.Lines(text)), b.first
	}
	return codec.Decode(j.cached[seq-j.cachedFirst])
}

func (b block) text() ([]byte, error) {
	return io.ReadAll(flate.NewReader(bytes.NewReader(b.data)))
}

// Snapshot returns a function that saves what the journal holds now to a new
// file, ending at the given time. It may be called while the journal grows.
func (j *Journal) Snapshot(end time.Time) func(path string) error {
	s := snapshot{blocks: j.blocks, open: j.open, trimmed: j.trimmed(), end: end}
	if s.trimmed {
		s.header = j.header
		s.states = slices.DeleteFunc(slices.Collect(maps.Values(j.states)), func(each state) bool { return each.seq >= j.blocks[0].first })
		slices.SortFunc(s.states, func(a, b state) int { return a.seq - b.seq })
	}
	return func(path string) error {
		w, err := Create(path, false)
		if err != nil {
			return err
		}
		return errors.Join(s.write(w), w.End(end))
	}
}

// snapshot is a journal as it stood. If it had been trimmed, header and states stand for what was dropped.
type snapshot struct {
	header  []byte
	states  []state
	blocks  []block
	open    [][]byte
	trimmed bool
	end     time.Time
}

func (s snapshot) write(w *Writer) error {
	if err := w.write(s.header); err != nil {
		return err
	}
	for _, each := range s.states {
		if err := w.Write(each.Observation); err != nil {
			return err
		}
	}
	for _, b := range s.blocks {
		text, err := b.text()
		if err == nil {
			err = writeRedacted(w, text)
		}
		if err != nil {
			return err
		}
	}
	if err := writeRedacted(w, slices.Concat(s.open...)); err != nil || !s.trimmed {
		return err
	}
	return w.Write(timeline.Observation{At: s.end, Type: timeline.Noted, Text: "The start of this watch was dropped before it was saved."})
}

func writeRedacted(w *Writer, lines []byte) error {
	for line := range bytes.Lines(lines) {
		o, err := codec.Decode(line)
		if err != nil {
			return err
		}
		if o.Type == "" { // it only kept the numbering
			continue
		}
		if err := w.Write(o); err != nil {
			return err
		}
	}
	return nil
}
