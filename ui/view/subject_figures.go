package view

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"podtimeline/watch/evidence"
	"podtimeline/watch/timeline"
)

// Counts returns the READY and RESTARTS columns.
func (s Subject) Counts() (ready, restarts string) {
	if s.Pod.Lacks(evidence.Counts) {
		return "?", "?"
	}
	return s.Pod.Columns.Ready(), strconv.Itoa(s.Pod.Columns.Restarts)
}

// UnseenStatus stands for the time in gaps among the shares.
const UnseenStatus = "unseen"

// Shares counts the gaps too, or the few seconds around a long one would pass for the whole.
func (s Subject) Shares() []timeline.Share {
	shares, unseen := s.Timeline.Shares(s.Pod), s.Timeline.TimeInGaps(s.Pod)
	if unseen == 0 {
		return shares
	}
	shares = append(shares, timeline.Share{Status: UnseenStatus, Time: unseen})
	var total time.Duration
	for _, share := range shares {
		total += share.Time
	}
	for i := range shares {
		shares[i].Fraction = float64(shares[i].Time) / float64(total)
	}
	slices.SortStableFunc(shares, func(a, b timeline.Share) int { return cmp.Compare(b.Time, a.Time) })
	return shares
}
