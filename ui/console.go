package ui

import (
	"errors"
	"fmt"
	"io"
	"os"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/term"
	"github.com/muesli/termenv"
)

// keyboard is the terminal that keys come from. That is not standard input when a
// file is piped in.
type keyboard struct {
	*os.File
	out          io.Writer
	before       *term.State
	restoreColor func() error
}

func openKeyboard(out io.Writer) (*keyboard, error) {
	if term.IsTerminal(os.Stdin.Fd()) {
		return &keyboard{File: os.Stdin, out: out}, nil
	}
	file, err := os.OpenFile(terminalDevice, os.O_RDWR, 0)
	if err != nil {
		return nil, fmt.Errorf("cannot read keys (%w): use -o text", err)
	}
	return &keyboard{File: file, out: out}, nil
}

func (k *keyboard) close() {
	if k.File != os.Stdin {
		_ = k.Close() // it was only read
	}
}

func (k *keyboard) makeRaw() (err error) {
	if k.restoreColor, err = termenv.EnableVirtualTerminalProcessing(termenv.NewOutput(k.out)); err != nil {
		return err
	}
	k.before, err = term.MakeRaw(k.Fd())
	return err
}

func (k *keyboard) restore() error {
	return errors.Join(term.Restore(k.Fd(), k.before), k.restoreColor())
}

// sizeOf returns nil if the terminal does not say.
func sizeOf(out io.Writer) tea.Msg {
	file, ok := out.(*os.File)
	if !ok {
		return nil
	}
	width, height, err := term.GetSize(file.Fd())
	if err != nil {
		return nil
	}
	return tea.WindowSizeMsg{Width: width, Height: height}
}
