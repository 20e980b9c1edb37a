package diagnose

import (
	"cmp"

	"podtimeline/watch/evidence"
)

var _ = register(rule[volumeFailure]{
	Code:      "mount-failure",
	Rank:      cannotStart + 2,
	Needs:     evidence.Columns | evidence.Events,
	Reasons:   volumeReasons,
	Pod:       checkMountFailure,
	PodEvents: checkMountFailure,
	Words:     wordMountFailure,
})

var mountSigns = []sign{
	// volume/csi/csi_client.go, and the Secrets Store driver's for its provider
	{
		phrases: []string{"registered csi drivers", "provider not found", "error connecting to provider"},
		next:    advice("Check that its CSI driver runs on the node; on a new one it may be starting."),
	},
}

func checkMountFailure(p *pod) *volumeFailure {
	if v := p.volumeFailure(); v != nil && absentIn(v.message) == "" {
		return v
	}
	return nil
}

func wordMountFailure(f volumeFailure) Finding {
	return Finding{
		Summary: f.words(), Message: f.message,
		Next: cmp.Or(firstShown(mountSigns, f.message).next, advice("Check the volume's source and its claim; the kubelet keeps trying.")),
	}
}
