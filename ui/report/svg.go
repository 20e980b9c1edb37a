package report

import (
	"fmt"
	"html"
	"io"
	"strings"

	"podtimeline/scenarios"
	"podtimeline/ui/draw"
	"podtimeline/watch/timeline"
)

// The picture is the summary's grid of cells, with bars as shapes rather than glyphs.
const (
	svgColumns = 132
	cellWidth  = 8
	cellHeight = 21
	svgMargin  = 24
)

const svgStyle = `text{font:13.3px ui-monospace,Menlo,Consolas,"DejaVu Sans Mono",monospace;white-space:pre}`

var inks = [draw.Roles]string{
	draw.Plain: "#1f2328", draw.Muted: "#6e7781", draw.Strong: "#1f2328", draw.Accent: "#0969da", draw.Picked: "#0969da",
	draw.Good: "#1a7f37", draw.Warn: "#9a6700", draw.Bad: "#cf222e", draw.Alarm: "#cf222e",
	draw.GoodBand: "#1a7f37", draw.WarnBand: "#9a6700", draw.BadBand: "#cf222e", draw.PlainBand: "#57606a",
}

// shapes gives the glyphs that are drawn as rectangles: how opaque, and how tall.
var shapes = map[rune]struct{ opacity, height float64 }{
	draw.Running: {0.9, 15}, draw.Unready: {0.55, 11}, draw.ReadinessUnseen: {0.55, 15}, draw.BackOff: {0.3, 7}, '─': {0.6, 1},
}

// SVG prints the summary as one picture that needs no other file.
func SVG(w io.Writer, t *timeline.Timeline, guides scenarios.Guides) error {
	lines := sheet(t, guides, svgColumns)
	width, height := svgColumns*cellWidth+2*svgMargin, len(lines)*cellHeight+2*svgMargin
	svg := fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" role="img" xml:space="preserve">`+"\n", width, height)
	svg = fmt.Appendf(svg, "<title>podtimeline: %s</title>\n<style>%s</style>\n", html.EscapeString(draw.Place(t, nil, svgColumns).String()), svgStyle)
	svg = append(svg, `<rect width="100%" height="100%" fill="#fff"/>`+"\n"...)
	for row, line := range lines {
		x, y := svgMargin, svgMargin+row*cellHeight
		for _, span := range line {
			svg = appendSpan(svg, span, x, y)
			x += draw.Width(span.Text) * cellWidth
		}
	}
	_, err := w.Write(append(svg, "</svg>\n"...))
	return err
}

func appendSpan(svg []byte, span draw.Span, x, y int) []byte {
	ink := inks[span.Role]
	rect := func(x, cells int, height, opacity float64) {
		svg = fmt.Appendf(svg, `<rect x="%d" y="%g" width="%d" height="%g" fill="%s" opacity="%g"/>`+"\n",
			x, float64(y)+(cellHeight-height)/2, cells*cellWidth, height, ink, opacity)
	}
	if span.Role >= draw.GoodBand {
		rect(x, draw.Width(span.Text), cellHeight-4, 0.13)
	}
	for text := span.Text; text != ""; {
		var piece string
		piece, text = cutPiece(text)
		cells, first := draw.Width(piece), []rune(piece)[0]
		shape, isShape := shapes[first]
		switch {
		case isShape:
			rect(x, cells, shape.height, shape.opacity)
		case first == '┬':
			rect(x, cells, 1, 0.6)
			fallthrough
		case first == draw.Edge:
			svg = fmt.Appendf(svg, `<path d="M%d.5 %dv%d" stroke="%s"/>`+"\n", x, y+2, cellHeight-4, ink)
		case strings.TrimSpace(piece) != "":
			weight := ""
			if span.Role == draw.Strong || span.Role == draw.Alarm {
				weight = ` style="font-weight:bold"`
			}
			svg = fmt.Appendf(svg, `<text x="%d" y="%d" fill="%s"%s>%s</text>`+"\n", x, y+15, ink, weight, html.EscapeString(piece))
		}
		x += cells * cellWidth
	}
	return svg
}

// cutPiece splits off a row of one shape, a single tick, or the text up to the next of either.
func cutPiece(text string) (piece, rest string) {
	drawn := func(r rune) bool { _, ok := shapes[r]; return ok || r == '┬' || r == draw.Edge }
	first := []rune(text)[0]
	end := strings.IndexFunc(text, drawn)
	if _, ok := shapes[first]; ok {
		end = strings.IndexFunc(text, func(r rune) bool { return r != first })
	} else if drawn(first) {
		end = len(string(first))
	}
	if end < 0 {
		return text, ""
	}
	return text[:end], text[end:]
}
