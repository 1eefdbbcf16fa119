package check

import (
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kmsg"
	"github.com/twmb/franz-go/pkg/sr"
	"github.com/twmb/franz-go/pkg/sr/srfake"

	"regstream/config"
	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/kafkatest"
	"regstream/schemas"
)

func TestMain(m *testing.M) { kafkatest.Main(m) }

func clusterReport(t *testing.T, s *kafkatest.Space, command string) *Report {
	t.Helper()
	report := new(Report)
	Job{Config: s.Config, For: command, Log: s.Log}.checkCluster(t.Context(), report)
	return report
}

// want looks for a finding whose detail and remedy have all the texts between them.
func want(t *testing.T, r *Report, area, status string, texts ...string) {
	t.Helper()
	matches := func(f Finding) bool {
		lacks := func(text string) bool { return !strings.Contains(f.Detail+"\n"+f.Remedy, text) }
		hasRemedy := f.Remedy != "" || status == OK || status == Skipped
		return f.Area == area && f.Status == status && hasRemedy && !slices.ContainsFunc(texts, lacks)
	}
	var table strings.Builder
	fixture.Must(t, r.WriteTable(&table))
	if !slices.ContainsFunc(r.Findings, matches) {
		t.Errorf("want %s %s with %q, in:\n%s", status, area, texts, &table)
	}
	if strings.Contains(table.String(), "horse") {
		t.Errorf("the report has a secret:\n%s", &table)
	}
}

func TestANewClusterPassesAndIsLeftAsItWas(t *testing.T) {
	t.Parallel()
	s := kafkatest.New(t)
	registry := kafkatest.NewRegistry(t)
	s.Config.Registry.URL = registry.Address
	report := clusterReport(t, s, "run")
	fixture.Must(t, report.Err())
	want(t, report, "brokers", OK, s.Address())
	want(t, report, "ACLs", OK)
	want(t, report, "topics", OK, "will be created", s.Config.Topics.Pages, s.Config.Topics.State)
	want(t, report, "registry", OK, "will register 7 of 7")

	topics, err := s.Admin.ListTopics(t.Context())
	fixture.Must(t, err)
	groups, err := s.Admin.ListGroups(t.Context())
	fixture.Must(t, err)
	for _, name := range slices.Concat(topics.Names(), groups.Groups()) {
		if strings.HasPrefix(name, s.Config.Group) {
			t.Errorf("the check made %s", name)
		}
	}
	if registry.SubjectExists(s.Config.Topics.Snippets + "-value") {
		t.Error("the check registered a schema")
	}
}

func TestEachFaultOfATopicHasItsCommand(t *testing.T) {
	t.Parallel()
	s := kafkatest.New(t)
	names := s.Config.Topics
	s.CreateTopic(names.PageResults, 3)
	s.CreateTopic(names.State, 3, "cleanup.policy", "delete")
	s.CreateTopic(names.Clauses, 2, "cleanup.policy", "compact")
	s.CreateTopic(names.Changes, 3, "max.message.bytes", "100000")
	s.CreateTopic(names.Snippets, 3, "min.insync.replicas", "2")
	s.Config.Topics.Create = false
	report := clusterReport(t, s, "run")
	want(t, report, "topics", Failed, names.State+" --add-config cleanup.policy=compact")
	want(t, report, "topics", Failed, "--alter --topic "+names.Clauses+" --partitions 3")
	want(t, report, "topics", Failed, names.Snippets, "min.insync.replicas")
	want(t, report, "topics", Failed, "--create --topic "+names.Documents+" --partitions 3", "cleanup.policy=compact")
	want(t, report, "topics", Warning, names.Changes, "retention.ms=-1")
	want(t, report, "topics", Warning, names.Changes, "max.message.bytes=4194304")
	if report.Err() == nil {
		t.Error("the report has no error")
	}

	s.Config.Topics.Create = true
	s.Config.Topics.Replication = 5
	want(t, clusterReport(t, s, "publish"), "topics", Failed, names.Pages, "would not create it", "topics.replication")
}

