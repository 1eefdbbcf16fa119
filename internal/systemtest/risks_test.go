package systemtest

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"testing"

	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/kafkatest"
	"regstream/schemas"
)

const ownRegister = "Risk ID;Description\nA;Records being destroyed too early\n" +
	"=B;Staff who are not trained to spot money laundering\n"

func TestSnippetsAndWholeProvisionsCarryRisksThroughKafka(t *testing.T) {
	kafkatest.SkipOnApache(t)
	t.Parallel()
	s := kafkatest.New(t)
	s.Config.Risk.Register = fixture.Write(t, "register.csv", ownRegister)
	s.Config.Annotate = []string{"none"}
	sh := newShell(t, &s.Config)
	notice := fixture.Write(t, "notice.txt",
		"1. A bank must train its staff each year to recognise money laundering.\n\n"+
			"2. A bank must keep the records of each\ftransaction for five years after it is completed.\n\n"+
			"3. This Notice takes effect on 1 July 2027.")
	sh.run(0, "publish", "--id=notice", notice)
	service := sh.start("run")
	s.AwaitNoLag()
	s.AwaitAssembled()
	service.stop(t)
	var firsts []string
	for _, p := range kafkatest.Events[*schemas.Provision](s, s.Config.Topics.Provisions) {
		firsts = append(firsts, append(p.Risks, schemas.Risk{})[0].ID)
	}
	snippet := kafkatest.Events[*schemas.Snippet](s, s.Config.Topics.Snippets)[0]
	if want := []string{"=B", "A", ""}; !slices.Equal(firsts, want) {
		t.Errorf("the provisions' first risks are %q, want %q", firsts, want)
	}
	if len(snippet.Risks) == 0 || snippet.Risks[0].ID != "=B" {
		t.Errorf("the first snippet's risks are %v, want =B first", snippet.Risks)
	}
	register, _ := sh.run(0, "extract", "--format=csv", notice)
	wantText(t, register, ",risks,risk_descriptions,", ",'=B (0.")

	modelWith := func(register string) string {
		out := extract(sh, "--risk-register", fixture.Write(t, "register.csv", register), notice)
		return snippetsIn(t, out)[0].Model
	}
	if got := modelWith(ownRegister); got != snippet.Model {
		t.Errorf("extract with the same register gave the model %q, want %q", got, snippet.Model)
	}
	if got := modelWith(ownRegister + "C;Floods\n"); got == snippet.Model {
		t.Errorf("extract with another register gave the model %q, want another", got)
	}
}

func TestEvalScoresRisksAsTheMeasuresDefineThem(t *testing.T) {
	kafkatest.SkipOnApache(t)
	t.Parallel()
	sh := newShell(t, nil)
	gold := fixture.Write(t, "gold.jsonl",
		`{"id": 1, "text": "Staff must be trained in money laundering.", "risk_ids": ["=B", "Z"]}
{"id": 2, "text": "Keep records.", "risk_ids": ["A"]}
{"id": 3, "text": "Done at Verra.", "risk_ids": []}`)
	found := `{"id": 1, "risks": [{"id": "A", "score": 0.9}, {"id": "=B", "score": 0.1}]}
{"id": 2, "risks": [{"id": "A", "score": 0.5}]}`
	var figures struct {
		Recall float64 `json:"risk_recall_at_10"`
		MAP    float64 `json:"risk_map_at_30"`
		Risk   struct{ Precision, Recall float64 }
	}
	out, _ := sh.fed(found).run(0, "eval", "--json", gold, "-")
	fixture.Must(t, json.Unmarshal([]byte(out), &figures))
	got := []float64{figures.Recall, figures.MAP, figures.Risk.Precision, figures.Risk.Recall}
	if want := []float64{0.75, 0.625, 0.5, 0.333}; !slices.Equal(got, want) {
		t.Errorf("eval gave %v as recall at 10, MAP, precision and recall, want %v", got, want)
	}
	out, _ = sh.fed(found).run(0, "eval", "--errors", gold, "-")
	wantText(t, out, `missed "Z"`)
	whole := fixture.Write(t, "register.csv", ownRegister+"Z;Floods in the cellar\n")
	out, _ = sh.run(0, "eval", "--risk-register", whole, gold)
	wantText(t, out, "at 20  1.000   0.917")
	_, log := sh.run(1, "eval", "--risk-register", fixture.Write(t, "register.csv", ownRegister), gold)
	wantText(t, log, `the text 1 has the risk "Z", and the register does not`)
}

func TestABadRegisterAndAnEncoderThatCannotBeFetchedAreNamed(t *testing.T) {
	kafkatest.SkipOnApache(t)
	t.Parallel()
	sh := newShell(t, nil)
	repeated := fixture.Write(t, "register.csv", ownRegister+"a;Again\n")
	_, log := sh.run(1, "annotate", "--risk-register", repeated, "-")
	wantText(t, log, `register.csv: row 4: the id "a" is also in row 2`)

	runtime, err := kafkatest.Provide("onnxruntime.sh")
	fixture.Must(t, err)
	offline := sh.with("HF_ENDPOINT=http://"+kafkatest.FreeAddress(), "XDG_CACHE_HOME="+t.TempDir(),
		"REGSTREAM_ONNXRUNTIME="+filepath.Join(runtime, "libonnxruntime.so"))
	_, log = offline.run(1, "annotate", "--risk-register=sample", "--risk-encoder=Xenova/all-MiniLM-L6-v2", "-")
	wantText(t, log, "risk.encoder Xenova/all-MiniLM-L6-v2: download config.json", "connection refused")
}
