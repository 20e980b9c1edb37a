package codec

import (
	"bytes"
	"regexp"
)

const (
	timeKey = `(?:\w*(?:Time|Timestamp|At)|at|time|timestamp|since|started|foreignFrom)`
	// looseTime is RFC 3339 as spreadsheets, databases and Go's own printing rewrite it. Its first group is opened before it.
	looseTime = `\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d(?:\.\d+)?) ?(?:(Z)|([+-]\d\d):?(\d\d))(?: [A-Z]{3,4})?`
)

var (
	timeInJSON = regexp.MustCompile(`("` + timeKey + `"\s*:\s*"` + looseTime)
	timeInYAML = regexp.MustCompile(`(?m)(^[ -]*` + timeKey + `: *["']?` + looseTime)
)

// MendTimes returns JSON text with a T in each time, and a colon in its zone.
func MendTimes(text []byte) []byte {
	if !hasLooseTime(text) {
		return text
	}
	return mend(text, timeInJSON)
}

// MendTimesInYAML is MendTimes for YAML, which can also be JSON.
func MendTimesInYAML(text []byte) []byte { return mend(MendTimes(text), timeInYAML) }

func mend(text []byte, pattern *regexp.Regexp) []byte {
	return pattern.ReplaceAllFunc(text, func(match []byte) []byte {
		if bytes.HasSuffix(match, []byte("Z")) {
			return pattern.ReplaceAll(match, []byte("${1}T${2}Z"))
		}
		return pattern.ReplaceAll(match, []byte("${1}T${2}${4}:${5}"))
	})
}

// hasLooseTime spares nearly all text the regular expression, which is a hundred times slower.
func hasLooseTime(text []byte) bool {
	const shortest, longest = len("06-01-02T15:04:05Z"), len("06-01-02 15:04:05.999999999 -0700 CEST\"")
	for {
		var found bool
		if _, text, found = bytes.Cut(text, []byte(`"20`)); !found {
			return false
		}
		value, _, _ := bytes.Cut(text[:min(len(text), longest)], []byte(`"`))
		if len(value) < shortest || value[2] != '-' {
			continue
		}
		if isStrict := value[8] == 'T' && (value[len(value)-1] == 'Z' || value[len(value)-3] == ':'); !isStrict {
			return true
		}
	}
}