func TestADeniedGroupFailsAndDeniedIdempotenceWarns(t *testing.T) {
	kafkatest.SkipOnApache(t)
	t.Parallel()
	s := kafkatest.New(t)
	s.Fault(kfake.Fault{Keys: []kmsg.Key{kmsg.Heartbeat}, TopLevel: true, Err: kerr.GroupAuthorizationFailed, Count: -1})
	s.Fault(kfake.Fault{Keys: []kmsg.Key{kmsg.InitProducerID}, Err: kerr.ClusterAuthorizationFailed, Count: -1})
	report := clusterReport(t, s, "assemble")
	want(t, report, "ACLs", Failed, "--operation Read --group "+s.Config.Group+"-assemble")
	want(t, report, "ACLs", Warning, "duplicate", "--operation IdempotentWrite --cluster")
}

func TestExactlyOnceNeedsEachPartitionsTransactionalID(t *testing.T) {
	kafkatest.SkipOnApache(t)
	t.Parallel()
	s := kafkatest.New(t)
	s.Config.Delivery = config.ExactlyOnce
	s.CreateTopic(s.Config.Topics.Pages, 5)
	fixture.Must(t, clusterReport(t, s, "run").Err())

	last := s.Config.Group + ".4"
	s.Fault(kfake.Fault{TxnID: last, Err: kerr.TransactionalIDAuthorizationFailed, Count: -1})
	want(t, clusterReport(t, s, "run"), "ACLs", Failed, "transactional id "+last, "--resource-pattern-type prefixed")
	s.Config.Delivery = config.AtLeastOnce
	fixture.Must(t, clusterReport(t, s, "run").Err())
}

func TestTheIndexNeedsOnlyToRead(t *testing.T) {
	kafkatest.SkipOnApache(t)
	t.Parallel()
	s := kafkatest.New(t)
	names := s.Config.Topics
	s.CreateTopic(names.Changes, 1)
	s.Config.Topics.Create = false
	s.Fault(kfake.Fault{Keys: []kmsg.Key{kmsg.InitProducerID}, Err: kerr.ClusterAuthorizationFailed, Count: -1})
	report := clusterReport(t, s, "index")
	fixture.Must(t, report.Err())
	want(t, report, "ACLs", OK)
	want(t, report, "topics", OK, names.Changes)
	want(t, report, "topics", Warning, names.Clauses, "start the service")

	s.Config.Registry.URL = kafkatest.NewRegistry(t, srfake.WithAuth("Bearer right-horse")).Address
	for token, status := range map[config.Secret]string{"right-horse": OK, "wrong-horse": Failed} {
		s.Config.Registry.Token = token
		want(t, clusterReport(t, s, "index"), "registry", status)
	}
}

func TestTheDatabaseIsTriedAndNotMade(t *testing.T) {
	t.Parallel()
	missing := filepath.Join(t.TempDir(), "index.db")
	for database, status := range map[string]string{
		missing:                          OK,
		fixture.Write(t, "empty.db", ""): OK,
		fixture.Write(t, "notes.txt", strings.Repeat("no database\n", 100)): Failed,
		"mysql://user:horse@127.0.0.1/index":                                Failed,
	} {
		job := Job{Config: config.Default(), For: "index"}
		job.Config.Database = config.Database(database)
		report := new(Report)
		job.checkDatabase(t.Context(), report.on("database"))
		want(t, report, "database", status)
	}
	if _, err := os.Stat(missing); err == nil {
		t.Errorf("the check made %s", missing)
	}
}

func TestBrokersThatDoNotAnswerAreNamed(t *testing.T) {
	kafkatest.SkipOnApache(t)
	t.Parallel()
	s := kafkatest.New(t)
	gone := kafkatest.FreeAddress()
	s.Config.Brokers = []string{gone}
	s.Config.ConnectTimeout = time.Second
	report := clusterReport(t, s, "publish")
	want(t, report, "brokers", Failed, gone, "check brokers")
	want(t, report, "ACLs", Skipped)

	s.Config.TLS.CAFile = "/no/such"
	want(t, clusterReport(t, s, "publish"), "sign-in", Failed, "tls.ca_file")
}

