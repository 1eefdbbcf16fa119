package console

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/twmb/franz-go/pkg/kgo"

	"regstream/config"
	"regstream/internal/app/publish"
	"regstream/internal/httpserve"
	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/kafkatest"
	"regstream/schemas"
)

func TestOnlyItsOwnPagesAndKnownNamesAreAnswered(t *testing.T) {
	if _, err := Listen(config.Console{Listen: "0.0.0.0:0"}); !errors.Is(err, httpserve.ErrNeedsToken) {
		t.Errorf("with no token off loopback: %v", err)
	}
	open := serve(t)
	locked := serveOn(t, kafkatest.New(t), func(c *config.Config) {
		c.Console.Token = "sesame"
		c.Console.Hosts = []string{"Console.example"}
	})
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
		{locked, "GET /api/search?q=bank", "", 401},
		{locked, "GET /api/letters", "", 401},
		{open, "DELETE /api/session", "Origin|http://other.example", 403},
		{open, "GET /api/search?as_of=soon", "", 400},
		{open, "GET /api/live?after=-1", "", 400},
		{open, "GET /api/live?q=%00%ff%25_%5C'", "", 200},
		{locked, "GET /healthz", "", 200},
		{locked, "GET /api/live", bearer + "Host|console.example:8470", 200},
		{locked, "GET /api/live", bearer + "Host|rebound.example", 403},
		{locked, "GET /api/live", bearer + "Origin|http://other.example", 403},
	} {
		method, path, _ := strings.Cut(c.request, " ")
		status, body := c.site.ask(method, path, "",
			strings.FieldsFunc(c.headers, func(r rune) bool { return r == '|' })...)
		if status != c.status {
			t.Errorf("%s with %s gave %d %.100s, want %d", c.request, c.headers, status, body, c.status)
		}
	}
}

func TestARotatedTokenReplacesTheOldOneAndItsCookie(t *testing.T) {
	file := fixture.Write(t, "token", "old\n")
	s := serve(t, func(c *config.Config) {
		c.Console.Token = "old"
		c.Console.TokenFile = file
	})
	for _, text := range []string{"new\n", ""} { // an empty file must not open the console
		fixture.Must(t, os.WriteFile(file, []byte(text), 0o600))
		for token, want := range map[string]int{"": 401, "old": 401, "new": 200} {
			byBearer, _ := s.ask("GET", "/api/live", "", "Authorization", "Bearer "+token)
			byCookie, _ := s.ask("GET", "/api/live", "", "Cookie", cookieName+"="+pass(token))
			if byBearer != want || byCookie != want {
				t.Errorf("the token %q gave %d, and its cookie %d, want %d", token, byBearer, byCookie, want)
			}
		}
	}
}

// compared names each change between two revisions of the document a/b, in alphabetical order.
func (s *site) compared(query string) string {
	s.t.Helper()
	var names []string
	c := get[comparison](s, "/api/changes?id=a/b"+query)
	for _, change := range c.Changes {
		names = append(names, change.Type+" "+cmp.Or(change.After, change.Before).Citation)
	}
	slices.Sort(names)
	return strings.Join(names, ", ") + c.Warning
}

func TestAnyTwoRevisionsAreComparedByTheirTexts(t *testing.T) {
	s := serve(t, func(c *config.Config) { c.Database = config.Database(filepath.Join(t.TempDir(), "index.db")) })
	s.runService()
	const added = "\n2.2 A bank must train its staff every year.\n"
	second := strings.NewReplacer("five years", "ten years", "1.2 A bank must not open an anonymous account.", "").
		Replace(rules) + added
	for i, text := range []string{rules, second, rules, strings.Replace(rules, "five years", "seven years", 1)} {
		s.publish("a/b", text, schemas.Metadata{})
		s.awaitRevision("a/b", int64(i+1))
	}
	s.send(publish.Withdrawal("a/b"))
	s.awaitRevision("a/b", 5)
	s.stop() // the database has the history
	s.start()
	for query, want := range map[string]string{
		"&to=2":        "added 2.2, amended 2.1, removed 1.2",
		"&from=1&to=3": "",
		"&from=1&to=4": "amended 2.1",
		"&from=2&to=4": "added 1.2, amended 2.1, removed 2.2",
		"&from=0&to=3": "added 1.1, added 1.2, added 2.1",
		"&from=2":      "removed 1.1, removed 2.1, removed 2.2",
	} {
		if got := s.compared(query); got != want {
			t.Errorf("%s gave %q, want %q", query, got, want)
		}
	}
	diff := fmt.Sprint(get[comparison](s, "/api/changes?id=a/b&from=1&to=4").Changes[0].Diff)
	if !strings.Contains(diff, "{delete five } {insert seven }") {
		t.Errorf("the edits from 1 to 4 are %s, want five replaced by seven", diff)
	}
	pages := get[[]schemas.PageResult](s, "/api/pages?id=a/b&revision=2")
	if len(pages) != 1 || !strings.Contains(pages[0].Text, "ten years") {
		t.Errorf("the pages of revision 2 are %+v, want the one with ten years", pages)
	}
	if v := get[view](s, "/api/document?id=a/b"); v.Document.State != schemas.StateWithdrawn || v.Provisions != nil {
		t.Errorf("a withdrawn document is %+v, want no provisions", v)
	}
	for path, want := range map[string]int{"revision=9": http.StatusNotFound, "revision=2": http.StatusConflict} {
		if status, body := s.ask(http.MethodPost, "/api/document.csv?id=a/b&"+path, `["none"]`); status != want {
			t.Errorf("the CSV of an unknown provision with %s gave %d %s, want %d", path, status, body, want)
		}
	}

	s.Produce(&kgo.Record{Topic: s.Config.Topics.Changes, Value: []byte("no event")})
	s.awaitLive("the bad record's notice", func(l live) bool { return l.Unreadable.Count == 1 })
}

