// The race detector empties sync.Pools, which multiplies the allocations that these tests bound.

//go:build !race

package cli

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"strings"
	"testing"
)

const (
	podHead = `{"apiVersion":"v1","kind":"Pod","metadata":{"name":"p","creationTimestamp":"2026-03-10T09:00:00Z"},` +
		`"status":{"phase":"Pending"},`
	yamlPod = "apiVersion: v1\nkind: Pod\nstatus: {phase: Pending}\nmetadata: {name: p, creationTimestamp: '2026-03-10T09:00:00Z'}\nspec:\n"
)

func repeated(entry string, n int) string { return strings.Repeat(entry+",", n) + entry }

func withContainers(containers string) string {
	return podHead + `"spec":{"containers":[` + containers + `]}}`
}

func withCPU(quantity string) string {
	return withContainers(`{"name":"c","resources":{"requests":{"cpu":` + quantity + `}}}`)
}

func recorded(object string) string {
	return `{"at":"2026-03-10T09:00:00Z","type":"ADDED","object":` + object + "}\n"
}

func nestedAliases() string {
	var text strings.Builder
	for level := 1; level < 70; level++ {
		fmt.Fprintf(&text, "  a%d: &a%[1]d [*a%d, *a%[2]d]\n", level, level-1)
	}
	return yamlPod + "  a0: &a0 [x, x]\n" + text.String()
}

func zipped(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	must(io.WriteString(w, text))
	must(0, w.Close())
	return out.String()
}

func TestSmallFilesCannotCostMuch(t *testing.T) {
	const manifestSized = 1_000_000
	longAlias := yamlPod + "  containers:\n  - args: [&a " + strings.Repeat("x", 80_000) + ", " + repeated("*a", 26_000) + "]\n"
	for name, c := range map[string]struct {
		input, says string
		onlyReplay  bool
	}{
		"a long string's aliases": {input: longAlias, says: "aliases expand it"},
		"aliases of aliases":      {input: nestedAliases(), says: "aliases expand it"},
		"empty containers":        {input: withContainers(repeated("{}", manifestSized)), says: "entries"},
		"fewer empty containers":  {input: withContainers(repeated("{}", 50_000)), says: "nearly empty entries"},
		"null containers":         {input: withContainers(repeated("null", 50_000)), says: "nearly empty entries"},
		"named containers":        {input: withContainers(repeated(`{"name":"a"}`, 5000)), says: "5001 containers"},
		"empty containers in YAML": {
			input: yamlPod + "  containers:\n" + strings.Repeat("  - {}\n", 150_000), says: "almost nothing in them",
		},
		"a tiny quantity":          {input: withCPU(`"1e-99999999"`), says: "a quantity"},
		"a huge quantity":          {input: withCPU(`" +1.5E+099999999 "`), says: "a quantity"},
		"a long quantity":          {input: withCPU(`"` + strings.Repeat("7", manifestSized) + `"`), says: "a quantity"},
		"a quantity in YAML":       {input: yamlPod + "  volumes: [{name: v, emptyDir: {sizeLimit: '1e-99999999'}}]\n", says: "a quantity"},
		"a bare quantity":          {withCPU(`1e-99999999`), "a quantity", true},
		"a recorded quantity":      {recorded(withCPU(`"1e-99999999"`)), "on line 1, a quantity", true},
		"a listed quantity":        {`{"kind":"List","items":[` + withCPU(`"1e-99999999"`) + `]}`, "a quantity", true},
		"millions of them, packed": {zipped(withContainers(repeated("{}", 5_000_000))), "more than 250000 entries", true},
		"the same, recorded":       {zipped(recorded(withContainers(repeated("{}", 5_000_000)))), "more than 250000 entries", true},
		"one enormous pod": {
			zipped(withContainers(repeated(`{"env":[`+repeated(`{"name":"a"}`, 9000)+`]}`, 150))), "larger than 16 MiB", true,
		},
		"one enormous string": {zipped(yamlPod + "  nodeName: " + strings.Repeat("x", 60<<20)), "unpacks to over", true},
		"spread over many short lists": {
			zipped(withContainers(repeated(`{"env":[`+repeated("{}", 5000)+`]}`, 900))), "nearly empty entries", true,
		},
	} {
		commands := [][]string{{"replay", "-"}, {"run", "-f", "-"}}
		if c.onlyReplay {
			commands = commands[:1]
		}
		for _, command := range commands {
			code, said, allocated := feed(c.input, command...)
			if code != exitError || !strings.Contains(said, c.says) || !strings.Contains(said, "check where the file came from") ||
				allocated > 256<<20 {
				t.Errorf("%s, %s: exit %d after allocating %d MiB: %.300s", name, command[0], code, allocated>>20, said)
			}
		}
	}
}

func TestWhatOnlyLooksCostlyStillOpens(t *testing.T) {
	for name, input := range map[string]string{
		"a hash like an exponent": withContainers(
			`{"name":"c","env":[{"name":"COMMIT","value":"7e123456"}],"resources":{"limits":{"cpu":"1e3"}}}`,
		),
		"an ordinary alias": yamlPod + "  containers:\n  - {name: a, env: &env [{name: A, value: b}]}\n  - {name: b, env: *env}\n",
		"many variables":    withContainers(`{"name":"c","env":[` + repeated(`{"name":"A"}`, 5000) + `]}`),
	} {
		if code, said, _ := feed(input, "replay", "-"); code != exitDone {
			t.Errorf("%s: %s", name, said)
		}
		if _, said, _ := feed(input, "run", "-f", "-"); !strings.Contains(said, "kubeconfig") {
			t.Errorf("%s: run did not get as far as the cluster: %s", name, said)
		}
	}
}
