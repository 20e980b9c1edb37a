package unpack

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
)

// docs/formats.md states these limits.
const (
	maxEntries = 200_000
	// maxDepth counts compression too, so a tar.gz takes two.
	maxDepth = 6
	// What all layers together unpack to may be maxGrowth times what was read, and spareBytes more.
	maxGrowth  = 400
	spareBytes = 128 << 20
	maxHeldZip = 256 << 20
)

// ErrLimit is in every error about one of the limits.
var ErrLimit = errors.New("if you trust it, unpack it and replay the folder")

var (
	errTooDeep  = fmt.Errorf("it is packed more than %d layers deep: %w", maxDepth, ErrLimit)
	errTooMany  = fmt.Errorf("it has more than %d entries: %w", maxEntries, ErrLimit)
	errTooLarge = fmt.Errorf("it unpacks to over %d times its size: %w", maxGrowth, ErrLimit)
)

// budget is what one outermost file has cost.
type budget struct {
	packed, unpacked int64
	entries          int
	err              error
}

func (b *budget) exceed(err error) {
	if b.err == nil {
		b.err = err
	}
}

func (b *budget) takeEntry() (allowed bool) {
	if b.entries++; b.entries > maxEntries {
		b.exceed(errTooMany)
	}
	return b.err == nil
}

type packedReader struct {
	io.Reader
	budget *budget
}

func (r packedReader) Read(into []byte) (int, error) {
	n, err := r.Reader.Read(into)
	r.budget.packed += int64(n)
	return n, err
}

type unpackedReader struct {
	io.Reader
	budget *budget
}

func (r unpackedReader) Read(into []byte) (int, error) {
	b := r.budget
	if b.unpacked > spareBytes+maxGrowth*b.packed {
		b.exceed(errTooLarge)
	}
	if b.err != nil {
		return 0, b.err
	}
	n, err := r.Reader.Read(into)
	b.unpacked += int64(n)
	return n, err
}

// checkDictionary reads the size of the dictionary in an xz file's first block, since the decoder allocates whatever it is told to.
func checkDictionary(in *bufio.Reader) error {
	const streamHeader, blockHeader, code128MiB = 12, 24, 30
	head, _ := in.Peek(streamHeader + blockHeader) // the decoder reports a shorter one
	_, properties, hasLZMA2 := bytes.Cut(head[min(len(head), streamHeader):], []byte{0x21, 0x01})
	if hasLZMA2 && len(properties) > 0 && properties[0] > code128MiB {
		return fmt.Errorf("its xz dictionary is larger than 128 MiB: %w", ErrLimit)
	}
	return nil
}
