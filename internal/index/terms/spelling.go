package terms

import "regexp"

// spellings give one form to the words that British and American laws spell in two ways. It is "authorise", since the
// stemmer would make "authorize" and "authority" one word.
var spellings = []struct {
	pattern *regexp.Regexp
	form    string
}{
	{regexp.MustCompile(`^(.{3,}[iy])z(e[sdr]?|ers|ing|able|ation(?:s|al)?)$`), "${1}s$2"},
	{regexp.MustCompile(`(behavi|col|demean|endeav|fav|harb|hon|lab|neighb)our`), "${1}or"},
	{regexp.MustCompile(`(lic|off|def|pret)enc(e|ing)`), "${1}ens$2"},
	{regexp.MustCompile(`(cent|met|lit|fib)re(s?)$`), "${1}er$2"},
	{regexp.MustCompile(`^programme(s?)$`), "program$1"},
	{regexp.MustCompile(`(judg|acknowledg|lodg)ement`), "${1}ment"},
	{regexp.MustCompile(`^advisor(s?)$`), "adviser$1"},
}

// respelled takes a word in lower case.
func respelled(word string) string {
	for _, s := range spellings {
		word = s.pattern.ReplaceAllString(word, s.form)
	}
	return word
}
