package language

import (
	"math/rand/v2"
	"testing"
)

var (
	english = []string{
		"A bank must keep a record of every transaction for five years after the account is closed.",
		"Where the risk is high, senior management shall approve the relationship.",
		"Records may be kept in electronic form.",
	}
	others = []string{
		"La banque doit conserver les documents relatifs à chaque opération pendant cinq ans après la clôture.",
		"Die Bank muss die Aufzeichnungen über jede Transaktion in einer Datei an einem sicheren Ort aufbewahren.",
		"Een instelling is verplicht de gegevens in een register of in een ander bestand te bewaren.",
		"Virksomheden skal have regler for opbevaring af oplysninger under hele kundeforholdet.",
		"Bank jest obowiązany przechowywać dokumenty, by to umożliwiło kontrolę każdej transakcji.",
		"As instituições devem conservar as informações por cinco anos.",
		"Η τράπεζα οφείλει να τηρεί αρχείο κάθε συναλλαγής για πέντε έτη μετά το κλείσιμο του λογαριασμού.",
		"银行应当将每笔交易的记录在账户关闭后保存五年。",
	}
)

func TestEnglishIsPlainlySoAndTextThatIsMostlyForeignIsNot(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 0))
	for range 1000 {
		other := others[rng.IntN(len(others))]
		text, englishBytes := "", 0
		for range 1 + rng.IntN(6) {
			sentence := other
			if rng.IntN(2) == 0 {
				sentence = english[rng.IntN(len(english))]
				englishBytes += len(sentence) + 1
			}
			text += sentence + "\n"
		}
		got := plainlyEnglish(text)
		if (englishBytes == len(text) && !got) || (3*englishBytes < len(text) && got) {
			t.Fatalf("plainlyEnglish(%q) gave %t", text, got)
		}
	}
}
