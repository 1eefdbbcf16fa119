package pipeline_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"regstream/config"
	"regstream/internal/testkit/fixture"
)

const (
	english = "(1) A bank must keep a record of every transaction for five years after the account is closed."
	french  = "(1) La banque doit conserver les documents relatifs à chaque opération pendant cinq ans après la clôture."
	german  = "(2) Die Bank muss die Aufzeichnungen über jede Transaktion nach der Schließung des Kontos aufbewahren."
	polish  = "Art. 5. 1. Bank jest obowiązany przechowywać dokumenty dotyczące każdej transakcji przez okres pięciu lat."
	greek   = "1. Η τράπεζα οφείλει να τηρεί αρχείο κάθε συναλλαγής για πέντε έτη μετά το κλείσιμο του λογαριασμού."
)

func TestAPageInAnotherLanguageHasNoSnippetsAndSaysWhy(t *testing.T) {
	p := open(t, nil)
	for code, text := range map[string]string{"fr": french, "de": german, "pl": polish, "el": greek} {
		result := process(t, p, texts(text)...)[0].Result
		if len(result.Snippets) > 0 || result.SkippedLanguage != code || !strings.Contains(result.SkippedReason, "English") {
			t.Errorf("%s gave %d snippets, and %q: %q", code, len(result.Snippets), result.SkippedLanguage, result.SkippedReason)
		}
	}
}

func TestTheEnglishHalfOfABilingualPageCounts(t *testing.T) {
	p := open(t, nil)
	for _, parts := range [][]string{{english}, {english, french}, {french, english, french, german}} {
		snippets := process(t, p, texts(strings.Join(parts, "\n\n"))...)[0].Snippets()
		if len(snippets) != 1 || snippets[0].Text != english {
			t.Errorf("%q gave %+v", parts, snippets)
		}
	}
}

func TestABundleThatNamesNoLanguageReadsAny(t *testing.T) {
	bundle := t.TempDir()
	fixture.Must(t, os.CopyFS(bundle, os.DirFS(fixture.Path("models", "regions"))))
	path := filepath.Join(bundle, "manifest.json")
	manifest := strings.Replace(string(fixture.Read(t, path)), `"language": "en",`, "", 1)
	fixture.Must(t, os.WriteFile(path, []byte(manifest), 0o600))

	result := process(t, open(t, func(c *config.Config) { c.Model = bundle }), texts(french)...)[0].Result
	if result.SkippedReason != "" {
		t.Errorf("it says %q", result.SkippedReason)
	}
}
