//go:build linux

package main

import (
	"net"
	"net/url"
	"path/filepath"
	"time"

	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"
)

// slowKubeconfig returns a kubeconfig that reaches the cluster through a relay
// which adds this much to every round trip.
func (b *bench) slowKubeconfig(roundTrip time.Duration) string {
	config := must(clientcmd.LoadFromFile(b.kubeconfig))
	check(api.FlattenConfig(config))
	cluster := config.Clusters[config.Contexts[config.CurrentContext].Cluster]
	server := must(url.Parse(cluster.Server))
	relay := must(net.Listen("tcp", "127.0.0.1:0"))
	go func() {
		for {
			near := must(relay.Accept())
			far := must(net.Dial("tcp", server.Host))
			go delay(near, far, roundTrip/2)
			go delay(far, near, roundTrip/2)
		}
	}()
	cluster.Server, cluster.TLSServerName = "https://"+relay.Addr().String(), server.Hostname()
	path := filepath.Join(b.dir, "slow-kubeconfig")
	check(clientcmd.WriteToFile(*config, path))
	return path
}

// delay copies from one connection to another, each byte late by the same time.
func delay(from, to net.Conn, by time.Duration) {
	type packet struct {
		data []byte
		due  time.Time
	}
	packets := make(chan packet, 1024)
	go func() {
		for p := range packets {
			time.Sleep(time.Until(p.due))
			_, _ = to.Write(p.data) // the other direction notices a closed connection
		}
		_ = to.Close()
	}()
	defer close(packets)
	for {
		data := make([]byte, 32<<10)
		n, err := from.Read(data)
		if err != nil {
			return
		}
		packets <- packet{data[:n], time.Now().Add(by)}
	}
}
