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
var ordinals = strings.Fields("- first second third fourth fifth sixth seventh eighth ninth tenth")
var tensWords = strings.Fields("twenty thirty forty fifty sixty seventy eighty ninety")

// The patterns read words in lower case, with one space between any two and around punctuation.
var (
	numeral = `(?:` + strings.Join(slices.Concat(tensWords, numberWords, []string{"hundred", "thousand"}), "|") + `)`
	period  = `(?P<count>[0-9]{1,4}(?:,[0-9]{3}|\.[0-9]{1,2})?|an?|` + numeral + `(?:(?:[ -]| and )?` + numeral + `)*)(?: \( [a-z0-9-]+ \))?[ -]` +
		`(?:(?P<days>business|working|trading|banking|calendar|clear|consecutive|full) )?(?P<unit>minute|hour|day|week|month|year)(?:s|['’]s)?(?P<more> and (?:[0-9]{1,2}|` + numeral + `) (?:day|month)s?)?`
	month = `(?P<month>jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?(?: \.)??`
	day   = `(?P<day>[0-9]{1,2})(?:st|nd|rd|th)?`
	date  = `(?:(?:the )?` + day + ` (?:of )?` + month + `|` + month + ` ` + day + `)(?: (?:, )?(?P<year>[0-9]{4}))?|` + month + ` [0-9]{4}|(?P<iso>[0-9]{4}-[0-9]{2}-[0-9]{2})`
	by    = `(?:(?:by )?not? later than|on or before|at the latest(?: by| within| on)?|by|before|until)`
	least = `(?:at least|not? less than|not? more than|a minimum of|a maximum of|not exceeding|up to)`

	limitPattern = regexp.MustCompile(`^(?:` + strings.Join([]string{
		`(?:within|(?:by )?not? later than|at the latest(?: within)?) (?:(?:the )?(?:next|first) |a (?:further )?|a (?:maximum |reasonable )?period (?:of )?)?(?:` + least + ` )?(?:the )?` + period,
		// "By the tenth day after" is a period, and "by the tenth day of each month" is not.
		by + ` the (?P<count>[0-9]{1,3}(?:st|nd|rd|th)|` + strings.Join(ordinals[1:], "|") + `) (?:(?P<days>business|working|calendar) )?(?P<unit>day)(?P<of> of)?`,
		`for (?:a (?:minimum |maximum |further )?period (?:of )?)?(?:` + least + ` )?` + period,
		`(?P<ahead>(?:` + least + ` )?` + period + `) (?:['’] )?(?:prior )?(?:written )?(?:notice|before|prior to|in advance|after|following|from|beginning|commencing|starting)`,
		`(?:a|the) period of (?:` + least + ` )?` + period,
		`(?P<often>(?:at least )?(?:(?:once )?(?:in )?(?:every|each) ` + period + `|once (?:in )?(?:every|each|per|an?) (?:calendar |financial )?(?P<each>day|week|month|quarter|year)` +
			`|(?:on an? )?(?P<each>annual|yearly|half-yearly|semi-annual|quarterly|monthly|weekly|daily) basis|(?P<each>annually|semi-annually))|(?:at least )?(?P<adverb>(?P<each>quarterly|monthly|weekly|daily|yearly))|(?:at least )?(?P<each>twice) (?:a|per|each) year)`,
		by + ` (?:` + date + `)`,
		`(?:within|` + by + `|on) the (?:(?:end|close) of the )?(?:next|following|same) (?:business|working) day`,
		`without (?:any )?(?:undue |unreasonable |unnecessary )?delay|as soon as (?:is )?(?:reasonably )?(?:practicable|possible|feasible|practical)|as soon as|immediately|promptly|forthwith`,
	}, "|") + `) `)

	openers  = setOf("twice a the within no not by on at before until for once every each in annually semi-annually annual yearly quarterly monthly weekly daily without as immediately promptly forthwith " + strings.Join(slices.Concat(numberWords, tensWords), " "))
	keyWords = setOf(`minute minutes hour hours day days week weeks month months quarter year years basis annually semi-annually quarterly monthly weekly daily yearly delay soon
		immediately promptly forthwith january february march april may june july august september october november december
		jan feb mar apr jun jul aug sep sept oct nov dec day's day’s week's week’s month's month’s year's year’s`)
	everyPeriod = map[string]string{
		"day": "P1D", "daily": "P1D", "week": "P1W", "weekly": "P1W", "month": "P1M", "monthly": "P1M", "quarter": "P3M", "quarterly": "P3M",
		"twice": "P6M", "half-yearly": "P6M", "semi-annual": "P6M", "semi-annually": "P6M", "year": "P1Y", "yearly": "P1Y", "annual": "P1Y", "annually": "P1Y",
	}
	isoPeriods = map[string]string{"minute": "PT%sM", "hour": "PT%sH", "day": "P%sD", "week": "P%sW", "month": "P%sM", "year": "P%sY"}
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
		end := i + strings.Count(cmp.Or(groups["ahead"], strings.TrimSuffix(strings.TrimSpace(m[0]), groups["of"])), " ") + 1
		if limit, ok := limitOf(groups); ok && words.isLimit(i, end) && (groups["adverb"] == "" || first == "at" || words.endsPhrase(end)) {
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
	case p.at(start) != "within" && slices.ContainsFunc(p[max(start-7, 0):start], isPrison):
		return false
	case p.at(start) == "immediately":
		return !slices.Contains([]string{"before", "preceding", "prior", "above", "below", "available"}, p.at(end)) && (p.at(end) != "following" || !determiners[p.at(start-2)])
	}
	return p.at(start) != "before" || !isParticiple(p.at(start-1)) || slices.ContainsFunc(p[max(start-4, 0):start], func(w word) bool { return w.lower == "be" })
}

