package codec

import "testing"

func TestAFingerprintDoesNotGiveItsValueAway(t *testing.T) {
	first, key := omit("A", "true"), fingerprintKey
	defer func() { fingerprintKey = key }()
	if first == omit("B", "true") {
		t.Error("two variables show that they are equal")
	}
	if fingerprintKey = func() string { return "another process's" }; first == omit("A", "true") {
		t.Error("another process can test a guess")
	}
}
