package schemas

// Annotations are what the annotators find in a snippet. Those that are switched off leave their field empty.
type Annotations struct {
	Sentences  []Span      `avro:"sentences"`
	References []Reference `avro:"references"`
	Actor      *Actor      `avro:"actor"`
	TimeLimits []TimeLimit `avro:"time_limits"`
	Amounts    []Amount    `avro:"amounts"`
	Risks      []Risk      `avro:"risks"`
}

// Risk is a row of the user's register, and the probability that a text addresses it.
type Risk struct {
	ID    string  `avro:"id"`
	Score float64 `avro:"score"`
}

// Span is a part of a text, in code points, without its end.
type Span struct {
	Start int `avro:"start"`
	End   int `avro:"end"`
}

// Reference is a mention of a numbered unit, or of another instrument.
type Reference struct {
	Span
	Text       string   `avro:"text"`
	Type       string   `avro:"type"` // "unit" or "act"
	Unit       string   `avro:"unit"`
	Targets    []string `avro:"targets"`
	Within     string   `avro:"within"`
	Instrument string   `avro:"instrument"`
	Identifier string   `avro:"identifier"`
}

// Actor is whoever a provision binds or empowers.
type Actor struct {
	Span
	Text string `avro:"text"`
	Type string `avro:"type"` // "firm", "authority", "individual", or "" for unknown
	// Covers has the kinds of party that the document's definition of the actor names. A snippet has none.
	Covers []string `avro:"covers"`
}

// The values of [Actor.Type].
const (
	ActorFirm       = "firm"
	ActorAuthority  = "authority"
	ActorIndividual = "individual"
)

// TimeLimit says when, for how long or how often something must be done.
type TimeLimit struct {
	Span
	Text         string   `avro:"text"`
	Duration     string   `avro:"duration"`
	Date         string   `avro:"date"`
	BusinessDays bool     `avro:"business_days"`
	Recurring    bool     `avro:"recurring"`
	Relation     string   `avro:"relation"`
	Trigger      *Trigger `avro:"trigger"`
	DayOfYear    string   `avro:"day_of_year"` // such as --03-31
}

// The values of [TimeLimit.Relation].
const (
	RelationWithin   = "within"   // a deadline after the trigger
	RelationBefore   = "before"   // notice ahead of the trigger
	RelationFor      = "for"      // how long
	RelationEvery    = "every"    // how often
	RelationBy       = "by"       // a deadline on the calendar
	RelationFrom     = "from"     // a start on the calendar
	RelationPromptly = "promptly" // with no delay
)

// Trigger is the event that a time limit is counted from.
type Trigger struct {
	Span
	Text string `avro:"text"`
}

// Amount is a sum of money, a percentage or a number of penalty units.
type Amount struct {
	Span
	Text  string  `avro:"text"`
	Value float64 `avro:"value"`
	Unit  string  `avro:"unit"` // an ISO 4217 code, "%", "units", or "" for a currency that is in doubt
}

// Heading is a document's title, a section's number and title, or a page's printed number.
type Heading struct {
	Span
	Type   string `avro:"type"` // "title", "page_number", or "" for a section
	Depth  int    `avro:"depth"`
	Number string `avro:"number"`
	Title  string `avro:"title"`
}
