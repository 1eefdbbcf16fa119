package systemtest

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"
	"golang.org/x/sys/unix"

	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/kafkatest"
	"regstream/internal/testkit/laws"
	"regstream/schemas"
)

var (
	millionFiles      = flag.String("million.files", "", "the documents that TestAMillionProvisions copies; none skips it")
	millionProvisions = flag.Int("million.provisions", 1_000_000, "how many current provisions it puts in the index")
	millionDatabase   = flag.String("million.database", "", "a database to keep, or to go on with (default: a temporary file)")
)

// copyMark stands for a copy's number in its encoded events, and has the length of that.
const copyMark = "@@@@@"

// TestAMillionProvisions is run by `make bench-index`. docs/performance.md has its method.
func TestAMillionProvisions(t *testing.T) {
	if *millionFiles == "" {
		t.Skip("make bench-index")
	}
	o := readOriginals(t, strings.Fields(*millionFiles))
	m := startMillion(t)
	copies := (*millionProvisions + len(o.provisions) - 1) / len(o.provisions)
	wholeCopies := max(copies/100, 1)
	m.copies = m.status().Documents / len(o.documents)
	m.add(o, copies-wholeCopies-m.copies, false)
	before := m.index.cpu(t)
	m.add(o, wholeCopies, true)
	perCopy := (m.index.cpu(t) - before) / time.Duration(wholeCopies)
	ratio := o.pageTier.Seconds() / perCopy.Seconds()
	t.Logf("%d provisions in %d documents", m.copies*len(o.provisions), m.copies*len(o.documents))
	t.Logf("CPU for %d pages with %d provisions: page tier %v, index %v, which is %.1f times as fast",
		len(o.pages), len(o.provisions), o.pageTier, perCopy, ratio)

	cpu := m.ask(o, copies)
	memory := m.index.megabytes("VmHWM")
	t.Logf("peak memory %.0f MB", memory)
	if percentile(cpu, 50) > 50*time.Millisecond || percentile(cpu, 99) > 500*time.Millisecond ||
		memory > 500 || ratio < 5 {
		t.Error("want a median under 50 ms, a 99th percentile under 500 ms, under 500 MB, and five times the speed")
	}
}

// cpu gives the processor time that a running process has had.
func (p *process) cpu(t *testing.T) time.Duration {
	t.Helper()
	var used unix.Timespec
	fixture.Must(t, unix.ClockGettime(int32(^p.Process.Pid<<3|2), &used)) // as clock_getcpuclockid names its clock
	return time.Duration(used.Nano())
}

func percentile(times []time.Duration, rank int) time.Duration {
	return slices.Sorted(slices.Values(times))[(len(times)*rank+99)/100-1].Round(100 * time.Microsecond)
}

// originals are the events of some real documents.
type originals struct {
	pageTier   time.Duration // of CPU
	pages      []*schemas.PageResult
	documents  []*schemas.Document
	provisions []*schemas.Provision
	clauses    []*schemas.Clause
	changes    []*schemas.Change
}

func readOriginals(t *testing.T, files []string) (o originals) {
	t.Helper()
	s := kafkatest.New(t)
	sh := newShell(t, &s.Config).with("REGSTREAM_SESSION_TIMEOUT=1m")
	pageTier := sh.start("run", "--assemble-enabled=false")
	pageTier.awaitLog(t, "partitions assigned")
	started := pageTier.cpu(t)
	for _, file := range files {
		sh.run(0, "publish", "--publisher=bench", "--published-at=2020-01-01", file)
		s.AwaitNoLag()
	}
	o.pageTier = pageTier.cpu(t) - started
	pageTier.stop(t)
	documentTier := sh.start("assemble")
	s.AwaitAssembled()
	documentTier.stop(t)
	names := s.Config.Topics
	o.pages = kafkatest.Events[*schemas.PageResult](s, names.PageResults)
	o.documents = kafkatest.Events[*schemas.Document](s, names.Documents)
	slices.SortFunc(o.documents, func(a, b *schemas.Document) int { return strings.Compare(a.DocumentID, b.DocumentID) })
	o.provisions = kafkatest.Events[*schemas.Provision](s, names.Provisions)
	o.clauses = kafkatest.Events[*schemas.Clause](s, names.Clauses)
	o.changes = kafkatest.Events[*schemas.Change](s, names.Changes)
	return o
}

