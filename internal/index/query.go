package index

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// What a query may ask for.
const (
	DefaultLimit = 50
	MostResults  = 1000 // on a page
	mostValues   = 200  // of one filter
	mostBytes    = 2000 // of a value
)

// AnyRisk is the risk that asks for provisions that have any.
const AnyRisk = "any"

// Query asks for provisions or changes. A result fits every field that is set, and one value of each list.
type Query struct {
	Words string // in any order, with phrases in quotes and citations

	Kinds, Themes, Topics, Jurisdictions, Publishers, Actors, Risks []string

	Documents      []string // ids or names
	Citation       string   // of the provision, a unit around it or one of its clauses
	Provision      string   // an id
	DeadlineWithin string   // a period in ISO 8601
	Cites, Amends  string   // ID_OR_NAME[#CITATION]
	Like           string   // DOCUMENT#CITATION, or DOCUMENT#ID

	// AsOf asks for the texts that were valid at a time, or for the changes that had been detected by then.
	AsOf time.Time
	// These are for changes only.
	Since         time.Time
	FirstVersions bool

	Limit  int    // 0 for DefaultLimit
	Cursor string // the Next of the page before
}

// FilterError is a fault in a query.
type FilterError struct {
	Name    string // as ParseQuery takes it
	Problem string
}

func (e *FilterError) Error() string { return e.Name + ": " + e.Problem }

func badFilter(name, format string, args ...any) error {
	return &FilterError{Name: name, Problem: fmt.Sprintf(format, args...)}
}

// Page is what a page of any results has.
type Page struct {
	Next  string   `json:"next,omitempty"` // the cursor of the next page, if there is one
	Notes []string `json:"notes"`          // what the reader should know, such as where the history starts
}

// ParseQuery reads a query from the parameters of a URL. Its error is a *[FilterError].
func ParseQuery(parameters url.Values, now time.Time) (Query, error) {
	var q Query
	for _, name := range slices.Sorted(maps.Keys(parameters)) {
		values := slices.DeleteFunc(slices.Clone(parameters[name]), func(v string) bool { return strings.TrimSpace(v) == "" })
		if err := q.set(name, values, now); err != nil {
			return q, err
		}
	}
	return q, nil
}

func (q *Query) set(name string, values []string, now time.Time) (err error) {
	if slices.ContainsFunc(values, func(value string) bool { return len(value) > mostBytes }) {
		return badFilter(name, "it is over %d bytes long", mostBytes)
	}
	lists := map[string]*[]string{
		"kind": &q.Kinds, "theme": &q.Themes, "topic": &q.Topics, "jurisdiction": &q.Jurisdictions,
		"publisher": &q.Publishers, "document": &q.Documents, "actor": &q.Actors, "risk": &q.Risks,
	}
	if list := lists[name]; list != nil {
		if slices.Contains(takeCommas, name) {
			values = splitAtCommas(values)
		}
		if len(values) > mostValues {
			return badFilter(name, "it has over %d values", mostValues)
		}
		*list = values
		return nil
	}
	texts := map[string]*string{
		"q": &q.Words, "citation": &q.Citation, "provision": &q.Provision, "deadline_within": &q.DeadlineWithin,
		"cites": &q.Cites, "amends": &q.Amends, "like": &q.Like, "cursor": &q.Cursor,
	}
	switch {
	case texts[name] == nil && !slices.Contains([]string{"as_of", "since", "first_versions", "limit"}, name):
		return badFilter(fmt.Sprintf("%.50s", name), "there is no such filter")
	case len(values) > 1:
		return badFilter(name, "it can be given only once")
	case len(values) == 0:
		return nil
	}
	value := strings.TrimSpace(values[0])
	switch name {
	case "as_of":
		q.AsOf, err = parseTime(name, value, now, 24*time.Hour-time.Microsecond)
	case "since":
		q.Since, err = parseTime(name, value, now, 0)
	case "first_versions":
		if q.FirstVersions, err = strconv.ParseBool(value); err != nil {
			return badFilter(name, "%.50q is not true or false", value)
		}
	case "limit":
		if q.Limit, err = strconv.Atoi(value); err != nil || q.Limit < 1 || q.Limit > MostResults {
			return badFilter(name, "%.50q is not a number from 1 to %d", value, MostResults)
		}
	default:
		*texts[name] = value
	}
	return err
}

