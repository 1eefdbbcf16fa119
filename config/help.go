package config

// help has a line for each setting, by its key. --help and the manual show it.
var help = map[string]string{
	"brokers":         "Kafka bootstrap servers, as host:port",
	"connect_timeout": "how long a command waits for Kafka at start-up, and publish for an acknowledgement",

	"tls.enabled":     "use TLS for Kafka; any other tls setting also turns it on",
	"tls.ca_file":     "PEM certificates to trust (default: the system's)",
	"tls.cert_file":   "a PEM client certificate, for mutual TLS",
	"tls.key_file":    "the PEM key of tls.cert_file",
	"tls.server_name": "the name to expect in the brokers' certificates (default: their host)",

	"sasl.mechanism":     "how to authenticate to Kafka",
	"sasl.username":      "the Kafka user",
	"sasl.username_file": "a file that holds sasl.username, for a user that changes with its password",
	"sasl.password":      "that user's password",
	"sasl.password_file": "a file that holds sasl.password",
	"sasl.aws_region":    "the AWS region of the cluster, for aws-msk-iam",

	"oauth.token_url":          "the token endpoint of an OIDC issuer, for oauthbearer and registry.oauth",
	"oauth.client_id":          "the client that asks for tokens",
	"oauth.client_secret":      "that client's secret",
	"oauth.client_secret_file": "a file that holds oauth.client_secret",
	"oauth.scope":              "the scopes to ask for",
	"oauth.audience":           "the audience to ask for, if the issuer wants one",
	"oauth.extensions":         "SASL extensions for Kafka, as name=value; Confluent Cloud needs two",
	"oauth.ca_file":            "PEM certificates to trust for the issuer (default: the system's)",

	"registry.url":             "a Confluent schema registry; events then use its framing",
	"registry.mode":            "register our schemas at start-up, or only look them up",
	"registry.username":        "the registry user, for basic authentication",
	"registry.username_file":   "a file that holds registry.username",
	"registry.password":        "that user's password",
	"registry.password_file":   "a file that holds registry.password",
	"registry.token":           "a bearer token for the registry",
	"registry.token_file":      "a file that holds registry.token",
	"registry.oauth":           "get the registry's bearer tokens from oauth.token_url",
	"registry.oauth_scope":     "the scopes of those tokens, with spaces between them (default: oauth.scope)",
	"registry.logical_cluster": "the registry's id in Confluent Cloud, which it wants with a bearer token",
	"registry.identity_pool":   "the identity pool in Confluent Cloud, which it wants with a bearer token",
	"registry.ca_file":         "PEM certificates to trust for the registry (default: the system's)",
	"registry.cert_file":       "a PEM client certificate for the registry",
	"registry.key_file":        "the PEM key of registry.cert_file",

	"topics.pages":        "the topic of published pages",
	"topics.snippets":     "the topic of snippets",
	"topics.page_results": "the topic of page results",
	"topics.dead_letters": "the topic of records that could not be processed",
	"topics.clauses":      "the compacted topic of each document's current clauses",
	"topics.provisions":   "the compacted topic of each document's current provisions",
	"topics.changes":      "the topic of changes between revisions",
	"topics.documents":    "the compacted topic of each document's latest revision",
	"topics.state":        "the compacted topic in which the document tier keeps its state",
	"topics.schemas":      "the compacted topic of writer schemas, used when there is no registry",
	"topics.create":       "create missing topics",
	"topics.partitions":   "partitions of a created topic",
	"topics.replication":  "replicas of a created topic (0: three, or one on each broker if there are fewer)",

	"compression":       "how written batches are compressed",
	"max_message_bytes": "the largest record written, and max.message.bytes of the topics that regstream creates",

	"delivery":            "exactly-once writes in transactions, so a read_committed subscriber sees no duplicate",
	"transaction_timeout": "how long a transaction may stay open before the brokers abort it",

	"group":           "the consumer group; processes in one group share the work",
	"session_timeout": "how long a silent process keeps its partitions",
	"drain_timeout":   "how long pages in flight may take to finish after SIGTERM",
	"http":            "the address for /metrics, /healthz and /readyz, or off",
	"stall_timeout":   "how long there may be lag with no progress before /healthz fails",

	"identifier":       "how snippets are found",
	"identifier_model": "the bundle for blocks, graphseg or sentence; ensemble takes that of sentence",
	"ensemble_weight":  "the token model's share in the ensemble",

	"model":   "a bundle or a Hugging Face ONNX export (default: the embedded bundle)",
	"device":  "where the model runs",
	"gpu":     "which of the visible GPUs to use, from 0; run a process for each",
	"workers": "pages worked on at once in each stage (0: one per core)",

	"batch.tokens": "the tokens in a full batch, padding included, where a group of them counts as one (0: 512 on a " +
		"CPU, 8192 on a GPU)",
	"batch.wait": "how long a window waits for its batch to fill (0: no wait on a CPU, 5ms on a GPU)",

	"window":             "tokens in a window, special ones included (0: the model's own)",
	"overlap":            "tokens that neighbouring windows share (-1: the model's own)",
	"ignore_o_threshold": "the longest run of outside tokens that a snippet bridges (-1: the model's own)",
	"min_snippet_length": "the fewest tokens in a snippet (-1: the model's own)",
	"min_confidence":     "leave out snippets whose confidence is below this",
	"onnxruntime":        "the path of libonnxruntime.so (default: beside the binary)",

	"annotate": "the annotators to run: all, none, or some of sentences, references, headings, actor, " +
		"time_limits, amounts",

	"taggers.spans":    "the bundle for sentences and references (default: the embedded one)",
	"taggers.headings": "the bundle for headings (default: the embedded one)",

	"risk.register":  "a CSV of your risks, or sample; each snippet and provision then gets its top risks",
	"risk.examples":  "statements that are already mapped to those risks, as CSV or JSON Lines",
	"risk.top":       "the most risks that one gets",
	"risk.min_score": "leave out risks whose score is below this",
	"risk.encoder": "a bundle, a Hugging Face ONNX export, or OWNER/NAME@COMMIT on the hub (default: the embedded " +
		"bundle)",

	"assemble.enabled": "run also joins pages into documents and reports changes, in a second group whose name ends " +
		"in -assemble",
	"assemble.quiet":   "how long a version may get no page before it is closed as it is",
	"assemble.timeout": "how long one revision may take to compute before its version is held",

	"files.max_bytes":    "the largest document, and the most that it may unpack to",
	"files.max_pages":    "the most pages in a document",
	"files.page_timeout": "how long one page of a PDF may take to read, and again to OCR",
	"files.tesseract":    "the OCR program for scanned pages, or off",

	"fetch.user_agent": "the User-Agent header; some regulators want a contact address in it",
	"fetch.interval":   "the least time between two requests to one host",
	"fetch.timeout":    "how long one download may take",
	"fetch.allow":      "private or loopback hosts, addresses or CIDR ranges that may be fetched",

	"ingest.listen":     "the address of the ingest server; off loopback it needs a token",
	"ingest.token":      "the bearer token that publishers must send",
	"ingest.token_file": "a file that holds ingest.token",
	"ingest.requests":   "uploads handled at once; one more is answered with 429",

	"database": "the index: a SQLite file's path or a postgres:// URL (default: regstream.db, and for the console a " +
		"temporary file)",

	"index.listen":        "the address of the search API, or off; off loopback it needs a token",
	"index.token":         "the bearer token that clients of the search API must send",
	"index.token_file":    "a file that holds index.token",
	"index.query_timeout": "how long one query of the index may take",

	"console.listen":     "the address of the console; off loopback it needs a token",
	"console.token":      "the token with which people sign in to the console",
	"console.token_file": "a file that holds console.token",
	"console.hosts":      "the names by which the console may be addressed, besides localhost and IP addresses",

	"limits.page_bytes":      "the longest page text, in UTF-8",
	"limits.in_flight_bytes": "input admitted to the pipeline at once (0: enough to keep the model busy)",
	"limits.cache_bytes":     "the memory in which each tier keeps its results for text that may come again (0: none)",
	"limits.stage_timeout":   "how long one stage may compute on a page or a batch",

	"log.level": "the least severe level logged",
	"log.format": "auto is JSON for run, assemble, feed, ingest, index and console when standard error is no " +
		"terminal, and text otherwise",
}
