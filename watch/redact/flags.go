package redact

import (
	"regexp"
	"strings"
)

// shortFlag is how one program takes a password under a flag whose name does not say so.
type shortFlag struct {
	programs *regexp.Regexp
	flag     string
	// joined means that the value follows with no space, and afterUser that it is "user:password".
	joined, afterUser bool
}

func commandOf(programs string) *regexp.Regexp {
	return regexp.MustCompile(`\b(` + programs + `)[ \x00][^\n;|]*$`)
}

var shortFlags = []shortFlag{
	{programs: commandOf(`mysql|mysqladmin|mysqldump|mariadb|mariadb-admin`), flag: "-p", joined: true},
	{programs: commandOf(`mongo|mongosh|mongodump|sshpass|login`), flag: "-p"},
	{programs: commandOf(`redis-cli|valkey-cli`), flag: "-a"},
	{programs: commandOf(`sqlcmd`), flag: "-P"},
	{programs: commandOf(`curl`), flag: "-u", afterUser: true},
	{programs: commandOf(`curl|etcdctl`), flag: "--user", afterUser: true},
}

// flagValue reads what follows a word that begins with "-".
func flagValue(flag word) (_ span, found bool) {
	if s, found := shortFlagValue(flag); found {
		return s, true
	}
	c, text := certaintyOf(flag.String()), flag.text
	if c == notSecret || flag.to == len(text) {
		return span{}, false
	}
	beginsAnArgument := endsWith(flag.before(), string(argumentEnd))
	if next := text[flag.to]; beginsAnArgument && (next == '=' || next == argumentEnd) {
		s := argumentAt(text, flag.to+1)
		isAnotherFlag := next == argumentEnd && strings.HasPrefix(s.in(text), "-")
		return s, isCredential(c, s.in(text)) && !isAnotherFlag
	}
	from, isApart := nextArgument(text, flag.to)
	if !isApart {
		return keyValue(flag)
	}
	s, quoted := valueAt(text, from)
	s.isPassword = c == password
	value := s.in(text)
	isUsage := prose[strings.ToLower(value)] || variableName.MatchString(value) || all(value, isUpper) || strings.HasPrefix(value, "[")
	return s, isCredential(c, value) && !strings.HasPrefix(value, "-") && (quoted || !isUsage)
}

func argumentAt(text string, from int) span {
	return span{from: from, to: skip(text, from, func(c byte) bool { return c != argumentEnd }), isPassword: true}
}

var listSeparator = regexp.MustCompile(`^\\?["'], ?`)

// nextArgument returns where the value after a flag begins, in a command line or a list in JSON.
func nextArgument(text string, i int) (from int, isApart bool) {
	rest := text[i:]
	if strings.HasPrefix(rest, " ") || strings.HasPrefix(rest, string(argumentEnd)) {
		return i + 1, !strings.HasPrefix(rest, " =")
	}
	separator := listSeparator.FindString(rest)
	return i + len(separator), separator != ""
}

func shortFlagValue(flag word) (_ span, found bool) {
	const longestCommand = 200
	text := flag.text
	for _, f := range shortFlags {
		isIt := flag.String() == f.flag || f.joined && strings.HasPrefix(flag.String(), f.flag)
		if !isIt || !f.programs.MatchString(text[max(flag.from-longestCommand, 0):flag.from]) {
			continue
		}
		from := flag.from + len(f.flag)
		if !f.joined {
			from = min(from+1, len(text))
		}
		s, _ := valueAt(text, from)
		if f.afterUser {
			_, secret, _ := strings.Cut(s.in(text), ":")
			s.from = s.to - len(secret)
		}
		s.isPassword = true
		return s, isCredential(password, s.in(text))
	}
	return span{}, false
}
