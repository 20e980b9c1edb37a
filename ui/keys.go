package ui

import (
	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"
)

func bind(keys ...string) key.Binding { return key.NewBinding(key.WithKeys(keys...)) }

var (
	keyLeft, keyRight       = bind("left", "h"), bind("right", "l")
	keyUp, keyDown          = bind("up", "k"), bind("down", "j")
	keyPageUp, keyPageDown  = bind("pgup", "ctrl+u"), bind("pgdown", "ctrl+d")
	keyFirst, keyLast       = bind("home", "g"), bind("end", "G")
	keyPanLeft, keyPanRight = bind("shift+left", "H"), bind("shift+right", "L")
	keyZoomIn, keyZoomOut   = bind("+", "="), bind("-")
	keyFit, keyFollow       = bind("0"), bind("f")

	keyOpen, keyBack   = bind("enter"), bind("esc")
	keyLog, keyEvents  = bind("o"), bind("e")
	keyYAML, keyInfo   = bind("y"), bind("i")
	keySearch, keyWrap = bind("/"), bind("w")
	keyNext, keyPrev   = bind("n"), bind("p", "N")

	keyPause              = bind(" ")
	keySlower, keyFaster  = bind("<", ","), bind(">", ".")
	keyRewind, keyForward = bind("["), bind("]")
	keySave, keyRecreate  = bind("s"), bind("r")
	keyDemo, keySwitch    = bind("d"), bind("tab")
	keyHelp, keyQuit      = bind("?"), bind("q", "ctrl+c")
	keySuspend            = bind("ctrl+z")
	keyConfirm            = bind("y")
)

// eachKey splits keys that arrived in one read, as they do when typed fast or held down.
func eachKey(msg tea.KeyMsg, press func(tea.KeyMsg) tea.Cmd) tea.Cmd {
	if msg.Type != tea.KeyRunes || msg.Paste || len(msg.Runes) == 1 {
		return press(msg)
	}
	var cmds []tea.Cmd
	for _, r := range msg.Runes {
		cmds = append(cmds, press(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{r}}))
	}
	return tea.Batch(cmds...)
}

// vertical returns how many rows a key moves in a list that shows page of them.
func vertical(msg tea.KeyMsg, page int) (rows int, ok bool) {
	const all = 1 << 30
	for _, move := range []struct {
		binding key.Binding
		rows    int
	}{{keyUp, -1}, {keyDown, 1}, {keyPageUp, -page}, {keyPageDown, page}, {keyFirst, -all}, {keyLast, all}} {
		if key.Matches(msg, move.binding) {
			return move.rows, true
		}
	}
	return 0, false
}

// wheel returns -1 for up, 1 for down and 0 for any other use of the mouse.
func wheel(msg tea.MouseMsg) int {
	return map[tea.MouseButton]int{
		tea.MouseButtonWheelUp: -1, tea.MouseButtonWheelLeft: -1, tea.MouseButtonWheelDown: 1, tea.MouseButtonWheelRight: 1,
	}[msg.Button]
}
