package duty

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"regstream/internal/tagging"
	"regstream/schemas"
)

var numberWords = strings.Fields("zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen")
var tensWords = strings.Fields("twenty thirty forty fifty sixty seventy eighty ninety")

// The patterns read words in lower case, with one space between any two and around punctuation.
var (
	numeral = `(?:` + strings.Join(slices.Concat(tensWords, numberWords, []string{"hundred"}), "|") + `)`
	period  = `(?P<count>[0-9]{1,4}(?:st|nd|rd|th)?|an?|` + numeral + `(?:(?:[ -]| and )?` + numeral + `)*)(?: \( [a-z0-9-]+ \))?[ -]` +
		`(?:(?P<days>business|working|trading|banking|calendar|clear|consecutive|full) )?(?P<unit>minute|hour|day|week|month|year)s?`
	month = `(?P<month>january|february|march|april|may|june|july|august|september|october|november|december)`
	day   = `(?P<day>[0-9]{1,2})(?:st|nd|rd|th)?`
	date  = `(?:(?:the )?` + day + ` (?:of )?` + month + `|` + month + ` ` + day + `)(?: (?:, )?(?P<year>[0-9]{4}))?|(?P<iso>[0-9]{4}-[0-9]{2}-[0-9]{2})`
	by    = `(?:(?:by )?not? later than|on or before|at the latest(?: by| within| on)?|by|before|until)`
	least = `(?:at least|not? less than|not? more than|a minimum of|a maximum of|not exceeding|up to)`

	limitPattern = regexp.MustCompile(`^(?:` + strings.Join([]string{
		`(?:within|` + by + `) (?:(?:the )?(?:next|first) |a (?:maximum |reasonable )?period (?:of )?)?(?:` + least + ` )?(?:the )?` + period,
		`for (?:a (?:minimum |maximum |further )?period (?:of )?)?(?:` + least + ` )?` + period,
		`(?P<ahead>(?:` + least + ` )?` + period + `) (?:['’] )?(?:prior (?:written )?)?(?:notice|before|prior to|in advance|after|following|from|beginning|commencing|starting)`,
		`(?:a|the) period of (?:` + least + ` )?` + period,
		`(?P<often>(?:at least )?(?:(?:once )?(?:in )?(?:every|each) ` + period + `|once (?:in )?(?:every|each|per|an?) (?:calendar |financial )?(?P<each>day|week|month|quarter|year)` +
			`|(?:on an? )?(?P<each>annual|yearly|half-yearly|semi-annual|quarterly|monthly|weekly|daily) basis|(?P<each>annually|semi-annually))|at least (?P<each>quarterly|monthly|weekly|daily|yearly))`,
		by + ` (?:` + date + `)`,
		`(?:within|` + by + `|on) the (?:(?:end|close) of the )?(?:next|following|same) (?:business|working) day`,
		`without (?:any )?(?:undue |unreasonable |unnecessary )?delay|as soon as (?:is )?(?:reasonably )?(?:practicable|possible|feasible|practical)|as soon as|immediately|promptly|forthwith`,
	}, "|") + `) `)

	openers  = setOf("a the within no not by on at before until for once every each in annually semi-annually annual yearly quarterly monthly weekly daily without as immediately promptly forthwith " + strings.Join(slices.Concat(numberWords, tensWords), " "))
	keyWords = setOf(`minute minutes hour hours day days week weeks month months quarter year years basis annually semi-annually quarterly monthly weekly daily yearly delay soon
		immediately promptly forthwith january february march april may june july august september october november december`)
	everyPeriod = map[string]string{
		"day": "P1D", "daily": "P1D", "week": "P1W", "weekly": "P1W", "month": "P1M", "monthly": "P1M", "quarter": "P3M", "quarterly": "P3M",
		"half-yearly": "P6M", "semi-annual": "P6M", "semi-annually": "P6M", "year": "P1Y", "yearly": "P1Y", "annual": "P1Y", "annually": "P1Y",
	}
	isoPeriods = map[string]string{"minute": "PT%dM", "hour": "PT%dH", "day": "P%dD", "week": "P%dW", "month": "P%dM", "year": "P%dY"}
)

