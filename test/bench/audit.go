//go:build linux

package main

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"time"
)

var (
	timestamp = regexp.MustCompile(`\d{4}-\d\d-\d\dT\d\d:\d\d`)
	uidStart  = regexp.MustCompile(`"uid":"[0-9a-f]{8}`)
)

// audit times one namespace out of a large audit log, beside jq.
func (b *bench) audit() {
	const tries = 3
	path := filepath.Join(b.dir, "audit.log")
	fmt.Println("| | Time | Peak memory |\n|---|---|---|")
	for _, c := range []struct{ megabytes, namespaces int }{{90, 50}, {1000, 50}, {1000, 10}} {
		size := writeAuditLog(path, c.megabytes*1e6, c.namespaces)
		title := fmt.Sprintf("%d MB, 1 of %d namespaces: ", size/1e6, c.namespaces)
		timeCommand(title+"replay -o json", tries, []string{b.binary, "replay", path, "-n", "shop-0", "-o", "json"})
		timeCommand(title+"jq", 1, []string{"jq", "-c", `select(.objectRef.namespace == "shop-0")`, path})
	}
}

// writeAuditLog repeats a real incident in every namespace, each five minutes with new UIDs.
func writeAuditLog(path string, size, namespaces int) (written int) {
	packed := must(os.ReadFile("testdata/saved/incident/audit.log.gz"))
	incident := must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(packed)))))
	file := must(os.Create(path))
	out := bufio.NewWriter(file)
	for round := 0; written < size; round++ {
		for line := range bytes.Lines(inRound(incident, round)) {
			for n := range namespaces {
				own := bytes.ReplaceAll(line, []byte(`"shop"`), fmt.Appendf(nil, `"shop-%d"`, n))
				written += must(out.Write(own))
			}
		}
	}
	check(out.Flush())
	check(file.Close())
	return written
}

func inRound(incident []byte, round int) []byte {
	const layout = "2006-01-02T15:04"
	shifted := timestamp.ReplaceAllFunc(incident, func(minute []byte) []byte {
		return must(time.Parse(layout, string(minute))).Add(time.Duration(round)*5*time.Minute).AppendFormat(nil, layout)
	})
	return uidStart.ReplaceAll(shifted, fmt.Appendf(nil, `"uid":"%08x`, round))
}
