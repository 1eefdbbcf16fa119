// Package config holds regstream's settings.
//
// A setting has one key, such as limits.page_bytes. From weakest to strongest, its value comes from [Default], a
// YAML file, the variable REGSTREAM_LIMITS_PAGE_BYTES and the flag --limits-page-bytes. [Load] applies them in that
// order and validates the result.
package config

import "time"

// Config is every setting. Start from [Default]: the zero value is not valid.
type Config struct {
	Brokers         []string      `key:"brokers" help:"Kafka bootstrap servers, as host:port"`
	ConnectTimeout  time.Duration `key:"connect_timeout" help:"how long a command waits for Kafka at start-up, and publish for an acknowledgement"`
	TLS             TLS           `key:"tls"`
	SASL            SASL          `key:"sasl"`
	Registry        Registry      `key:"registry"`
	Topics          Topics        `key:"topics"`
	Compression     string        `key:"compression" help:"how written batches are compressed" oneof:"none gzip snappy lz4 zstd"`
	MaxMessageBytes Bytes         `key:"max_message_bytes" help:"the largest record written, and max.message.bytes of the topics that regstream creates"`

	Group          string        `key:"group" help:"the consumer group; processes in one group share the work"`
	SessionTimeout time.Duration `key:"session_timeout" help:"how long a silent process keeps its partitions"`
	DrainTimeout   time.Duration `key:"drain_timeout" help:"how long pages in flight may take to finish after SIGTERM"`
	HTTP           string        `key:"http" help:"the address for /metrics, /healthz and /readyz, or off"`
	StallTimeout   time.Duration `key:"stall_timeout" help:"how long there may be lag with no progress before /healthz fails"`

	Identifier      string  `key:"identifier" help:"how snippets are found" oneof:"token rules blocks graphseg sentence ensemble"`
	IdentifierModel string  `key:"identifier_model" help:"the bundle for blocks, graphseg or sentence; ensemble takes that of sentence"`
	EnsembleWeight  float64 `key:"ensemble_weight" help:"the token model's share in the ensemble"`

	Model            string  `key:"model" help:"a bundle or a Hugging Face ONNX export (default: the embedded bundle)"`
	Device           string  `key:"device" help:"where the model runs" oneof:"auto cpu cuda"`
	GPU              int     `key:"gpu" help:"which of the visible GPUs to use, from 0; run a process for each"`
	Workers          int     `key:"workers" help:"pages worked on at once in each stage (0: one per core)"`
	Batch            Batch   `key:"batch"`
	Window           int     `key:"window" help:"tokens in a window, special ones included (0: the model's own)"`
	Overlap          int     `key:"overlap" help:"tokens that neighbouring windows share (-1: the model's own)"`
	IgnoreOThreshold int     `key:"ignore_o_threshold" help:"the longest run of outside tokens that a snippet bridges (-1: the model's own)"`
	MinSnippetLength int     `key:"min_snippet_length" help:"the fewest tokens in a snippet (-1: the model's own)"`
	MinConfidence    float64 `key:"min_confidence" help:"leave out snippets whose confidence is below this"`
	ONNXRuntime      string  `key:"onnxruntime" help:"the path of libonnxruntime.so (default: beside the binary)"`

	Annotate []string `key:"annotate" help:"the annotators to run: all, none, or some of sentences, references, headings, actor, time_limits"`
	Taggers  Taggers  `key:"taggers"`
	Risk     Risk     `key:"risk"`

	Assemble Assemble `key:"assemble"`

	Files  Files  `key:"files"`
	Fetch  Fetch  `key:"fetch"`
	Ingest Ingest `key:"ingest"`

	Console Console `key:"console"`

	Limits Limits `key:"limits"`
	Log    Log    `key:"log"`
}

// Topics names the topics, and says how missing ones are made.
type Topics struct {
	Pages       string `key:"pages" help:"the topic of published pages"`
	Snippets    string `key:"snippets" help:"the topic of snippets"`
	PageResults string `key:"page_results" help:"the topic of page results"`
	DeadLetters string `key:"dead_letters" help:"the topic of records that could not be processed"`
	Provisions  string `key:"provisions" help:"the compacted topic of each document's current provisions"`
	Changes     string `key:"changes" help:"the topic of changes between revisions"`
	Documents   string `key:"documents" help:"the compacted topic of each document's latest revision"`
	State       string `key:"state" help:"the compacted topic in which the document tier keeps its state"`
	Schemas     string `key:"schemas" help:"the compacted topic of writer schemas, used when there is no registry"`
	Create      bool   `key:"create" help:"create missing topics"`
	Partitions  int    `key:"partitions" help:"partitions of a created topic"`
	Replication int    `key:"replication" help:"replicas of a created topic (0: the broker's default)"`
}

// TLS secures the connection to Kafka. Naming any file turns it on.
type TLS struct {
	Enabled    bool   `key:"enabled" help:"use TLS for Kafka; any other tls setting also turns it on"`
	CAFile     string `key:"ca_file" help:"PEM certificates to trust (default: the system's)"`
	CertFile   string `key:"cert_file" help:"a PEM client certificate, for mutual TLS"`
	KeyFile    string `key:"key_file" help:"the PEM key of tls.cert_file"`
	ServerName string `key:"server_name" help:"the name to expect in the brokers' certificates (default: their host)"`
}

// SASL authenticates to Kafka.
type SASL struct {
	Mechanism    string `key:"mechanism" help:"how to authenticate to Kafka" oneof:"none plain scram-sha-256 scram-sha-512"`
	Username     string `key:"username" help:"the Kafka user"`
	Password     Secret `key:"password" help:"that user's password"`
	PasswordFile string `key:"password_file" help:"a file that holds sasl.password"`
}