// longestLimit is in words.
const longestLimit = 14

// TimeLimits gives a provision's deadlines, periods and frequencies, in order.
func TimeLimits(text []rune) []schemas.TimeLimit {
	var limits []schemas.TimeLimit
	words := prose(wordsOf(text))
	for i := 0; i < len(words); i++ {
		first, _, _ := strings.Cut(words[i].lower, "-")
		ahead := words[i:min(i+longestLimit, len(words))]
		if (!openers[first] && !openers[words[i].lower] && !startsWithDigit(first)) || !slices.ContainsFunc(ahead, isKeyWord) {
			continue
		}
		if (first == "a" || first == "the") && words.at(i+1) != "period" {
			continue
		}
		var line strings.Builder
		for _, w := range ahead {
			line.WriteString(w.lower + " ")
		}
		m := limitPattern.FindStringSubmatch(line.String())
		if m == nil {
			continue
		}
		groups := map[string]string{}
		for k, name := range limitPattern.SubexpNames() {
			groups[name] = cmp.Or(groups[name], m[k])
		}
		end := i + strings.Count(cmp.Or(groups["ahead"], strings.TrimSpace(m[0])), " ") + 1
		if limit, ok := limitOf(groups); ok && words.isLimit(i, end) {
			limit.Span = schemas.Span{Start: words[i].Start, End: words[end-1].End}
			limit.Text = tagging.Words(text, limit.Span)
			limits = append(limits, limit)
		}
		i = end - 1
	}
	return limits
}

func startsWithDigit(text string) bool { return text != "" && text[0] >= '0' && text[0] <= '9' }

func isKeyWord(w word) bool {
	return keyWords[w.lower[strings.LastIndex(w.lower, "-")+1:]] || strings.Count(w.lower, "-") == 2
}

// isLimit is false for a prison term, and for words that only say when something happened.
func (p prose) isLimit(start, end int) bool {
	switch {
	case slices.ContainsFunc(p[max(start-7, 0):start], func(w word) bool { return strings.HasPrefix(w.lower, "imprison") }):
		return false
	case p.at(start) == "immediately":
		return !slices.Contains([]string{"before", "preceding", "prior", "above", "below", "available"}, p.at(end))
	}
	return p.at(start) != "before" || !isParticiple(p.at(start-1)) || slices.ContainsFunc(p[max(start-4, 0):start], func(w word) bool { return w.lower == "be" })
}

func limitOf(groups map[string]string) (limit schemas.TimeLimit, ok bool) {
	limit.Recurring, limit.Duration = groups["often"] != "", everyPeriod[groups["each"]]
	if unit := groups["unit"]; unit != "" {
		limit.Duration = fmt.Sprintf(isoPeriods[unit], countOf(groups["count"]))
		limit.BusinessDays = slices.Contains([]string{"business", "working", "trading", "banking"}, groups["days"])
	}
	layout, written := time.DateOnly, groups["iso"]
	if groups["year"] != "" {
		layout, written = "2 January 2006", groups["day"]+" "+groups["month"]+" "+groups["year"]
	}
	if parsed, err := time.Parse(layout, written); err == nil {
		limit.Date = parsed.Format(time.DateOnly)
	}
	return limit, groups["iso"] == "" || limit.Date != ""
}

var numerals = regexp.MustCompile(`(?:` + strings.Join(tensWords, "|") + `|[a-z]+teen|hundred|` + strings.Join(numberWords, "|") + `)`)

func countOf(text string) (n int) {
	if n, err := strconv.Atoi(strings.TrimRight(text, "stndrh")); err == nil {
		return n
	} else if text == "a" || text == "an" {
		return 1
	}
	for _, word := range numerals.FindAllString(strings.ReplaceAll(text, "hundred", " hundred "), -1) {
		if tens := slices.Index(tensWords, word); tens >= 0 {
			n += 10 * (tens + 2)
		} else if word == "hundred" {
			n = max(n, 1) * 100
		} else {
			n += max(slices.Index(numberWords, word), 0)
		}
	}
	return n
}