// template gives a copy's events, with copyMark in its ids and titles. Unless it is whole, it has only provisions and
// Documents. One that is revised has a second revision, which amends every tenth provision.
func (o originals) template(jurisdiction string, isWhole, isRevised bool) (all []schemas.Event) {
	for number, original := range o.documents {
		l := laws.New(fmt.Sprint("copy", copyMark, strings.Repeat("x", number)), titleOfCopy(number), jurisdiction)
		var rules []*schemas.Provision
		for i, p := range o.provisions {
			if p.DocumentID == original.DocumentID {
				rules = append(rules, copyOf(p, i))
			}
		}
		first := l.Revise("2020-01-01", rules...)
		d := first[len(first)-1].(*schemas.Document)
		own := ofType[*schemas.Provision](first)
		d.Clauses = 0
		d.Changes = 0
		if isWhole {
			own = append(own, o.restOf(original.DocumentID, d)...)
		}
		all = append(append(all, own...), d)
		if !isRevised {
			continue
		}
		for i := 0; i < len(rules); i += 10 {
			rules[i].Text += " This applies until further notice."
		}
		second := l.Revise("2021-01-01", rules...)
		second[len(second)-1].(*schemas.Document).Clauses = 0
		all = slices.Concat(all,
			ofType[*schemas.Change](second), ofType[*schemas.Provision](second), ofType[*schemas.Document](second))
	}
	return all
}

func titleOfCopy(number int) string { return fmt.Sprintf("Copy%s Act %c", copyMark, 'A'+number) }

// copyOf has made-up risks, and amends the first document of its own copy.
func copyOf(original *schemas.Provision, number int) *schemas.Provision {
	p := *original
	p.Risks = []schemas.Risk{{ID: fmt.Sprint("R", number%100), Score: 0.5}}
	p.Amends = slices.Clone(p.Amends)
	for i := range p.Amends {
		p.Amends[i].Instrument = titleOfCopy(0)
		p.Amends[i].Identifier = ""
	}
	return &p
}

// restOf copies an original's page results, clauses and changes to a document, and counts them in it.
func (o originals) restOf(original string, d *schemas.Document) (all []schemas.Event) {
	for _, page := range o.pages {
		if c := *page; c.DocumentID == original {
			c.DocumentID = d.DocumentID
			all = append(all, &c)
		}
	}
	for _, clause := range o.clauses {
		if c := *clause; c.DocumentID == original {
			c.DocumentID = d.DocumentID
			d.Clauses++
			all = append(all, &c)
		}
	}
	for _, change := range o.changes {
		if c := *change; c.DocumentID == original {
			c.DocumentID = d.DocumentID
			d.Changes++
			all = append(all, &c)
		}
	}
	return all
}

func ofType[E schemas.Event](all []schemas.Event) (kept []schemas.Event) {
	for _, event := range all {
		if _, ok := event.(E); ok {
			kept = append(kept, event)
		}
	}
	return kept
}

// million is `regstream index` while it is filled.
type million struct {
	*kafkatest.Space
	t      *testing.T
	index  *process
	copies int
}

func startMillion(t *testing.T) *million {
	t.Helper()
	m := &million{Space: kafkatest.New(t), t: t}
	laws.CreateTopics(m.Space)
	m.CreateTopic(m.Config.Topics.PageResults, 2)
	m.Config.Index.Listen = kafkatest.FreeAddress()
	database := *millionDatabase
	if database == "" {
		database = filepath.Join(t.TempDir(), "index.db")
	}
	m.index = newShell(t, &m.Config).start("index", "--database", database)
	m.index.awaitLog(t, "keeping the index")
	return m
}

var jurisdictions = []string{"AU", "CA", "EU", "GB", "IN", "KE", "SG", "US", "ZA"}

// add sends copies in waves, and has the broker drop each wave once the index has it.
func (m *million) add(o originals, copies int, isWhole bool) {
	templates := map[[2]int][]*kgo.Record{}
	perWave := max(20_000/len(o.provisions), 1)
	for i := range copies {
		kind := [2]int{m.copies % len(jurisdictions), min(m.copies%20, 1)}
		if templates[kind] == nil {
			events := o.template(jurisdictions[kind[0]], isWhole, kind[1] == 0 && !isWhole)
			templates[kind] = laws.Records(m.t, m.Config.Topics, events)
		}
		var records []*kgo.Record
		for _, template := range templates[kind] {
			r := *template
			r.Value = bytes.ReplaceAll(r.Value, []byte(copyMark), fmt.Appendf(nil, "%05d", m.copies))
			records = append(records, &r)
		}
		m.Produce(records...)
		m.copies++
		if (i+1)%perWave == 0 || i == copies-1 {
			m.awaitWave(len(o.documents) * m.copies)
			m.t.Logf("%d provisions after %v of CPU", m.copies*len(o.provisions), m.index.cpu(m.t))
		}
	}
}