func isPrison(w word) bool {
	return strings.Contains(w.lower, "prison") || w.lower == "jail" || w.lower == "gaol"
}

// endsPhrase tells "report monthly to" from "a monthly report".
func (p prose) endsPhrase(next int) bool {
	w := p.at(next)
	return w == "" || !inWord([]rune(w)[0]) || nameEnds[w] || determiners[w]
}

func limitOf(groups map[string]string) (limit schemas.TimeLimit, ok bool) {
	limit.Recurring, limit.Duration = groups["often"] != "", everyPeriod[groups["each"]]
	if unit := groups["unit"]; unit != "" && groups["of"] == "" {
		limit.Duration = fmt.Sprintf(isoPeriods[unit], countOf(groups["count"]))
		if more := strings.Fields(groups["more"]); len(more) == 3 && (unit == "year" || (unit == "month" && more[2][0] == 'd')) {
			limit.Duration += countOf(more[1]) + strings.ToUpper(more[2][:1])
		}
		limit.BusinessDays = slices.Contains([]string{"business", "working", "trading", "banking"}, groups["days"])
	}
	layout, written := time.DateOnly, groups["iso"]
	if groups["year"] != "" {
		layout, written = "2 Jan 2006", groups["day"]+" "+groups["month"]+" "+groups["year"]
	}
	if parsed, err := time.Parse(layout, written); err == nil {
		limit.Date = parsed.Format(time.DateOnly)
	}
	return limit, groups["iso"] == "" || limit.Date != ""
}

var numerals = regexp.MustCompile(`(?:` + strings.Join(tensWords, "|") + `|[a-z]+teen|hundred|thousand|` + strings.Join(numberWords, "|") + `)`)

func countOf(text string) string {
	if startsWithDigit(text) {
		return strings.ReplaceAll(strings.TrimRight(text, "stndrh"), ",", "")
	} else if n := slices.Index(ordinals, text); n > 0 || text == "a" || text == "an" {
		return strconv.Itoa(max(n, 1))
	}
	thousands, n := 0, 0
	for _, word := range numerals.FindAllString(strings.NewReplacer("hundred", " hundred ", "thousand", " thousand ").Replace(text), -1) {
		switch tens := slices.Index(tensWords, word); {
		case tens >= 0:
			n += 10 * (tens + 2)
		case word == "hundred":
			n = max(n, 1) * 100
		case word == "thousand":
			thousands, n = max(n, 1), 0
		default:
			n += max(slices.Index(numberWords, word), 0)
		}
	}
	return strconv.Itoa(1000*thousands + n)
}
