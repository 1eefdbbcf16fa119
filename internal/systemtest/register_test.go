package systemtest

import (
	"net/http"
	"strconv"
	"testing"

	"github.com/twmb/franz-go/pkg/kgo"

	"regstream/internal/demo"
	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/kafkatest"
	"regstream/internal/testkit/postgrestest"
	"regstream/schemas"
)

func TestARegisterInPostgreSQLFollowsADocumentUntilItIsWithdrawn(t *testing.T) {
	t.Parallel()
	s := kafkatest.New(t)
	s.Config.Assemble.Enabled = false
	s.Config.Ingest.Listen = kafkatest.FreeAddress()
	sh := newShell(t, &s.Config)
	server := postgrestest.Start(t)
	url, ask := server.URL, server.Ask
	_, log := sh.run(1, "status", "MAV/14")
	wantText(t, log, "no such document")

	sh.start("run")
	sh.start("assemble").awaitLog(t, "state restored")
	python(sh).start("-B", pythonExample("register.py"), s.Address(), fixture.Path("schemas"), url, s.Config.Group)
	await := func(sql, want string) {
		t.Helper()
		kafkatest.Eventually(t, want, func() bool { return ask(sql) == want })
	}
	const citations = "select citation from register " +
		"where whole and (citation like '2.%' or citation like '3.%') order by position"
	sh.fed(demo.Sample).run(0, "publish", "--id=MAV/14", "-")
	await(citations, "2.1 2.2 2.3 2.4 3.1 3.2")
	sh.fed(demo.Amended).run(0, "publish", "--id=MAV/14", "-")
	await(citations, "2.1 2.2 2.3 3.1 3.2 3.3")
	await("select type from changes where revision = 2 order by 1", "added amended amended removed renumbered")
	out, _ := sh.run(0, "status", "MAV/14")
	wantText(t, out, "current", "2, with 11 provisions", "1 added, 2 amended, 1 renumbered, 1 removed",
		"assembled", "trace")

	sh.run(0, "withdraw", "MAV/14")
	await("select state, (select count(*) from register) from documents", "withdrawn|0")
	sh.fed(demo.Sample).run(0, "publish", "--id=MAV/14", "-")
	await(citations, "2.1 2.2 2.3 2.4 3.1 3.2")
	sh.start("ingest").awaitLog(t, "taking uploads")
	status, answer := request(t, http.MethodDelete, "http://"+s.Config.Ingest.Listen+"/v1/documents/MAV/14", "")
	if status != http.StatusAccepted {
		t.Fatalf("DELETE gave %d, want 202: %s", status, answer)
	}
	await("select revision, state, (select count(*) from register) from documents", "5|withdrawn|0")
}

func TestTheRegisterIsRightUnderHeldRepeatedAndLateEventsOfAnyRelease(t *testing.T) {
	t.Parallel()
	r := newReleases(t)
	s, topics := r.space, r.space.Config.Topics
	for _, topic := range []string{topics.Provisions, topics.Changes, topics.Documents} {
		s.CreateTopic(topic, 1)
	}
	server := postgrestest.Start(t)
	url, ask := server.URL, server.Ask
	// The first release's register.py made this table.
	ask("create table documents (id text primary key, revision bigint, state text, title text, provisions int)")
	ask("insert into documents values ('kept', 7, 'current', 'Kept', 0)")
	python(newShell(t, nil)).start("-B", pythonExample("register.py"),
		s.Address(), fixture.Path("schemas"), url, s.Config.Group)

	document := func(step int, value []byte) {
		headers := []kgo.RecordHeader{{Key: "step", Value: []byte(strconv.Itoa(step))}}
		s.Produce(&kgo.Record{Topic: topics.Documents, Key: []byte("d"), Value: value, Headers: headers})
	}
	// check waits until the first query shows that the events are in, and then asks the second once.
	check := func(arrived, sql, want string) {
		t.Helper()
		kafkatest.Eventually(t, arrived, func() bool { return ask("select exists ("+arrived+")") == "t" })
		if got := ask(sql); got != want {
			t.Fatalf("%s gave %q, want %q", sql, got, want)
		}
	}
	const row = "select revision, state, provisions, held from documents where id = 'd'"
	const register = "select id, whole from register where document_id = 'd' order by id"

	document(1, r.current(&schemas.Document{DocumentID: "d", Held: &schemas.Held{Reason: "failed"}}))
	check("select from documents where id = 'd'", row, "0|unknown|0|failed")

	first := &schemas.Provision{DocumentID: "d", ID: "p", Revision: 1, Text: "A bank must."}
	s.Produce(&kgo.Record{Topic: topics.Provisions, Key: []byte("d/p"), Value: r.later(first)})
	check("select from provisions", register, "p|f")

	current := schemas.Document{DocumentID: "d", Revision: 1, State: "current", Provisions: 1}
	document(2, r.later(&current))
	check("select from documents where step = 2", register, "p|t")

	held := current
	held.Held = &schemas.Held{Reason: "unrelated"}
	document(3, r.current(&held))
	document(2, r.current(&current)) // a late copy
	s.Produce(&kgo.Record{Topic: topics.Documents, Key: []byte("notice"), Value: r.earlier("document.1")})
	check("select from documents where id = 'notice'", row, "1|current|1|unrelated")
	check("select from documents where id = 'kept'", register, "p|t")

	document(4, r.current(&current)) // the current text was sent again
	check("select from documents where step = 4", row, "1|current|1|")
}
