// Package unpack finds the files in folders and archives. It writes nothing, and follows no link inside them.
package unpack

import (
	"archive/tar"
	"archive/zip"
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"

	"github.com/ulikunitz/xz"
)

// File is one that is neither compressed nor an archive.
type File struct {
	// Name has the names of the archives around it, as if they were folders.
	Name string
	io.Reader
	// InArchive means that it can be read only until the visit returns.
	InArchive bool
	budget    *budget
}

// Packed returns how many bytes have been read of the outermost file.
func (f File) Packed() int { return int(f.budget.packed) }

// Visitor is told of what an input holds, in order.
type Visitor interface {
	File(File)
	// Link is one that was not followed.
	Link(name string)
	// Damaged is a file that could not be unpacked to its end.
	Damaged(name string, err error)
}

// Read visits an input, or the files in it. It fails only past a limit.
func Read(name string, in io.Reader, v Visitor) error {
	w := walk{Visitor: v, budget: &budget{}}
	if file, isAFile := in.(randomAccess); isAFile {
		w.outermost = file
	}
	w.unpack(name, packedReader{in, w.budget}, 0, false)
	return w.budget.err
}

// randomAccess is what a zip file needs, unless it is to be held in memory.
type randomAccess interface {
	io.ReaderAt
	Stat() (fs.FileInfo, error)
}

type walk struct {
	Visitor
	budget    *budget
	outermost randomAccess
}

const (
	gzipMagic, xzMagic, zipMagic, tarMagic = "\x1f\x8b", "\xfd7zXZ\x00", "PK\x03\x04", "ustar"
	tarMagicAt                             = 257
)

func (w walk) unpack(name string, r io.Reader, depth int, inArchive bool) {
	bufferBytes := 256 << 10
	if inArchive { // whose entries can be many and small
		bufferBytes = 4 << 10
	}
	in := bufio.NewReaderSize(r, bufferBytes)
	var err error
	switch format := formatOf(in); {
	case format == "":
		w.File(File{name, in, inArchive, w.budget})
	case depth == maxDepth:
		w.budget.exceed(errTooDeep)
	case format == tarMagic:
		err = w.tar(name, in, depth)
	case format == zipMagic:
		err = w.zip(name, in, depth)
	default:
		if r, err = decompress(format, in); err == nil {
			w.unpack(name, unpackedReader{&decompressed{Reader: r}, w.budget}, depth+1, inArchive)
		}
	}
	if err != nil && w.budget.err == nil {
		w.Damaged(name, err)
	}
}

// formatOf waits for more than a line of a pipe only if that can be a tar header, which has NULs after the name.
func formatOf(in *bufio.Reader) (magic string) {
	_, _ = in.Peek(len(xzMagic))      // a shorter input has no format
	head, _ := in.Peek(in.Buffered()) // which cannot fail
	for _, magic := range []string{gzipMagic, xzMagic, zipMagic} {
		if bytes.HasPrefix(head, []byte(magic)) {
			return magic
		}
	}
	if bytes.IndexByte(head, 0) >= 0 || bytes.IndexByte(head, '\n') < 0 {
		head, _ = in.Peek(tarMagicAt + len(tarMagic))
	}
	if len(head) > tarMagicAt && bytes.HasPrefix(head[tarMagicAt:], []byte(tarMagic)) && bytes.IndexByte(head[:tarMagicAt], 0) >= 0 {
		return tarMagic
	}
	return ""
}

func decompress(format string, in *bufio.Reader) (io.Reader, error) {
	if format == gzipMagic {
		return gzip.NewReader(in)
	}
	if err := checkDictionary(in); err != nil {
		return nil, err
	}
	return xz.NewReader(in)
}

func (w walk) tar(name string, in io.Reader, depth int) error {
	archive := tar.NewReader(in)
	for {
		header, err := archive.Next()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case !w.budget.takeEntry():
			return nil
		case header.Typeflag == tar.TypeSymlink || header.Typeflag == tar.TypeLink:
			w.Link(path.Join(name, header.Name))
		case header.FileInfo().Mode().IsRegular() && header.Typeflag != tar.TypeXGlobalHeader:
			w.entry(name, header.Name, archive, depth)
		}
	}
}

func (w walk) entry(archive, name string, in io.Reader, depth int) {
	w.unpack(archive+path.Clean("/"+strings.ReplaceAll(name, `\`, "/")), unpackedReader{in, w.budget}, depth+1, true)
}

func (w walk) zip(name string, in io.Reader, depth int) error {
	archive, err := w.openZip(in, depth)
	if err != nil {
		return err
	}
	for _, entry := range archive.File {
		switch {
		case !w.budget.takeEntry():
			return nil
		case entry.Mode()&fs.ModeSymlink != 0:
			w.Link(path.Join(name, entry.Name))
		case entry.Mode().IsRegular():
			content, err := entry.Open()
			if err != nil {
				w.Damaged(path.Join(name, entry.Name), err)
				continue
			}
			w.entry(name, entry.Name, content, depth)
			_ = content.Close() // it was only read
		}
	}
	return nil
}

func (w walk) openZip(in io.Reader, depth int) (*zip.Reader, error) {
	if depth == 0 && w.outermost != nil {
		if info, err := w.outermost.Stat(); err == nil && info.Mode().IsRegular() {
			w.budget.packed = info.Size()
			return zip.NewReader(w.outermost, info.Size())
		}
	}
	whole, err := io.ReadAll(io.LimitReader(in, maxHeldZip+1))
	if err != nil {
		return nil, err
	}
	if len(whole) > maxHeldZip {
		return nil, fmt.Errorf("a zip file in a pipe or an archive may be %d MiB: name it by itself", maxHeldZip>>20)
	}
	return zip.NewReader(bytes.NewReader(whole), int64(len(whole)))
}

// ErrDamaged is in the error of a compressed file that cannot be read any further.
var ErrDamaged = errors.New("it cannot be decompressed")

// decompressed repeats its error, which a look ahead would otherwise use up.
type decompressed struct {
	io.Reader
	err error
}

func (d *decompressed) Read(into []byte) (n int, err error) {
	if d.err != nil {
		return 0, d.err
	}
	if n, d.err = d.Reader.Read(into); d.err != nil && !errors.Is(d.err, io.EOF) && !errors.Is(d.err, ErrLimit) {
		d.err = fmt.Errorf("%w: %w", ErrDamaged, d.err)
	}
	return n, d.err
}