// Registry is a Confluent schema registry. With no URL, events use Avro's single-object framing.
type Registry struct {
	URL          string `key:"url" help:"a Confluent schema registry; events then use its framing"`
	Mode         string `key:"mode" help:"register our schemas at start-up, or only look them up" oneof:"register lookup"`
	Username     string `key:"username" help:"the registry user, for basic authentication"`
	Password     Secret `key:"password" help:"that user's password"`
	PasswordFile string `key:"password_file" help:"a file that holds registry.password"`
	CAFile       string `key:"ca_file" help:"PEM certificates to trust for the registry (default: the system's)"`
}

// Batch says when windows go to the model.
type Batch struct {
	Tokens int           `key:"tokens" help:"the tokens in a full batch, padding included, where a group of them counts as one (0: 512 on a CPU, 8192 on a GPU)"`
	Wait   time.Duration `key:"wait" help:"how long a window waits for its batch to fill (0: no wait on a CPU, 5ms on a GPU)"`
}

// Taggers names the annotators' bundles.
type Taggers struct {
	Spans    string `key:"spans" help:"the bundle for sentences and references (default: the embedded one)"`
	Headings string `key:"headings" help:"the bundle for headings (default: the embedded one)"`
}

// Risk maps provisions to the risks in a register.
type Risk struct {
	Register string  `key:"register" help:"a CSV of your risks, or sample; each snippet and provision then gets its top risks"`
	Examples string  `key:"examples" help:"statements that are already mapped to those risks, as CSV or JSON Lines"`
	Top      int     `key:"top" help:"the most risks that one gets"`
	MinScore float64 `key:"min_score" help:"leave out risks whose score is below this"`
	Encoder  string  `key:"encoder" help:"a bundle, a Hugging Face ONNX export, or OWNER/NAME@COMMIT on the hub (default: the embedded bundle)"`
}

// Assemble is the document tier.
type Assemble struct {
	Enabled bool          `key:"enabled" help:"run also joins pages into documents and reports changes, in a second group whose name ends in -assemble"`
	Quiet   time.Duration `key:"quiet" help:"how long a version may get no page before it is closed as it is"`
}

// Files says how documents are read, and what one may cost.
type Files struct {
	MaxBytes    Bytes         `key:"max_bytes" help:"the largest document, and the most that it may unpack to"`
	MaxPages    int           `key:"max_pages" help:"the most pages in a document"`
	PageTimeout time.Duration `key:"page_timeout" help:"how long one page of a PDF may take to read, and again to OCR"`
	Tesseract   string        `key:"tesseract" help:"the OCR program for scanned pages, or off"`
}

// Fetch says how documents and feeds are downloaded.
type Fetch struct {
	UserAgent string        `key:"user_agent" help:"the User-Agent header; some regulators want a contact address in it"`
	Interval  time.Duration `key:"interval" help:"the least time between two requests to one host"`
	Timeout   time.Duration `key:"timeout" help:"how long one download may take"`
	Allow     []string      `key:"allow" help:"private or loopback hosts, addresses or CIDR ranges that may be fetched"`
}

// Ingest is the HTTP server for publishers.
type Ingest struct {
	Listen    string `key:"listen" help:"the address of the ingest server; off loopback it needs a token"`
	Token     Secret `key:"token" help:"the bearer token that publishers must send"`
	TokenFile string `key:"token_file" help:"a file that holds ingest.token"`
	Requests  int    `key:"requests" help:"uploads handled at once; one more is answered with 429"`
}

// Console is the web page for people.
type Console struct {
	Listen    string   `key:"listen" help:"the address of the console; off loopback it needs a token"`
	Token     Secret   `key:"token" help:"the token with which people sign in to the console"`
	TokenFile string   `key:"token_file" help:"a file that holds console.token"`
	Hosts     []string `key:"hosts" help:"the names by which the console may be addressed, besides localhost and IP addresses"`
}

// Limits bound what one page, and all pages together, may cost.
type Limits struct {
	PageBytes     Bytes         `key:"page_bytes" help:"the longest page text, in UTF-8"`
	InFlightBytes Bytes         `key:"in_flight_bytes" help:"input admitted to the pipeline at once (0: enough to keep the model busy)"`
	StageTimeout  time.Duration `key:"stage_timeout" help:"how long one stage may compute on a page or a batch"`
}

// Log shapes what goes to standard error.
type Log struct {
	Level  string `key:"level" help:"the least severe level logged" oneof:"debug info warn error"`
	Format string `key:"format" help:"auto is JSON for run, assemble, feed, ingest and console when standard error is no terminal, and text otherwise" oneof:"auto text json"`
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
			Provisions:  "regulation.provisions",
			Changes:     "regulation.changes",
			Documents:   "regulation.documents",
			State:       "regulation.assemble-state",
			Schemas:     "regulation.schemas",
			Create:      true,
			Partitions:  6,
		},
		Compression:      "lz4",
		MaxMessageBytes:  4 * MiB,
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
		Assemble:         Assemble{Enabled: true, Quiet: time.Minute},
		Files:            Files{MaxBytes: 200 * MiB, MaxPages: 10000, PageTimeout: time.Minute, Tesseract: "tesseract"},
		Fetch:            Fetch{UserAgent: "regstream", Interval: time.Second, Timeout: 5 * time.Minute},
		Ingest:           Ingest{Listen: "127.0.0.1:8480", Requests: 4},
		Console:          Console{Listen: "127.0.0.1:8470"},
		Limits:           Limits{PageBytes: 256 * KiB, StageTimeout: time.Minute},
		Log:              Log{Level: "info", Format: "auto"},
	}
}