func TestTheRegistrysRefusalsAreExplained(t *testing.T) {
	kafkatest.SkipOnApache(t)
	t.Parallel()
	s := kafkatest.New(t)
	registry := kafkatest.NewRegistry(t, srfake.WithAuth("Bearer right-horse"))
	s.Config.Registry.URL = registry.Address
	s.Config.Registry.Token = "wrong-horse"
	want(t, clusterReport(t, s, "publish"), "registry", Failed, "check registry.token")

	s.Config.Registry.Token = "right-horse"
	s.Config.Registry.Mode = "lookup"
	subject := s.Config.Topics.Pages + "-value"
	want(t, clusterReport(t, s, "publish"), "registry", Failed, subject, "register that schema")
	_, _, err := registry.RegisterSchema(subject, sr.Schema{Schema: new(schemas.Page).Schema().Text()})
	fixture.Must(t, err)
	want(t, clusterReport(t, s, "publish"), "registry", OK, "has every schema")

	strict := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasPrefix(r.URL.Path, "/compatibility/") {
			w.WriteHeader(http.StatusNotFound)
		}
		_, _ = w.Write([]byte(`{"error_code": 40403, "is_compatible": false, "messages": ["another name"]}`))
	}))
	defer strict.Close()
	s.Config.Registry.URL = strict.URL
	s.Config.Registry.Mode = "register"
	want(t, clusterReport(t, s, "publish"), "registry", Failed, subject, "another name")
}

func TestAdviceSuitsTheManagedService(t *testing.T) {
	t.Parallel()
	k := kafkaCheck{config: config.Default(), report: new(Report)} // with no client, so it connects to nothing
	k.config.Brokers = []string{"name.servicebus.example:9093"}
	k.checkCompression(k.report.on("brokers"))
	want(t, k.report, "brokers", Warning, "lz4", "gzip or none")

	k.config.SASL.Mechanism = "aws-msk-iam"
	k.deny("topic", "state", "--topic state", read, write)
	want(t, k.report, "ACLs", Failed, "Read and Write",
		"allow kafka-cluster:DescribeTopic, kafka-cluster:ReadData, kafka-cluster:WriteData")
}

func TestTheCollectorGetsASpan(t *testing.T) {
	kafkatest.SkipOnApache(t)
	collector := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if key := r.Header.Get("Authorization"); key != "Bearer right-horse" {
			http.Error(w, "not "+key, http.StatusUnauthorized)
		}
	}))
	defer collector.Close()
	t.Setenv("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT", collector.URL)
	job := Job{Config: config.Default()}
	job.Config.ConnectTimeout = time.Minute
	for key, status := range map[string]string{"right-horse": OK, "wrong-horse": Failed} {
		t.Setenv("OTEL_EXPORTER_OTLP_HEADERS", "Authorization=Bearer%20"+key)
		report := new(Report)
		job.checkCollector(t.Context(), report.on("OTLP"))
		want(t, report, "OTLP", status)
	}
}

func TestTesseractIsRun(t *testing.T) {
	kafkatest.SkipOnApache(t)
	t.Parallel()
	for _, c := range []struct{ program, command, status string }{
		{"tesseract", "publish", OK},
		{"off", "publish", Skipped},
		{"false", "publish", Failed},
		{"/no/such", "publish", Failed},
		{"/no/such", "run", Warning},
	} {
		if _, err := exec.LookPath(c.program); err != nil && c.status == OK {
			c.status = Warning
		}
		job := Job{Config: config.Default(), For: c.command}
		job.Config.Files.Tesseract = c.program
		report := new(Report)
		job.checkTesseract(t.Context(), report.on("Tesseract"))
		want(t, report, "Tesseract", c.status)
	}
}
