package codec

import (
	"testing"

	"podtimeline/watch/evidence"
)

func TestANoteSaysWhatIsMissingWithOrWithoutItsKey(t *testing.T) {
	for fields, want := range map[string]evidence.Set{
		`"text":"No right to watch events: probe kills and mount failures cannot be told."`:     evidence.Events,
		`"text":"No right to watch events: a node's earlier reboots cannot be told."`:           0,
		`"text":"Cannot watch jobs (timeout): attempts and outcomes cannot be shown."`:          evidence.Workloads,
		`"text":"No right to watch deployments: deployment/web is asked for every 2s instead."`: 0,
		`"text":"Other words.","lacks":"events"`:                                                evidence.Events,
	} {
		o, err := Decode([]byte(`{"at":"2026-03-10T09:00:00Z","type":"NOTE",` + fields + `}`))
		if err != nil || o.Lacks != want {
			t.Errorf("%s: got %b, %v", fields, o.Lacks, err)
		}
	}
}
