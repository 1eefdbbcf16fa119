package console

import (
	"cmp"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"regstream/config"
	"regstream/consumer"
	"regstream/internal/fixture"
	"regstream/internal/kafkatest"
	"regstream/internal/publish"
	"regstream/schemas"
)

func TestOnlyItsOwnPagesAndKnownNamesAreAnswered(t *testing.T) {
	if _, err := Listen(config.Console{Listen: "0.0.0.0:0"}); !errors.Is(err, ErrNeedsToken) {
		t.Errorf("with no token off loopback: %v", err)
	}
	open := serve(t)
	locked := serve(t, func(c *config.Config) { c.Console.Token, c.Console.Hosts = "sesame", []string{"Console.example"} })
	const bearer = "Authorization|Bearer sesame|"
	for _, c := range []struct {
		site             *site
		request, headers string
		status           int
	}{
		{open, "GET /api/live", "", 200},
		{open, "GET /api/live", "Host|localhost:1", 200},
		{open, "GET /api/live", "Host|rebound.example", 403},
		{open, "GET /", "Host|rebound.example", 403},
		{open, "GET /api/live", "Sec-Fetch-Site|cross-site", 403},
		{open, "GET /api/live", "Sec-Fetch-Site|same-site|Sec-Fetch-Dest|document", 403},
		{open, "POST /api/trials", "Origin|http://other.example", 403},
		{open, "GET /api/live", "Referer|http://other.example/", 403},
		{open, "GET /", "Referer|http://other.example/", 200},
		{open, "POST /api/trials", "Origin|null", 403},
		{open, "GET /", "Sec-Fetch-Site|cross-site|Sec-Fetch-Dest|iframe", 403},
		{open, "GET /", "Sec-Fetch-Site|cross-site|Sec-Fetch-Dest|document", 200},
		{open, "GET /api/trials/none/pages/1", "", 404},
		{locked, "GET /", "", 401},
		{locked, "GET /api/live", "", 401},
		{locked, "GET /api/document.csv?id=a", "Authorization|Bearer sesam", 401},
		{locked, "POST /api/trials", "Cookie|" + cookieName + "=sesame", 401},
		{locked, "GET /healthz", "", 200},
		{locked, "GET /api/live", bearer + "Host|console.example:8470", 200},
		{locked, "GET /api/live", bearer + "Host|rebound.example", 403},
		{locked, "GET /api/live", bearer + "Origin|http://other.example", 403},
	} {
		method, path, _ := strings.Cut(c.request, " ")
		if status, body := c.site.ask(method, path, "", strings.FieldsFunc(c.headers, func(r rune) bool { return r == '|' })...); status != c.status {
			t.Errorf("%s with %s gave %d %.100s, want %d", c.request, c.headers, status, body, c.status)
		}
	}
}

func TestAnyTwoRevisionsAreComparedAndTheCSVIsFiltered(t *testing.T) {
	s := serve(t)
	s.runService()
	const added = "\n2.2 A bank must train its staff every year.\n"
	second := strings.NewReplacer("five years", "ten years", "must not open", "must not keep").Replace(rules) + added
	for i, text := range []string{rules, second, strings.Replace(rules, "five years", "seven years", 1)} {
		s.publish("a/b", text, schemas.Metadata{})
		s.awaitRevision(int64(i + 1))
	}
	for query, want := range map[string]string{
		"":              "amended 1.2, amended 2.1, removed 2.2",
		"&to=2":         "added 2.2, amended 1.2, amended 2.1",
		"&from=1&to=3":  "amended 2.1",
		"&from=0&to=99": "added 1.1, added 1.2, added 2.1",
	} {
		var got []string
		h := get[history](s, "/api/changes?id=a/b"+query)
		for _, c := range h.Changes {
			got = append(got, c.Type+" "+cmp.Or(c.After, c.Before).Citation)
		}
		if slices.Sort(got); strings.Join(got, ", ") != want || h.Expired {
			t.Errorf("%s: got %v, want %s", query, got, want)
		}
	}
	if diff := fmt.Sprint(get[history](s, "/api/changes?id=a/b&from=1").Changes[0].Diff); !strings.Contains(diff, "{delete five } {insert seven }") {
		t.Errorf("the edits are %s", diff)
	}
	if v := get[view](s, "/api/document?id=a/b"); len(v.Pages) != 1 || !strings.Contains(v.Pages[0].Text, "seven") || len(v.Provisions) != 3 {
		t.Errorf("the latest revision is %+v", v)
	}
	for query, want := range map[string]int{"": 3, "&kind=prohibition": 1, "&q=SEVEN++years": 1, "&confidence=1": 0, "&topic=none": 0} {
		_, body := s.ask(http.MethodGet, "/api/document.csv?id=a/b"+query, "")
		if rows, err := csv.NewReader(strings.NewReader(body)).ReadAll(); err != nil || len(rows) != 1+want {
			t.Errorf("%s: %v: %s", query, err, body)
		}
	}

	s.send(publish.Withdrawal("a/b"))
	s.Produce(&kgo.Record{Topic: s.Config.Topics.Changes, Value: []byte("no event")})
	s.awaitRevision(4)
	if v := get[view](s, "/api/document?id=a/b"); v.Document.State != schemas.StateWithdrawn || len(v.Provisions)+len(v.Pages) > 0 {
		t.Errorf("a withdrawn document is %+v", v)
	}
	kafkatest.Eventually(t, "the bad record's notice", func() bool { return get[live](s, "/api/live").Unreadable.Count == 1 })
}

