package risk

import (
	"fmt"
	"log/slog"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"regstream/internal/testkit/fixture"
	sampled "regstream/internal/testkit/sample"
)

var quiet = slog.New(slog.DiscardHandler)

func TestARegisterIsReadAsPeopleSaveIt(t *testing.T) {
	const plain = "id,type,description\nR1,Fraud,\"Forged cheques, and cards\"\nR 2,IT,Café Wi-Fi on 5\" screens\n"
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).
		NewEncoder().
		String("ID\tType\tDescription\r\nR1\tFraud\tForged cheques, and cards\r\nR 2\tIT\tCafé Wi-Fi on 5\" screens")
	fixture.Must(t, err)
	want := []Risk{{"R1", "Forged cheques, and cards", "Fraud", ""}, {"R 2", "Café Wi-Fi on 5\" screens", "IT", ""}}
	for name, text := range map[string]string{
		"plain":                    plain,
		"a BOM and CRLF":           "\ufeff" + strings.ReplaceAll(plain, "\n", "\r\n"),
		"old Mac, Windows-1252":    strings.NewReplacer("\n", "\r", "é", "\xe9").Replace(plain),
		"Unicode text":             wide,
		"gzipped":                  sampled.Gzip(plain),
		"a title like a header":    "Title,Risks,Ref,RR-1\n" + plain,
		"headings of controls too": "id,type,description,id,description\nR1,Fraud,\"Forged cheques, and cards\",C1,Checks\nR 2,IT,Café Wi-Fi on 5\" screens\n",
		"a header that is twice":   plain + "ID,Type,Description\n",
		"semicolons and titles": "sep=;\nRisk register, 2026;;;\n;;;\n\n;Risk ID;RISK DESCRIPTION (short);Category;Owner\n" +
			";;;Fraud\n;R1;\"Forged cheques,\nand cards\";Fraud;A\n;;;\n" +
			"; R 2\u00a0;Café Wi-Fi on 5\" screens;IT\n",
	} {
		if got, err := ReadRegister(fixture.Write(t, "r.csv", text), quiet); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
	got, err := ReadRegister(
		fixture.Write(t, "r.csv", "Ref,Risk,Description,Impact\n1,Outage,Systems are down,5\n2,Theft,,\n"),
		quiet,
	)
	if want := []Risk{
		{"1", "Outage: Systems are down", "", "5"},
		{"2", "Theft", "", ""},
	}; err != nil ||
		!reflect.DeepEqual(got, want) {
		t.Errorf("with names: got %q, %v", got, err)
	}
	var log strings.Builder
	got, err = ReadRegister(
		fixture.Write(t, "r.csv", "id,description\nFraud,\nR1,a\nR2,\n,Reviewed in May\n"),
		slog.New(slog.NewTextHandler(&log, nil)),
	)
	if err != nil || len(got) != 1 || strings.Count(log.String(), "WARN") != 3 ||
		!strings.Contains(log.String(), "row=4 cell=R2") {
		t.Errorf("with rows of one cell: got %q, %v, and %s", got, err, &log)
	}
	if got, err := ReadRegister(Sample, quiet); err != nil || len(got) != 110 {
		t.Errorf("the sample has %d risks, %v", len(got), err)
	}
}

func TestABadRegisterIsRefusedWithTheSpreadsheetsRow(t *testing.T) {
	var many strings.Builder
	for i := range mostRisks + 1 {
		fmt.Fprintf(&many, "%d,a\n", i)
	}
	for text, want := range map[string]string{
		"Title\n\nid,description\nR1,\"two\nlines\"\n\nr1,b\n": `row 6: the id "r1" is also in row 4`,
		"id,description,type\n,a,b\n":                          "row 2 has no id",
		"id,description,type\nR1,,b\n":                         `row 2: "R1" has no description`,
		"id,description\nR1,a, b\n":                            "row 2 has more cells than the header",
		"id,description\nR1,\"a\nR2,b\nR 3,c\n":                "row 2: a cell opens with a quotation mark",
		"\"Two\nlines\",\nid,description\nR1,a\nR1,b\n":        `row 4: the id "R1" is also in row 3`,
		"R1,a\nR2,b\n":        "has no header with the columns id and description",
		"":                    "has no header",
		"id;description\n;\n": "has no risks",
		string(sampled.Zip("xl/workbook.xml", "")): "is a workbook",
		"id,description\n" + many.String():         "over the limit of 20000",
	} {
		if _, err := ReadRegister(
			fixture.Write(t, "r.csv", text),
			quiet,
		); err == nil ||
			!strings.Contains(err.Error(), want) {
			t.Errorf("%.60q: got %v, want %s", text, err, want)
		}
	}
}

func TestExamplesAreReadInEachFormAndTheirFaultsNamed(t *testing.T) {
	register := []Risk{{ID: "R1"}, {ID: "IT 2"}, {ID: "3"}}
	want := []Example{{"One, first", []int{0, 1}}, {"Two", []int{2}}, {"None", nil}}
	for _, text := range []string{
		"\ufeff" + `{"text": "One, first", "risk_ids": ["R1", "IT 2"]}` + "\r\n\n" + `{"text": "Two", "risk_ids": 3}` + "\n" + `{"text": "None", "risk_ids": []}`,
		"text,risk_ids\n\"One, first\",\"R1, IT 2\"\nTwo,3\nNone,\n",
		"text,risk_ids\n\"One, first\",\"['R1', 'IT 2']\"\nTwo,[3]\nNone,[]\n",
		"Mapped policies\nID;Statement;Risk ID\n1;One, first;r1\n2;Two;3\n3;One, first;IT 2\n4;None;\n",
		"Reference,Description,Risk\nP1,\"One, first\",R1\n,,IT 2\nP2,Two,3\nP3,None,N/A\n",
		"Statement\tRisk 1\tRisk 2\nOne, first\tR1\tIT 2\nTwo\t\t3\nNone\n",
	} {
		if got, err := ReadExamples(fixture.Write(t, "e", text), register); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
	for text, want := range map[string]string{
		"text,risks\na,R1\nb,R1;R9\n":                    `row 3: the register has no risk "R9"`,
		"text,risks\n,R1\n":                              "row 2: text is missing",
		"text,risks\na,\n":                               "maps no statement",
		`{"text": "a", "risk_ids": []}` + "\n{\"text\":": "line 2: unexpected end",
		`{"text": "a"}`:                                  "line 1: risk_ids is missing",
		`[{"text": "a"}]`:                                "is a JSON array",
	} {
		if _, err := ReadExamples(fixture.Write(t, "e", text), register); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}
