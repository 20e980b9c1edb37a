package timeline

import (
	"iter"
	"slices"
	"sort"
)

const (
	chunkLen = 64
	// maxHistory is the most runs, STATUS changes or event marks that one list
	// holds. Past it the oldest are dropped.
	maxHistory = 1 << 18
)

// List is a history. Its chunks are shared between a timeline and its clones and
// copied on the first write, so a clone costs little however long the history is.
type List[T any] struct {
	chunks  []chunk[T]
	len     int
	dropped int
}

type chunk[T any] struct {
	items  []T
	shared bool
}

// Len returns the number of items held.
func (l *List[T]) Len() int { return l.len }

// Dropped returns the number of items given up to stay under maxHistory.
func (l *List[T]) Dropped() int { return l.dropped }

// At returns item i for reading, or nil when there is none.
func (l *List[T]) At(i int) *T {
	if i < 0 || i >= l.len {
		return nil
	}
	return &l.chunks[i/chunkLen].items[i%chunkLen]
}

// Last returns the newest item for reading, or nil.
func (l *List[T]) Last() *T { return l.At(l.len - 1) }

// Search returns the first index whose item satisfies ok, or Len. Every item
// after one that satisfies ok must satisfy it too.
func (l *List[T]) Search(ok func(*T) bool) int {
	return sort.Search(l.len, func(i int) bool { return ok(l.At(i)) })
}

// From yields the items from index first on, oldest first.
func (l *List[T]) From(first int) iter.Seq2[int, *T] {
	return func(yield func(int, *T) bool) {
		for i := max(first, 0); i < l.len; i++ {
			if !yield(i, l.At(i)) {
				return
			}
		}
	}
}

func (l *List[T]) edit(i int) *T {
	return &l.own(i / chunkLen).items[i%chunkLen]
}

func (l *List[T]) editLast() *T { return l.edit(l.len - 1) }

func (l *List[T]) own(n int) *chunk[T] {
	c := &l.chunks[n]
	if c.shared {
		*c = chunk[T]{items: slices.Clone(c.items)}
	}
	return c
}

func (l *List[T]) push(item T) { l.pushWithin(maxHistory, item) }

// pushWithin drops the oldest to keep within most, which is a multiple of chunkLen.
func (l *List[T]) pushWithin(most int, item T) {
	if l.len == most {
		l.chunks = slices.Delete(l.chunks, 0, 1)
		l.len -= chunkLen
		l.dropped += chunkLen
	}
	if l.len%chunkLen == 0 {
		l.chunks = append(l.chunks, chunk[T]{})
	}
	c := l.own(len(l.chunks) - 1)
	c.items = append(c.items, item)
	l.len++
}

// insert puts item before the newest items that satisfy later.
func (l *List[T]) insert(item T, later func(*T) bool) {
	l.push(item)
	for i := l.len - 1; i > 0 && later(l.At(i-1)); i-- {
		a, b := l.edit(i-1), l.edit(i)
		*a, *b = *b, *a
	}
}

func (l *List[T]) clone() List[T] {
	for i := range l.chunks {
		l.chunks[i].shared = true
	}
	return List[T]{chunks: slices.Clone(l.chunks), len: l.len, dropped: l.dropped}
}