func TestEveryDocumentIsListedOnceAndThePaceIsCounted(t *testing.T) {
	const documents = listed + 5
	s := serve(t, func(c *config.Config) { c.Assemble.Enabled = false })
	s.runService()
	var pages []*schemas.Page
	for i := range documents {
		metadata := schemas.Metadata{Title: fmt.Sprintf("Überwachung 100%% no_%d", i)}
		pages = append(pages, &schemas.Page{DocumentID: fmt.Sprint(i), PageNumber: 1, Text: "A rule.", Metadata: metadata})
	}
	s.send(pages...)
	s.awaitLive("all the documents", func(l live) bool { return l.Total == documents })

	first := get[live](s, "/api/live")
	second := get[live](s, fmt.Sprint("/api/live?after=", first.Next))
	ids := map[string]bool{}
	for _, d := range slices.Concat(first.Documents, second.Documents) {
		ids[d.ID] = d.State == stateArriving
	}
	if len(ids) != documents || len(second.Documents) != 5 || second.Next != 0 || !ids["0"] {
		t.Errorf("the two pages list %v, want each of %d documents as arriving", ids, documents)
	}
	for search, want := range map[string]int{"überw+NO_54": 1, "100%25": documents, "%25+o%25_": 0, "n__5": 0} {
		if got := get[live](s, "/api/live?q="+search).Total; got != want {
			t.Errorf("the search %s found %d documents, want %d", search, got, want)
		}
	}
	counted := 0.0
	for _, rate := range first.Rates {
		counted += rate * slotLength.Seconds()
	}
	if int(counted+0.5) != documents || len(first.Latency) != 2 || first.Latency[0] > first.Latency[1] {
		t.Errorf("%d pages gave the rates %v and the latencies %v", documents, first.Rates, first.Latency)
	}
	if pages := get[[]schemas.PageResult](s, "/api/pages?id=7"); len(pages) != 1 || pages[0].DocumentID != "7" {
		t.Errorf("the pages of a document that is arriving are %+v, want its one page", pages)
	}
}

func TestItTriesFilesWhileKafkaIsAwayAndKeepsFew(t *testing.T) {
	s := serve(t, func(c *config.Config) {
		c.Brokers = []string{goneBroker(t)}
		c.Files.MaxBytes = config.KiB
	})
	status, body := s.ask(http.MethodPost, "/api/trials?name=long.txt", strings.Repeat(rules, 9))
	if status != http.StatusRequestEntityTooLarge || !strings.Contains(body, "long.txt is over") {
		t.Errorf("a long file gave %d %s, want it refused by name", status, body)
	}
	var tried [trialsKept + 1]view
	for i := range tried {
		_, body := s.ask(http.MethodPost, "/api/trials?name=a.txt", "1 A bank must keep records.")
		fixture.Must(t, json.Unmarshal([]byte(body), &tried[i]))
	}
	for i, v := range tried {
		status, _ := s.ask(http.MethodGet, "/api/trials/"+v.Trial+"/provisions.csv", "")
		if isKept := status == http.StatusOK; isKept != (i > 0) {
			t.Errorf("the download of file %d gave %d, want only the first to be gone", i, status)
		}
	}
}

// goneBroker gives the address of one that has stopped.
func goneBroker(t *testing.T) string {
	t.Helper()
	gone, err := kafkatest.Start("")
	fixture.Must(t, err)
	gone.Close()
	return gone.Address()
}
