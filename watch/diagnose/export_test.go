package diagnose

// Rules returns every code in order, with its rank.
func Rules() (codes []Code, ranks []int) {
	for _, r := range rules {
		codes, ranks = append(codes, r.Code), append(ranks, int(r.Rank))
	}
	return codes, ranks
}
