package schemas

// Annotations are what the annotators find in a snippet. Those that are switched off leave their field empty.
type Annotations struct {
	Sentences  []Span      `avro:"sentences"`
	References []Reference `avro:"references"`
	Actor      *Actor      `avro:"actor"`
	TimeLimits []TimeLimit `avro:"time_limits"`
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
}

// TimeLimit says when, for how long or how often something must be done.
type TimeLimit struct {
	Span
	Text         string `avro:"text"`
	Duration     string `avro:"duration"`
	Date         string `avro:"date"`
	BusinessDays bool   `avro:"business_days"`
	Recurring    bool   `avro:"recurring"`
}

// Heading is a document's title, a section's number and title, or a page's printed number.
type Heading struct {
	Span
	Type   string `avro:"type"` // "title", "page_number", or "" for a section
	Depth  int    `avro:"depth"`
	Number string `avro:"number"`
	Title  string `avro:"title"`
}
