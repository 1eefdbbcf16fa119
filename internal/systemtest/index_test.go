package systemtest

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"regstream/internal/demo"
	"regstream/internal/index"
	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/kafkatest"
	"regstream/internal/testkit/laws"
	"regstream/internal/testkit/postgrestest"
	"regstream/schemas"
)

const (
	ledgersDirective = `Directive (EU) 2031/77

Article 12

1. "Regulated Entities" (REs) means banks, insurers and payment institutions.

Article 13

1. REs shall keep records of each transaction for five years.

2. REs shall notify the supervisor of any transaction that seems suspicious within 30 days of becoming aware of it.

3. Member States shall publish the fees of their harbours every spring.
`
	amendingDirective = `Directive (EU) 2033/5

Article 1

Directive (EU) 2031/77 is amended as follows:

(1) in Article 13, paragraph 1 is replaced by the following:

‘1. REs shall keep records of each transaction for ten years.’

Article 2

Auditors shall check compliance with Article 13 of Directive (EU) 2031/77.
`
)

func TestTheSixQuestionsAreOneCommandEach(t *testing.T) {
	kafkatest.SkipOnApache(t)
	t.Parallel()
	s := kafkatest.New(t)
	folder := t.TempDir()
	sh := newShell(t, &s.Config).with("REGSTREAM_DATABASE=" + filepath.Join(folder, "index.db"))
	_, log := sh.run(1, "search")
	wantText(t, log, "`regstream index` makes it")

	service := sh.start("run", "--risk-register=sample")
	publish := func(text, id, jurisdiction, date string, more ...string) {
		args := []string{"publish", "-", "--id", id, "--jurisdiction", jurisdiction, "--published-at", date}
		sh.fed(text).run(0, append(args, more...)...)
	}
	publish(amendingDirective, "amending", "EU", "2022-02-02", "--title=Directive (EU) 2033/5")
	publish(ledgersDirective, "ledgers", "EU", "2021-01-01", "--title=Directive (EU) 2031/77")
	publish(demo.Sample, "MAV/14", "XV", "2023-01-01")
	publish(demo.Amended, "MAV/14", "XV", "2024-01-01")
	s.AwaitNoLag()
	s.AwaitAssembled()
	service.stop(t)
	sh.run(0, "index", "--idle=1ms")

	for _, c := range []struct {
		args, wants []string
		without     string
	}{
		{[]string{"keeping", "records", "--actor=bank"}, []string{"ledgers", "Article 13(1)", "covers banks"}, "MAV/14"},
		{[]string{"--deadline-within=P30D"}, []string{"Article 13(2)", "from: becoming aware", "MAV/14"}, "five years"},
		{[]string{"--cites=32031L0077#Article 13"}, []string{"Auditors shall", "is amended"}, "harbours"},
		{[]string{"--document=2031/77", "Article 13(1)"}, []string{"amended by amending", "2022-02-02", "ten"}, "harbours"},
		{[]string{"--changes", "--since=7d", "--risk=any"}, []string{"MAV/14", "amended", "{+"}, "ledgers"},
		{[]string{"--like=MAV/14#3.1", "--limit=1"}, []string{"Article 13(2)"}, "MAV/14"},
		{[]string{"--like=ledgers", "--document=MAV/14", "harbours"}, []string{"Article 13(3)", "none"}, "MAV/14"},
		{[]string{"--document=MAV/14", "--citation=3.1", "--as-of=2023-06-01"}, []string{"three business"}, "3.2"},
	} {
		out, _ := sh.run(0, append([]string{"search"}, c.args...)...)
		wantText(t, out, c.wants...)
		if strings.Contains(out, c.without) {
			t.Errorf("search %q gave %q:\n%s", c.args, c.without, out)
		}
	}

	out, log := sh.run(0, "search", "--json", "--limit=1", "--as-of=2023-06-01", "--jurisdiction=XV,XW")
	var first schemas.Provision
	fixture.Must(t, json.Unmarshal([]byte(out), &first))
	wantText(t, first.DocumentID+log, "MAV/14", "history starts on 2021-01-01", "These are the first 1.")
	file := filepath.Join(folder, "found.csv")
	sh.run(0, "search", "harbours", "--output", file)
	_, log = sh.run(2, "search", "--like=nowhere#1", "--output", file)
	wantText(t, log, "--like: no document")
	wantText(t, string(fixture.Read(t, file)), "ledgers,Article 13(3)")
}

