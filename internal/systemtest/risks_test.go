package systemtest

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"regstream/internal/fixture"
	"regstream/internal/kafkatest"
	"regstream/schemas"
)

const ownRegister = "Risk ID;Description\nA;Records being destroyed too early\n=B;Staff who are not trained to spot money laundering\n"

func TestSnippetsAndWholeProvisionsCarryRisksThroughKafka(t *testing.T) {
	s := kafkatest.New(t)
	s.Config.Risk.Register, s.Config.Annotate = fixture.Write(t, "register.csv", ownRegister), []string{"none"}
	sh := newShell(t, &s.Config)
	notice := fixture.Write(t, "notice.txt", "1. A bank must train its staff each year to recognise money laundering.\n\n2. A bank must keep the records of each\f"+
		"transaction for five years after it is completed.\n\n3. This Notice shall come into force on the day after it is published in the Gazette.")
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
	if !slices.Equal(firsts, []string{"=B", "A", ""}) || snippet.Risks[0].ID != "=B" {
		t.Errorf("the provisions' first risks are %q, and the first snippet's %v", firsts, snippet.Risks)
	}
	register, _ := sh.run(0, "extract", "--format=csv", notice)
	wantText(t, register, ",risks\r\n", ",'=B (0.")
	other, _ := sh.run(0, "extract", "--risk-register", fixture.Write(t, "register.csv", ownRegister+"C;Floods\n"), notice)
	if strings.Contains(other, snippet.Model) {
		t.Error("another register gave the same model")
	}
}

func TestEvalScoresRisksAsTheMeasuresDefineThem(t *testing.T) {
	sh := newShell(t, nil)
	gold := fixture.Write(t, "gold.jsonl", `{"id": 1, "text": "Staff must be trained in money laundering.", "risk_ids": ["=B", "Z"]}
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
	if fixture.Must(t, json.Unmarshal([]byte(out), &figures)); figures.Recall != 0.75 || figures.MAP != 0.625 || figures.Risk.Precision != 0.5 || figures.Risk.Recall != 0.333 {
		t.Errorf("got %s", out)
	}
	out, _ = sh.fed(found).run(0, "eval", "--errors", gold, "-")
	wantText(t, out, `missed "Z"`)
	out, _ = sh.run(0, "eval", "--risk-register", fixture.Write(t, "register.csv", ownRegister+"Z;Floods in the cellar\n"), gold)
	wantText(t, out, "at 20  1.000   0.917")
	_, log := sh.run(1, "eval", "--risk-register", fixture.Write(t, "register.csv", ownRegister), gold)
	wantText(t, log, `the text 1 has the risk "Z", and the register does not`)
	_, log = sh.run(1, "annotate", "--risk-register", fixture.Write(t, "register.csv", ownRegister+"a;Again\n"), "-")
	wantText(t, log, `register.csv: row 4: the id "a" is also in row 2`)
	_, log = sh.with("HF_ENDPOINT=http://"+kafkatest.FreeAddress(), "XDG_CACHE_HOME="+t.TempDir(), "REGSTREAM_ONNXRUNTIME="+runtimeLibrary(t)).
		run(1, "annotate", "--risk-register=sample", "--risk-encoder=Xenova/all-MiniLM-L6-v2", "-")
	wantText(t, log, "risk.encoder Xenova/all-MiniLM-L6-v2: download config.json", "connection refused")
}

func runtimeLibrary(t *testing.T) string {
	t.Helper()
	folder, _ := newShell(t, nil).running(fixture.Path("scripts", "onnxruntime.sh")).run(0)
	return strings.TrimSpace(folder) + "/libonnxruntime.so"
}