type indexStatus struct {
	Documents, Lag int
	Waiting        []string
}

func (m *million) status() (s indexStatus) {
	fixture.Must(m.t, json.Unmarshal(m.get("/v1/status"), &s))
	return s
}

func (m *million) awaitWave(documents int) {
	for s := m.status(); s.Documents < documents || s.Lag > 0 || len(s.Waiting) > 0; s = m.status() {
		time.Sleep(250 * time.Millisecond)
	}
	ends, err := m.Admin.ListEndOffsets(m.t.Context(), laws.Topics(m.Config.Topics)...)
	fixture.Must(m.t, err)
	_, err = m.Admin.DeleteRecords(m.t.Context(), ends.Offsets())
	fixture.Must(m.t, err)
}

func (m *million) get(target string) []byte {
	answer, err := http.Get("http://" + m.Config.Index.Listen + target)
	fixture.Must(m.t, err)
	defer answer.Body.Close()
	body, err := io.ReadAll(answer.Body)
	if err != nil || answer.StatusCode != http.StatusOK {
		m.t.Fatalf("%s gave %s, %v: %s", target, answer.Status, err, body)
	}
	return body
}

// ask sends each kind of search 40 times, for a page of 50, and gives the server's CPU time for each search.
func (m *million) ask(o originals, copies int) (cpu []time.Duration) {
	random := rand.New(rand.NewPCG(22, 3))
	var wall []time.Duration
	for _, kind := range []string{
		"provisions?q=WORD", "provisions?q=WORD+WORD", "provisions?q=WORD+WORD+WORD", "provisions?q=%22PHRASE%22",
		"provisions?q=CITATION", "provisions?q=WORD&actor=bank&kind=obligation", "provisions?topic=TOPIC&jurisdiction=PLACE",
		"provisions?deadline_within=P30D&jurisdiction=PLACE", "provisions?cites=INSTRUMENT",
		"provisions?q=WORD&as_of=2020-06-01", "provisions?document=COPY&citation=CITATION&as_of=2020-06-01",
		"changes?since=2021-01-01&risk=RISK",
	} {
		var own []time.Duration
		found := 0
		for range 40 {
			target := "/v1/" + o.fillIn(kind, random, copies)
			before, started := m.index.cpu(m.t), time.Now()
			body := m.get(target)
			wall = append(wall, time.Since(started))
			own = append(own, m.index.cpu(m.t)-before)
			if bytes.Contains(body, []byte(`"document_id"`)) {
				found++
			}
		}
		m.t.Logf("%-62s median %v, longest %v, %d found something", kind, percentile(own, 50), percentile(own, 100), found)
		cpu = append(cpu, own...)
	}
	m.t.Logf("%d searches: CPU median %v, 99th percentile %v; by the clock %v and %v",
		len(cpu), percentile(cpu, 50), percentile(cpu, 99), percentile(wall, 50), percentile(wall, 99))
	return cpu
}

// fillIn takes a search's values from one provision, so a word is as common among searches as it is in the text.
func (o originals) fillIn(kind string, random *rand.Rand, copies int) string {
	var p *schemas.Provision
	var words, instruments []string
	for len(words) < 3 || p.Citation == "" || (instruments == nil && strings.Contains(kind, "INSTRUMENT")) {
		p = o.provisions[random.IntN(len(o.provisions))]
		words = slices.DeleteFunc(strings.Fields(p.Text), func(word string) bool { return len(word) < 4 })
		instruments = nil
		for _, link := range p.References {
			if link.Instrument != "" {
				instruments = append(instruments, link.Instrument)
			}
		}
	}
	for strings.Contains(kind, "WORD") {
		kind = strings.Replace(kind, "WORD", url.QueryEscape(words[random.IntN(len(words))]), 1)
	}
	all := strings.Fields(p.Text)
	start := random.IntN(len(all) - 2)
	number := slices.IndexFunc(o.documents, func(d *schemas.Document) bool { return d.DocumentID == p.DocumentID })
	return strings.NewReplacer(
		"PHRASE", url.QueryEscape(strings.Join(all[start:start+3], " ")),
		"CITATION", url.QueryEscape(p.Citation),
		"TOPIC", p.Topic,
		"PLACE", jurisdictions[random.IntN(len(jurisdictions))],
		"INSTRUMENT", url.QueryEscape(append(instruments, "")[0]),
		"COPY", fmt.Sprintf("copy%05d%s", random.IntN(copies), strings.Repeat("x", number)),
		"RISK", fmt.Sprint("R", random.IntN(100)),
	).Replace(kind)
}
