// Package config holds regstream's settings.
//
// A setting has one key, such as limits.page_bytes. From weakest to strongest, its value comes from [Default], a
// YAML file, the variable REGSTREAM_LIMITS_PAGE_BYTES and the flag --limits-page-bytes. [Load] applies them in that
// order and validates the result.
package config

import "time"

// Config is every setting. Start from [Default]: the zero value is not valid. [Config.Settings] says what each
// field means, from the table in help.go.
type Config struct {
	Brokers         []string      `key:"brokers"`
	ConnectTimeout  time.Duration `key:"connect_timeout"`
	TLS             TLS           `key:"tls"`
	SASL            SASL          `key:"sasl"`
	OAuth           OAuth         `key:"oauth"`
	Registry        Registry      `key:"registry"`
	Topics          Topics        `key:"topics"`
	Compression     string        `key:"compression" oneof:"none gzip snappy lz4 zstd"`
	MaxMessageBytes Bytes         `key:"max_message_bytes"`

	Delivery           string        `key:"delivery" oneof:"at-least-once exactly-once"`
	TransactionTimeout time.Duration `key:"transaction_timeout"`

	Group          string        `key:"group"`
	SessionTimeout time.Duration `key:"session_timeout"`
	DrainTimeout   time.Duration `key:"drain_timeout"`
	HTTP           string        `key:"http"`
	StallTimeout   time.Duration `key:"stall_timeout"`

	Identifier      string  `key:"identifier" oneof:"token rules blocks graphseg sentence ensemble"`
	IdentifierModel string  `key:"identifier_model"`
	EnsembleWeight  float64 `key:"ensemble_weight"`

	Model            string  `key:"model"`
	Device           string  `key:"device" oneof:"auto cpu cuda"`
	GPU              int     `key:"gpu"`
	Workers          int     `key:"workers"`
	Batch            Batch   `key:"batch"`
	Window           int     `key:"window"`
	Overlap          int     `key:"overlap"`
	IgnoreOThreshold int     `key:"ignore_o_threshold"`
	MinSnippetLength int     `key:"min_snippet_length"`
	MinConfidence    float64 `key:"min_confidence"`
	ONNXRuntime      string  `key:"onnxruntime"`

	Annotate []string `key:"annotate"`
	Taggers  Taggers  `key:"taggers"`
	Risk     Risk     `key:"risk"`

	Assemble Assemble `key:"assemble"`

	Files  Files  `key:"files"`
	Fetch  Fetch  `key:"fetch"`
	Ingest Ingest `key:"ingest"`

	Database Database `key:"database"`
	Index    Index    `key:"index"`
	Console  Console  `key:"console"`

	Limits Limits `key:"limits"`
	Log    Log    `key:"log"`
}

// The values of Config.Delivery.
const (
	AtLeastOnce = "at-least-once"
	ExactlyOnce = "exactly-once"
)

// Topics names the topics, and says how missing ones are made.
type Topics struct {
	Pages       string `key:"pages"`
	Snippets    string `key:"snippets"`
	PageResults string `key:"page_results"`
	DeadLetters string `key:"dead_letters"`
	Clauses     string `key:"clauses"`
	Provisions  string `key:"provisions"`
	Changes     string `key:"changes"`
	Documents   string `key:"documents"`
	State       string `key:"state"`
	Schemas     string `key:"schemas"`
	Create      bool   `key:"create"`
	Partitions  int    `key:"partitions"`
	Replication int    `key:"replication"`
}

// Batch says when windows go to the model.
type Batch struct {
	Tokens int           `key:"tokens"`
	Wait   time.Duration `key:"wait"`
}

// Taggers names the annotators' bundles.
type Taggers struct {
	Spans    string `key:"spans"`
	Headings string `key:"headings"`
}

// Risk maps provisions to the risks in a register.
type Risk struct {
	Register string  `key:"register"`
	Examples string  `key:"examples"`
	Top      int     `key:"top"`
	MinScore float64 `key:"min_score"`
	Encoder  string  `key:"encoder"`
}

// Assemble is the document tier.
type Assemble struct {
	Enabled bool          `key:"enabled"`
	Quiet   time.Duration `key:"quiet"`
	Timeout time.Duration `key:"timeout"`
}

