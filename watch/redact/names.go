package redact

import (
	"slices"
	"strings"
)

// certainty is how surely a name says that its value is a credential.
type certainty int

const (
	notSecret certainty = iota
	// perhapsSecret takes a value that looks random: STRIPE_KEY, but not SORT_KEY=name.
	perhapsSecret
	secret
	// password is a secret that a person may have chosen, so it can be a plain word or a number.
	password
)

type wordSet map[string]bool

func setOf(words string) wordSet {
	set := wordSet{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

var (
	// These may end a longer word, as in PGPASSWORD.
	passwordEndings = strings.Fields("password passwd passphrase passcode pwd requirepass masterauth dbpass storepass keypass sshpass")
	secretEndings   = strings.Fields("secret token credential credentials authorization cookie apikey accesskey secretkey privatekey authkey")

	// secretKeys and publicKeys come before "key".
	secretKeys = setOf("api access secret private account signing encryption license master app auth subscription admin")
	publicKeys = setOf("cache idempotency partition primary foreign routing sort object row topology label annotation host lock s3")
	// namedSecrets come before "secret" where the value is the name of a Secret.
	namedSecrets = setOf("tls pull existing cert certificate")

	// aboutASecret end the names of values that only locate or describe one: TOKEN_FILE.
	aboutASecret = setOf(`file path dir directory name namespace ref id url uri endpoint host port addr address server user username
		type mode method provider backend source store engine manager issuer audience scope header prefix format algorithm policy role
		ttl timeout expiry expiration expires lifetime interval seconds length size count limit version enabled required stdin env arn`)
	// switches begin the names of flags that take no value: --no-password.
	switches = setOf("no use enable disable skip ask allow")
	digests  = setOf("checksum digest hash sha sha256 fingerprint public")
)

// certaintyOf judges a key, a flag or a variable by its name.
func certaintyOf(name string) certainty {
	if !hasAStem(name) {
		return notSecret
	}
	words := wordsOf(name)
	last := len(words) - 1
	if aboutASecret[words[last]] || switches[words[0]] || slices.ContainsFunc(words, func(word string) bool { return digests[word] }) {
		return notSecret
	}
	if c := certaintyAt(words, last); c != notSecret {
		return c
	}
	for i := range last {
		switch c := certaintyAt(words, i); {
		case c == password && name == strings.ToUpper(name): // DB_PASSWORD_PROD
			return password
		case c >= secret:
			return perhapsSecret
		}
	}
	return notSecret
}

func certaintyAt(words []string, i int) certainty {
	word, before := words[i], ""
	if i > 0 {
		before = words[i-1]
	}
	endsIt := func(ending string) bool { return strings.HasSuffix(word, ending) }
	switch {
	case slices.ContainsFunc(passwordEndings, endsIt), (word == "pass" || word == "pw") && before != "":
		return password
	case (word == "secret" || word == "secrets") && namedSecrets[before]:
		return notSecret
	case slices.ContainsFunc(secretEndings, endsIt), word == "pass", word == "key" && secretKeys[before]:
		return secret
	case word == "key" && before != "" && !publicKeys[before], word == "auth", word == "signature",
		word == "keys" && secretKeys[before], word == "tokens", word == "passwords", word == "secrets":
		return perhapsSecret
	}
	return notSecret
}

// hasAStem spares nearly every name the cost of being taken apart.
func hasAStem(name string) bool {
	const lowerCase = 0x20
	for i := 0; i+3 <= len(name); i++ {
		switch string([]byte{name[i] | lowerCase, name[i+1] | lowerCase, name[i+2] | lowerCase}) {
		case "pas", "pwd", "ecr", "tok", "key", "uth", "red", "ook", "sig":
			return true
		}
	}
	return strings.EqualFold(name[max(len(name)-len("pw"), 0):], "pw")
}

// wordsOf returns "db", "password" for DB_PASSWORD_2, --db-password and dbPassword.
func wordsOf(name string) []string {
	var spaced strings.Builder
	for i := range len(name) {
		c := name[i]
		beginsAWord := i > 0 && isUpper(c) && (isLower(name[i-1]) || i+1 < len(name) && isLower(name[i+1]))
		if beginsAWord || !isAlphanumeric(c) {
			spaced.WriteByte(' ')
		}
		if isAlphanumeric(c) {
			spaced.WriteByte(c)
		}
	}
	text := strings.TrimRight(strings.ToLower(spaced.String()), " 0123456789")
	return strings.Split(strings.Join(strings.Fields(text), " "), " ")
}
