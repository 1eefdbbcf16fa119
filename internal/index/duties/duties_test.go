package duties_test

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"regstream/internal/index/duties"
	"regstream/internal/page/annotate/duty"
	"regstream/schemas"
)

// spanOf gives the first place of some words in a text.
func spanOf(text, words string) schemas.Span {
	before, _, _ := strings.Cut(text, words)
	start := utf8.RuneCountInString(before)
	return schemas.Span{Start: start, End: start + utf8.RuneCountInString(words)}
}

func provision(kind, text string) *schemas.Provision {
	p := &schemas.Provision{Kind: kind, Text: text, Actor: duty.Actor([]rune(text))}
	for sentence := range strings.SplitAfterSeq(text, ". ") {
		p.Sentences = append(p.Sentences, spanOf(text, sentence))
	}
	return p
}

func TestPartiesBesideTheActor(t *testing.T) {
	const states = "Member States shall "
	for text, want := range map[string][]string{
		states + "require honey dealers to weigh each jar.":                              {"honey dealers"},
		states + "prohibit their banks and insurers from keeping bees.":                  {"banks and insurers"},
		states + ", before each spring, require a dealer to count its hives.":            {"dealer"},
		states + "ensure that banks and honey dealers label the jars.":                   {"banks and honey dealers"},
		states + "ensure that a dealer weighs each jar.":                                 {"dealer"},
		states + "require that, where a customer is stung, the dealer send a doctor.":    {"dealer"},
		states + "ensure that where a dealer loses a hive, it tells the warden.":         {"dealer"},
		states + "ensure that each jar is weighed by the dealer.":                        {"dealer"},
		states + "ensure that dealers are required to label jars.":                       {"dealers"},
		"The Authority may direct a dealer to move a hive.":                              {"dealer"},
		"The Authority shall keep a list of hives. Dealers shall check it every spring.": {"Dealers"},

		states + "ensure that bank accounts are listed.":       nil,
		states + "ensure that customers are warned of stings.": nil,
		states + "ensure that dealers have access to meadows.": nil,
		states + "not require dealers to weigh wax.":           nil,
		states + "publish laws that require dealers to pay.":   nil,
		"A bank shall ensure that its agents keep no bees.":    nil,
	} {
		var got []string
		for _, party := range duties.Parties(provision("obligation", text))[1:] {
			got = append(got, party.Text)
		}
		if !slices.Equal(got, want) {
			t.Errorf("beside its actor, %q binds %q, want %q", text, got, want)
		}
	}
}

func TestIsDeadline(t *testing.T) {
	for _, c := range []struct {
		kind, text string // the time limit is in braces
		want       bool
	}{
		{"obligation", "A keeper shall report a swarm {within two days}.", true},
		{"obligation", "The fee shall be paid {ten days} after the swarm.", true},
		{"obligation", "A keeper shall apply {within ten days} of a swarm.", true},
		{"obligation", "If a permit expires, its holder shall reply {on the tenth day} after that.", true},
		{"permission", "A keeper may appeal {within ten days}.", true},
		{"scope", "This Part applies to wasps. A dealer shall report them {within two days}.", true},
		{"definition", "“Hive” means a box; the dealer shall number it {within two days}.", true},

		{"obligation", "This Code shall enter into force {on the ninth day} after it is printed.", false},
		{"permission", "The Authority may close a hive. The closure ceases to have effect {ten days} later.", false},
		{"obligation", "A jar shall be deemed to have been sold {on the following day}.", false},
		{"scope", "This Code takes effect only if no objection is made {within ten days}.", false},
		{"definition", "“Fresh honey” means honey that is sold {within ten days} of harvest.", false},
	} {
		words := c.text[strings.Index(c.text, "{")+1 : strings.Index(c.text, "}")]
		p := provision(c.kind, strings.NewReplacer("{", "", "}", "").Replace(c.text))
		limit := schemas.TimeLimit{Span: spanOf(p.Text, words), Text: words, Relation: schemas.RelationWithin}
		if got := duties.IsDeadline(p, limit); got != c.want {
			t.Errorf("IsDeadline(%s %q) = %v, want %v", c.kind, c.text, got, c.want)
		}
	}
}