// Files says how documents are read, and what one may cost.
type Files struct {
	MaxBytes    Bytes         `key:"max_bytes"`
	MaxPages    int           `key:"max_pages"`
	PageTimeout time.Duration `key:"page_timeout"`
	Tesseract   string        `key:"tesseract"`
}

// Fetch says how documents and feeds are downloaded.
type Fetch struct {
	UserAgent string        `key:"user_agent"`
	Interval  time.Duration `key:"interval"`
	Timeout   time.Duration `key:"timeout"`
	Allow     []string      `key:"allow"`
}

// Ingest is the HTTP server for publishers.
type Ingest struct {
	Listen    string `key:"listen"`
	Token     Secret `key:"token"`
	TokenFile string `key:"token_file"`
	Requests  int    `key:"requests"`
}

// Index is the HTTP server for searches.
type Index struct {
	Listen       string        `key:"listen"`
	Token        Secret        `key:"token"`
	TokenFile    string        `key:"token_file"`
	QueryTimeout time.Duration `key:"query_timeout"`
}

// Console is the web page for people.
type Console struct {
	Listen    string   `key:"listen"`
	Token     Secret   `key:"token"`
	TokenFile string   `key:"token_file"`
	Hosts     []string `key:"hosts"`
}

// Limits bound what one page, and all pages together, may cost.
type Limits struct {
	PageBytes     Bytes         `key:"page_bytes"`
	InFlightBytes Bytes         `key:"in_flight_bytes"`
	CacheBytes    Bytes         `key:"cache_bytes"`
	StageTimeout  time.Duration `key:"stage_timeout"`
}

// Log shapes what goes to standard error.
type Log struct {
	Level  string `key:"level" oneof:"debug info warn error"`
	Format string `key:"format" oneof:"auto text json"`
}

// Default returns the settings for a broker on this machine and the embedded model.
func Default() Config {
	return Config{
		Brokers:        []string{"127.0.0.1:9092"},
		ConnectTimeout: 15 * time.Second,
		SASL:           SASL{Mechanism: "none"},
		Registry:       Registry{Mode: "register"},
		Topics: Topics{
			Pages:       "regulation.pages",
			Snippets:    "regulation.snippets",
			PageResults: "regulation.page-results",
			DeadLetters: "regulation.dead-letters",
			Clauses:     "regulation.clauses",
			Provisions:  "regulation.provisions",
			Changes:     "regulation.changes",
			Documents:   "regulation.documents",
			State:       "regulation.assemble-state",
			Schemas:     "regulation.schemas",
			Create:      true,
			Partitions:  6,
		},
		Compression:     "lz4",
		MaxMessageBytes: 4 * MiB,

		Delivery:           AtLeastOnce,
		TransactionTimeout: time.Minute,

		Group:            "regstream",
		SessionTimeout:   15 * time.Second,
		DrainTimeout:     20 * time.Second,
		HTTP:             "127.0.0.1:9464",
		StallTimeout:     2 * time.Minute,
		Identifier:       "token",
		EnsembleWeight:   0.7,
		Device:           "auto",
		Overlap:          -1,
		IgnoreOThreshold: -1,
		MinSnippetLength: -1,
		Annotate:         []string{"all"},
		Risk:             Risk{Top: 3, MinScore: 0.15},
		Assemble:         Assemble{Enabled: true, Quiet: time.Minute, Timeout: 10 * time.Minute},
		Files:            Files{MaxBytes: 200 * MiB, MaxPages: 10000, PageTimeout: time.Minute, Tesseract: "tesseract"},
		Fetch:            Fetch{UserAgent: "regstream", Interval: time.Second, Timeout: 5 * time.Minute},
		Ingest:           Ingest{Listen: "127.0.0.1:8480", Requests: 4},
		Index:            Index{Listen: "127.0.0.1:8490", QueryTimeout: 30 * time.Second},
		Console:          Console{Listen: "127.0.0.1:8470"},
		Limits:           Limits{PageBytes: 256 * KiB, CacheBytes: 4 * MiB, StageTimeout: time.Minute},
		Log:              Log{Level: "info", Format: "auto"},
	}
}