func TestADocumentThatTheIndexHasDroppedStillOpensWhole(t *testing.T) {
	s := serve(t)
	s.runService()
	s.publish("a", rules, schemas.Metadata{})
	s.awaitRevision(1)
	forgetful, err := openTopics(s.Config, s.Log)
	fixture.Must(t, err)
	for _, topic := range forgetful.names() {
		for partition := range s.Config.Topics.Partitions {
			forgetful.index.read[place{topic, partition}] = 1000
		}
	}
	if v, err := forgetful.view(t.Context(), "a", true); err != nil || len(v.Pages) != 1 || len(v.Provisions) != 3 {
		t.Errorf("got %+v, %v", v, err)
	}
}

func TestItServesWhileKafkaIsAwayAndKeepsFewFiles(t *testing.T) {
	gone, err := kafkatest.Start("")
	fixture.Must(t, err)
	gone.Close()
	s := serve(t, func(c *config.Config) { c.Brokers, c.Files.MaxBytes = []string{gone.Address()}, config.KiB })
	kafkatest.Eventually(t, "the problem", func() bool { return strings.Contains(get[live](s, "/api/live").Problem, gone.Address()) })
	if status, body := s.ask(http.MethodPost, "/api/trials?name=long.txt", strings.Repeat(rules, 9)); status != 413 || !strings.Contains(body, "long.txt is over") {
		t.Errorf("a long file gave %d %s", status, body)
	}
	var statuses []int
	var tried [trialsKept + 1]view
	for i := range tried {
		_, body := s.ask(http.MethodPost, "/api/trials?name=a.txt", rules)
		fixture.Must(t, json.Unmarshal([]byte(body), &tried[i]))
	}
	for _, v := range tried {
		status, _ := s.ask(http.MethodGet, "/api/trials/"+v.Trial+"/provisions.csv", "")
		statuses = append(statuses, status)
	}
	if !slices.Equal(statuses, []int{404, 200, 200, 200}) {
		t.Errorf("the downloads gave %v", statuses)
	}
}

func TestTheIndexIsBoundedAndCoversEveryRecordOfWhatItLists(t *testing.T) {
	rng, x, start := rand.New(rand.NewPCG(1, 0)), newIndex(20, time.Minute), time.Unix(1e9, 0)
	var busy []int64
	var now time.Time
	for offset := range int64(5000) {
		now = start.Add(time.Duration(offset) * 100 * time.Millisecond)
		page := schemas.Page{DocumentID: fmt.Sprint(offset), ObservedAt: now.Add(-time.Second), Metadata: schemas.Metadata{Title: strings.Repeat("x", 5000)}}
		if offset%10 == 0 || rng.IntN(3) == 0 {
			page.DocumentID, busy = "busy", append(busy, offset)
		}
		x.add(consumer.Record{Topic: "results", Offset: offset, Time: now}, &schemas.PageResult{Page: page}, nil)
		x.add(consumer.Record{Topic: "letters", Offset: offset, Time: now}, &schemas.DeadLetter{Message: page.Title}, nil)
	}
	where := x.where("busy", place{"results", 0}, 5000)
	for _, offset := range busy {
		if !slices.ContainsFunc(where, func(run [2]int64) bool { return run[0] <= offset && offset < run[1] }) {
			t.Fatalf("%v lacks %d", where, offset)
		}
	}
	l := x.live("", "", now)
	if !l.Dropped || len(where) > mostRuns+1 || l.Matching > 20 || len(l.Letters) != mostLetters || len(x.pace.times) != mostTimes ||
		len(l.Documents[0].Title) != textRunes || len(l.Letters[0].Message) != textRunes {
		t.Errorf("it holds %d runs, %d documents, %d letters and %d times", len(where), l.Matching, len(l.Letters), len(x.pace.times))
	}
	if l.Rates[0] != 10 || l.Rates[slots-2] != 10 || !slices.Equal(l.Latency, []int64{1000, 1000}) {
		t.Errorf("10 pages a second, each after a second, gave %v and %v", l.Rates, l.Latency)
	}
	if l := x.live("", "", now.Add(time.Hour)); slices.Max(l.Rates) != 0 || l.Latency != nil {
		t.Errorf("an hour later: %v and %v", l.Rates, l.Latency)
	}
}
