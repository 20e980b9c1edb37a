//go:build linux

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
)

// briefRun prints the number of its run and exits. The first restart is immediate,
// so the kubelet removes the first run's log about a second after it reports its end.
const briefRun = `touch /w/n; wc -l </w/n; echo >>/w/n; exit 1`

// logs counts how many runs that last milliseconds keep their own log.
func (b *bench) logs() {
	fmt.Println("| | First runs lost | Second runs lost | Misfiled |\n|---|---|---|---|")
	b.crashInRounds("One pod at a time", b.kubeconfig, 300, 1)
	b.crashInRounds("28 pods at once", b.kubeconfig, 8, 28)
	b.crashInRounds("One at a time, 300 ms away", b.slowKubeconfig(300*time.Millisecond), 60, 1)
}

func (b *bench) crashInRounds(title, kubeconfig string, rounds, pods int) {
	var report bytes.Buffer
	app := fmt.Sprintf("brief-%d-%d", rounds, pods)
	viewer := exec.Command(b.binary, "attach", "-l", "app="+app, "--wait", "-o", "json", "--kubeconfig", kubeconfig, "-n", b.namespace)
	viewer.Stdout, viewer.Stderr = &report, os.Stderr
	check(viewer.Start())
	time.Sleep(5 * time.Second)
	var previous []string
	for round := range rounds {
		var names []string
		for n := range pods {
			pod := newPod(fmt.Sprintf("%s-%d-%d", app, round, n), app, briefRun)
			pod.Spec.Volumes = []corev1.Volume{{Name: "w"}}
			pod.Spec.Containers[0].VolumeMounts = []corev1.VolumeMount{{Name: "w", MountPath: "/w"}}
			b.post(pod)
			names = append(names, pod.Name)
		}
		b.awaitRestart(names)
		b.delete(previous...) // their second logs have had a round's time to be read
		previous = names
	}
	time.Sleep(5 * time.Second)
	check(viewer.Process.Signal(os.Interrupt))
	check(viewer.Wait())
	b.delete(previous...)

	lost, misfiled := judgeLogs(report.Bytes())
	fmt.Printf("| %s | %d of %d | %d of %[3]d | %[5]d |\n", title, lost[0], rounds*pods, lost[1], misfiled)
}

// judgeLogs counts, for the first two runs of each pod, those without a log, and
// those with another run's.
func judgeLogs(report []byte) (lost [2]int, misfiled int) {
	type run struct {
		Number  int
		Log     []string
		LogLost string
	}
	var parsed struct {
		Pods []struct {
			Name       string
			Containers []struct{ Runs []run }
		}
	}
	check(json.Unmarshal(report, &parsed))
	for _, pod := range parsed.Pods {
		runs := pod.Containers[0].Runs
		for number := range lost {
			i := slices.IndexFunc(runs, func(r run) bool { return r.Number == number })
			switch {
			case i < 0:
				lost[number]++
				fmt.Fprintf(os.Stderr, "%s run %d: no status showed it\n", pod.Name, number)
			case len(runs[i].Log) == 0:
				lost[number]++
				fmt.Fprintf(os.Stderr, "%s run %d: %s\n", pod.Name, number, runs[i].LogLost)
			case !slices.Equal(runs[i].Log, []string{strconv.Itoa(number)}):
				misfiled++
			}
		}
	}
	return lost, misfiled
}