// takeCommas are the filters whose values are codes, so that several may come in one, as in R1,R2.
var takeCommas = []string{"kind", "theme", "topic", "jurisdiction", "risk"}

func splitAtCommas(values []string) (all []string) {
	for _, value := range values {
		for part := range strings.SplitSeq(value, ",") {
			all = append(all, strings.TrimSpace(part))
		}
	}
	return all
}

// shortPeriod has no m, which one reader means as minutes and another as months.
var shortPeriod = regexp.MustCompile(`^([0-9]{1,5})([SHDW])$`)

// periodHours reads 30d as well as P30D.
func periodHours(text string) (hours float64, ok bool) {
	text = strings.ToUpper(text)
	found := shortPeriod.FindStringSubmatch(text)
	switch {
	case found == nil:
		return hoursOf(text)
	case found[2] == "D" || found[2] == "W":
		return hoursOf("P" + text)
	}
	return hoursOf("PT" + text)
}

// parseTime takes a time, a period before now, or a date, to which it adds timeOfDay.
func parseTime(name, text string, now time.Time, timeOfDay time.Duration) (time.Time, error) {
	const longest = 200 * 365 * hoursInDay
	if t, err := time.Parse(time.DateOnly, text); err == nil {
		return t.Add(timeOfDay), nil
	}
	if t, err := time.Parse(time.RFC3339, text); err == nil {
		return t, nil
	}
	if hours, ok := periodHours(text); ok {
		return now.Add(-time.Duration(min(hours, longest) * float64(time.Hour))), nil
	}
	const forms = "a date such as 2026-03-31, an RFC 3339 time, or a period such as 7d or P3M"
	return time.Time{}, badFilter(name, "%.50q is not %s", text, forms)
}

func (q Query) limit() int { return min(cmp.Or(max(q.Limit, 0), DefaultLimit), MostResults) }

func (q Query) checkForProvisions() error {
	if !q.Since.IsZero() {
		return badFilter("since", "it is for changes")
	}
	if q.FirstVersions {
		return badFilter("first_versions", "it is for changes")
	}
	return nil
}

func (q Query) checkForChanges() error {
	if q.Like != "" {
		return badFilter("like", "it is for provisions, not changes")
	}
	return nil
}

// position is what a cursor holds.
type position struct {
	Query    uint32 `json:"q"`
	Snapshot int64  `json:"r,omitempty"` // the latest revision when the first page was made
	After    int64  `json:"a,omitempty"` // the seq that the page, or its group of ranked results, follows
	Skip     int    `json:"s,omitempty"` // how many of that group have been given
	Since    int64  `json:"t,omitempty"`
}

func (p position) String() string {
	data, _ := json.Marshal(p) // it has only numbers
	return base64.RawURLEncoding.EncodeToString(data)
}

// position reads the cursor, and checks that it is of this query.
func (q Query) position() (position, error) {
	same := q
	same.Cursor = ""
	same.Limit = 0
	same.Since = time.Time{} // these two may count from now
	same.AsOf = time.Time{}
	own := position{Query: crc32.ChecksumIEEE(fmt.Appendf(nil, "%#v", same))}
	if q.Cursor == "" {
		return own, nil
	}
	var given position
	data, err := base64.RawURLEncoding.DecodeString(q.Cursor)
	if err != nil || json.Unmarshal(data, &given) != nil || given.Query != own.Query || given.Skip < 0 {
		return own, badFilter("cursor", "it is not one that this query gave")
	}
	return given, nil
}
