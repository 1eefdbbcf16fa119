package systemtest

import (
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/twmb/franz-go/pkg/kadm"

	"regstream/internal/kafka/cluster"
	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/kafkatest"
	"regstream/schemas"
)

// acls gives each row of the table in docs/installing.md a user, with that row's ACLs and no others.
type acls struct {
	t     *testing.T
	space *kafkatest.Space
	shell shell
	rows  [][]string // the commands, and then what they read, write and describe
}

func startWithACLs(t *testing.T) acls {
	t.Helper()
	a := acls{t: t}
	_, section, _ := strings.Cut(pageNamed(t, "installing.md").text, "## ACLs")
	users := ""
	for i, row := range matches("(?m)^\\| (`.*)\\|$", section) {
		a.rows = append(a.rows, strings.Split(row, "|"))
		users += fmt.Sprintf(` user_row%d="secret"`, i)
	}
	address := kafkatest.FreeAddress()
	properties := `authorizer.class.name=org.apache.kafka.metadata.authorizer.StandardAuthorizer
super.users=User:ANONYMOUS
` + plainListener(users)
	broker, err := kafkatest.Start(properties, "SASL_PLAINTEXT://"+address)
	fixture.Must(t, err)
	t.Cleanup(broker.Close)
	a.space = kafkatest.On(t, broker)
	a.shell = newShell(t, &a.space.Config).with("REGSTREAM_BROKERS="+address, "REGSTREAM_SASL_MECHANISM=plain",
		"REGSTREAM_SASL_PASSWORD=secret")
	granted := 0
	for i, row := range a.rows {
		for column, operation := range []kadm.ACLOperation{kadm.OpRead, kadm.OpWrite, kadm.OpDescribe} {
			for _, name := range matches(`([\w.-]+)`, row[column+1]) {
				a.grant(fmt.Sprint("User:row", i), operation, name)
				granted++
			}
		}
	}
	group := a.space.Config.Group
	for _, prefix := range []string{group + ".", group + "-assemble."} { // for exactly-once delivery
		acl := kadm.NewACLs().Allow("User:" + a.userOf("run")).Operations(kadm.OpWrite)
		a.create(acl.TransactionalIDs(prefix).ResourcePatternType(kadm.ACLPatternPrefixed))
		granted++
	}
	kafkatest.Eventually(t, "the ACLs to apply", func() bool {
		all := kadm.NewACLs().AnyResource().Allow().AllowHosts().Operations().ResourcePatternType(kadm.ACLPatternAny)
		found, err := a.space.Admin.DescribeACLs(t.Context(), all)
		return err == nil && len(found[0].Described) == granted
	})
	return a
}

func (a acls) grant(user string, operation kadm.ACLOperation, name string) {
	prefix := a.space.Config.Group // the test's topics start with it too
	acl := kadm.NewACLs().Allow(user).Operations(operation).ResourcePatternType(kadm.ACLPatternLiteral)
	if tier, isGroup := strings.CutPrefix(name, "regstream"); isGroup {
		acl.Groups(prefix + tier)
	} else {
		acl.Topics(prefix + "." + name)
	}
	a.create(acl)
}

func (a acls) create(acl *kadm.ACLBuilder) {
	created, err := a.space.Admin.CreateACLs(a.t.Context(), acl)
	fixture.Must(a.t, err)
	fixture.Must(a.t, created[0].Err)
}

// as returns a shell whose user is that of a command's row.
func (a acls) as(command string) shell {
	return a.shell.with("REGSTREAM_SASL_USERNAME=" + a.userOf(command))
}

func (a acls) userOf(command string) string {
	row := slices.IndexFunc(a.rows, func(row []string) bool { return strings.Contains(row[0], "`"+command+"`") })
	if row < 0 {
		a.t.Fatalf("docs/installing.md has no ACLs for %s", command)
	}
	return fmt.Sprint("row", row)
}

func (a acls) createTopics() {
	names := a.space.Config.Topics
	c, err := cluster.New(a.space.Config, a.space.Log)
	fixture.Must(a.t, err)
	defer c.Close()
	fixture.Must(a.t, c.EnsureTopics(a.t.Context(), names.Pages, names.Snippets, names.PageResults, names.DeadLetters,
		names.Changes, names.Clauses, names.Provisions, names.Documents, names.State, names.Schemas,
		cluster.RedrivenTopic(names)))
}

