package marker

import "strings"

// unitWords has each unit's words in English, French, German, Spanish and Polish. The first is its Unit.Word. An
// underscore stands for a space.
//
//nolint:misspell // Some of them are French.
var unitWords = map[Class][]string{
	Annex: {
		"annex annexure annexe anhang anexo anejo załącznik aneks", "schedule",
		"appendix appendice anlage apéndice dodatek", "attachment pièce_jointe beilage adjunto", "exhibit", "supplement",
	},
	Division: {
		"book livre buch libro księga", "title titre titel título tytuł", "subtitle sous-titre untertitel subtítulo",
		"part partie teil parte część", "subpart sub-part sous-partie unterteil subparte",
		"chapter chapitre kapitel kap. hauptstück capítulo rozdział rozdz.",
		"subchapter sub-chapter sous-chapitre unterkapitel subcapítulo podrozdział", "division abteilung dział",
		"subdivision sous-section unterabschnitt subsección poddział", "paragraphe",
	},
	Section: {
		"article art. art artikel artículo artykuł", "section sec. abschnitt sección oddział sekcja", "§ paragraf",
		"rule règle regel regla norma reguła", "regulation", "clause klausel cláusula klauzula",
		"principle principe grundsatz prinzip principio zasada",
		"recommendation recommandation empfehlung recomendación rekomendacja zalecenie",
		"guideline ligne_directrice orientation leitlinie directriz lineamiento wytyczna", "parágrafo párrafo",
		"disposición_adicional", "disposición_transitoria", "disposición_derogatoria", "disposición_final",
	},
	Commentary: {
		"guidance commentary commentaire erläuterung erläuterungen comentario komentarz", "notes",
		"example examples illustration illustrations exemple beispiel ejemplo przykład",
	},
}

// ordinalWords has the ordinals from one. A word may have any of the endings that follow it after slashes.
var ordinalWords = []string{
	"first one premier première erste//r/s primer//o/a pierwsz/y/a",
	"second two deuxième seconde zweite//r/s segund/o/a drug/i/a",
	"third three troisième dritte//r/s tercer//o/a trzeci//a",
	"fourth four quatrième vierte//r/s cuart/o/a czwart/y/a",
	"fifth five cinquième fünfte//r/s quint/o/a piąt/y/a",
	"sixth six sixième sechste//r/s sext/o/a szóst/y/a",
	"seventh seven septième siebte//r/s siebente//r/s séptim/o/a siódm/y/a",
	"eighth eight huitième achte//r/s octav/o/a ósm/y/a",
	"ninth nine neuvième neunte//r/s noven/o/a dziewiąt/y/a",
	"tenth ten dixième zehnte//r/s décim/o/a dziesiąt/y/a",
	"eleventh eleven onzième elfte//r/s undécim/o/a decimoprimer/o/a jedenast/y/a",
	"twelfth twelve douzième zwölfte//r/s duodécim/o/a decimosegund/o/a dwunast/y/a",
	"thirteenth thirteen treizième dreizehnte//r/s decimotercer/o/a trzynast/y/a",
	"fourteenth fourteen quatorzième vierzehnte//r/s decimocuart/o/a czternast/y/a",
	"fifteenth fifteen quinzième fünfzehnte//r/s decimoquint/o/a piętnast/y/a",
	"sixteenth sixteen seizième sechzehnte//r/s decimosext/o/a szesnast/y/a",
	"seventeenth seventeen siebzehnte//r/s decimoséptim/o/a siedemnast/y/a",
	"eighteenth eighteen achtzehnte//r/s decimoctav/o/a osiemnast/y/a",
	"nineteenth nineteen neunzehnte//r/s decimonoven/o/a dziewiętnast/y/a",
	"twentieth twenty vingtième zwanzigste//r/s vigésim/o/a dwudziest/y/a",
}

// placeWords stand for the number of an only unit, and of one that comes before the first.
var placeWords = map[string]string{"1": "unique únic/o/a", "0": "préliminaire liminaire preliminar"}

// withoutAccents gives a word as it is often printed in capitals.
var withoutAccents = strings.NewReplacer(
	"á", "a", "ą", "a", "ć", "c", "é", "e", "è", "e", "ę", "e", "í", "i", "ł", "l", "ó", "o", "ö", "o", "ś", "s",
	"ú", "u", "ü", "u",
)

// spellingsOf gives each word of a group with each of its endings, with and without accents.
func spellingsOf(group string) (all []string) {
	for word := range strings.FieldsSeq(group) {
		stem, endings, _ := strings.Cut(strings.ReplaceAll(word, "_", " "), "/")
		for ending := range strings.SplitSeq(endings, "/") {
			all = append(all, stem+ending, withoutAccents.Replace(stem+ending))
		}
	}
	return all
}

var units, ordinals, places = indexUnits(), indexOrdinals(), indexPlaces()

func indexUnits() map[string]Unit {
	units := map[string]Unit{}
	for class, groups := range unitWords {
		for _, group := range groups {
			words := spellingsOf(group)
			for _, word := range words {
				units[word] = Unit{Word: words[0], Class: class}
			}
		}
	}
	return units
}

func indexOrdinals() map[string]int {
	ordinals := map[string]int{}
	for i, group := range ordinalWords {
		for _, word := range spellingsOf(group) {
			ordinals[word] = i + 1
		}
	}
	return ordinals
}

func indexPlaces() map[string]string {
	places := map[string]string{}
	for name, group := range placeWords {
		for _, word := range spellingsOf(group) {
			places[word] = name
		}
	}
	return places
}

// UnitOf gives the unit that a word names, in any case, or the zero Unit.
func UnitOf(word string) Unit { return units[strings.ToLower(word)] }

// UnitCalled gives the unit that has a [Unit.Word]. A word that we don't know is a document's own for its provisions.
func UnitCalled(word string) Unit {
	if unit := UnitOf(word); unit.Class != 0 || word == "" {
		return unit
	}
	return Unit{Word: strings.ToLower(word), Class: Section}
}

// Ordinal gives the value of a word such as "Second", or 0.
func Ordinal(word string) int { return ordinals[strings.ToLower(word)] }