func TestKillingTheIndexChangesNothing(t *testing.T) {
	kafkatest.SkipOnApache(t)
	t.Parallel()
	for driver, newDatabase := range map[string]func(*testing.T) string{
		"sqlite": func(t *testing.T) string {
			t.Helper()
			return filepath.Join(t.TempDir(), "index.db")
		},
		"pgx": func(t *testing.T) string {
			t.Helper()
			return postgrestest.Start(t).URL
		},
	} {
		t.Run(driver, func(t *testing.T) {
			t.Parallel()
			killAndResume(t, driver, newDatabase(t))
		})
	}
}

// killAndResume gives the index a revision of each document, and kills it once it has begun on them, a few times over.
func killAndResume(t *testing.T, driver, database string) {
	t.Helper()
	const documents, provisions, revisions = 8, 10, 4
	s := kafkatest.New(t)
	laws.CreateTopics(s)
	sh := newShell(t, &s.Config).with("REGSTREAM_DATABASE=" + database)
	x, err := index.Open(t.Context(), database)
	fixture.Must(t, err)
	defer x.Close()
	db, err := sql.Open(driver, database)
	fixture.Must(t, err)
	defer db.Close()
	count := func(rows string) (n int) {
		err := db.QueryRowContext(t.Context(), "select count(*) from "+rows).Scan(&n)
		fixture.Must(t, err)
		return n
	}

	all := map[int]*laws.Law{}
	for revision := range revisions {
		var rules []*schemas.Provision
		for i := range provisions {
			rules = append(rules, laws.Rule(fmt.Sprint(i), fmt.Sprintf("Rule %d in wording w%d.", i, revision)))
		}
		for i := range documents {
			if all[i] == nil {
				all[i] = laws.New(strings.Repeat("d", i+1), "Act", "XA")
			}
			s.Produce(laws.Records(t, s.Config.Topics, all[i].Revise(fmt.Sprintf("202%d-01-01", revision), rules...))...)
		}
		// It dies in turn while it stores events, and while it makes revisions of them.
		watched := []string{"pending", "revisions"}[revision%2]
		before := count(watched)
		p := sh.start("index", "--listen=off")
		for p.alive() && count(watched) == before && count("revisions") < (revision+1)*documents {
			time.Sleep(time.Millisecond)
		}
		p.signal(syscall.SIGKILL)
		p.await(t, -1)
		partial := count(`revisions r where provisions <> (select count(*) from provision_history where revision_seq = r.seq)
			or changes <> (select count(*) from changes where document_id = r.document_id and revision = r.revision)`)
		if partial > 0 {
			t.Fatalf("after kill %d, %d revisions are not whole", revision+1, partial)
		}
	}
	sh.run(0, "index", "--idle=1ms")
	for rows, want := range map[string]int{
		"provision_history": documents * provisions * revisions, "changes": documents * provisions * revisions,
		"clauses": documents * provisions, "revisions where restored": 0, "pending": 0,
	} {
		if got := count(rows); got != want {
			t.Errorf("there are %d %s, want %d", got, rows, want)
		}
	}
	found, err := x.Search(t.Context(), index.Query{Words: fmt.Sprint("w", revisions-1), Limit: index.MostResults})
	if err != nil || len(found.Hits) != documents*provisions {
		t.Errorf("a search for the last wording gave %d provisions, %v, want %d", len(found.Hits), err, documents*provisions)
	}
}