func TestEachCommandWorksWithTheACLsThatTheManualGivesIt(t *testing.T) {
	kafkatest.NeedApache(t)
	t.Parallel()
	a := startWithACLs(t)
	a.createTopics()
	s := a.space
	a.checkEachUser()
	a.as("publish").fed(duty).run(0, "publish", "--id=notice", "-")
	bad := pageRecord(t, "notice", 1, "")
	bad.Value = []byte("garbage")
	s.Produce(bad)

	pages := a.as("run --assemble-enabled=false").start("run", "--assemble-enabled=false")
	documents := a.as("assemble").start("assemble")
	s.AwaitNoLag()
	s.AwaitAssembled()
	pages.stop(t)
	documents.stop(t)
	wantText(t, documents.stderr.String(), "grant DescribeConfigs")

	_, refusal := a.as("assemble").run(1, "assemble", "--delivery=exactly-once")
	wantText(t, refusal, "needs the ACL Write on this transactional id")

	// From here on, every command reads what transactions have written.
	service := a.as("run").start("run", "--delivery=exactly-once")
	amended := strings.Replace(duty, "every", "each", 1)
	a.as("publish --wait").fed(amended).run(0, "publish", "--id=notice", "--wait", "-")
	status, _ := a.as("status").run(0, "status", "notice")
	wantText(t, status, "1 amended")
	wantText(t, tailAll(a.as("tail"), s, s.Config.Topics.Snippets), "suspicious transaction")
	database := "--database=" + filepath.Join(t.TempDir(), "index.db")
	a.as("index").run(0, "index", database, "--idle=100ms")
	found, _ := a.as("index").run(0, "search", database, "suspicious")
	wantText(t, found, "notice")
	a.readConsole()

	list, _ := a.as("redrive").run(0, "redrive")
	wantText(t, list, schemas.ReasonUndecodable)
	_, log := a.as("redrive --republish").run(0, "redrive", "--republish")
	if strings.Contains(log, "WARN") {
		t.Errorf("redrive --republish warned:\n%s", log)
	}
	a.as("withdraw").run(0, "withdraw", "notice")
	s.AwaitNoLag()
	s.AwaitAssembled()
	service.stop(t)
	status, _ = a.as("status").run(0, "status", "notice")
	wantText(t, status, "withdrawn")

	// A denial is not waited out, whether the user may see the topic or not.
	for _, topic := range []string{s.Config.Topics.Pages, s.Config.Topics.Changes} {
		_, refusal = a.as("publish").run(1, "tail", "--topic", topic, "--from-beginning")
		wantText(t, refusal, "Topic Authorization Failed", topic)
	}
}

// checkEachUser holds the needs that `regstream check` knows of to the manual's table.
func (a acls) checkEachUser() {
	check := func(user string, status int, args ...string) string {
		out, _ := a.as(user).run(status, append([]string{"check", "--files-tesseract=off", "--annotate=none"}, args...)...)
		return out
	}
	wantText(a.t, check("run", 0), "nothing that the command needs is denied", "grant DescribeConfigs")
	check("run --assemble-enabled=false", 0, "--assemble-enabled=false")
	check("publish", 0, "--for=publish")
	check("index", 0, "--for=index")

	cfg := a.space.Config
	out := check("assemble", 1, "--topics-changes=elsewhere", "--delivery=exactly-once")
	wantText(a.t, out,
		"--operation Read --topic "+cfg.Topics.Pages+"\n",
		"--operation Write --topic "+cfg.Topics.Snippets+"\n",
		"--operation Write --topic elsewhere\n",
		"--operation Read --group "+cfg.Group+"\n",
		"--operation Write --transactional-id "+cfg.Group+". ",
		"--operation Write --transactional-id "+cfg.Group+"-assemble. ")
	if got := strings.Count(out, "FAILED"); got != 6 {
		a.t.Errorf("check as the document tier's user gave %d failures, want 6:\n%s", got, out)
	}
	// This user may see the topic, and not write to it.
	wantText(a.t, check("console", 1, "--for=publish"), "lacks Write on the topic "+cfg.Topics.Pages)

	topics, err := a.space.Admin.ListTopicsWithInternal(a.t.Context())
	fixture.Must(a.t, err)
	for name, topic := range topics {
		if topic.IsInternal {
			a.t.Errorf("check made the cluster create %s", name)
		}
	}
}

func (a acls) readConsole() {
	address := kafkatest.FreeAddress()
	console := a.as("console").start("console", "--console-listen", address)
	for path, want := range map[string]string{
		"/api/live":               a.space.Config.Group + "-assemble", // the lag of both groups
		"/api/changes?id=notice":  "amended",
		"/api/document?id=notice": "suspicious transaction",
	} {
		kafkatest.Eventually(a.t, "the console's "+path+" to have "+want, func() bool {
			response, err := http.Get("http://" + address + path)
			if err != nil {
				return false
			}
			defer response.Body.Close()
			body, _ := io.ReadAll(response.Body)
			return strings.Contains(string(body), want)
		})
	}
	console.stop(a.t)
}
