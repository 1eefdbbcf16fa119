// Package language tells English from other languages.
package language

import (
	"unicode"
	"unicode/utf8"

	"github.com/RadhiFadlillah/whatlanggo"
)

// Language is the zero value if it is unknown.
type Language struct {
	Code string // ISO 639-1, such as fr, or else ISO 639-3
	Name string // in English
}

// A guess must beat its rival by this much of what the library calls reliable. Lists of names and tables of figures
// resemble one language or another by chance, but only narrowly.
const margin = 0.9

const (
	fewestBytes = 30   // of letters: one of another script takes more, and says more
	mostBytes   = 2000 // more would take longer, and say no more
)

// Foreign gives a text's main language, if that is clearly not English.
func Foreign(text string) (Language, bool) {
	text = text[:min(len(text), mostBytes)]
	if plainlyEnglish(text) || letterBytes(text) < fewestBytes {
		return Language{}, false
	}
	best := whatlanggo.Detect(text)
	// With no confidence, the library's choice among equals differs from run to run.
	if best.Lang == whatlanggo.Eng || best.Confidence == 0 {
		return Language{}, false
	}
	if best.Script == unicode.Latin && against(text, best.Lang).Confidence < margin {
		return Language{}, false
	}
	code := best.Lang.Iso6391()
	if code == "" {
		code = best.Lang.Iso6393()
	}
	return Language{Code: code, Name: best.Lang.String()}, true
}

// English reports whether a text is more like English than like any other language.
func English(text string) bool {
	best := whatlanggo.Detect(text[:min(len(text), mostBytes)])
	return best.Lang == whatlanggo.Eng && best.Confidence > 0
}

// against weighs one language against English alone, since a near relative would leave it in doubt.
func against(text string, rival whatlanggo.Lang) whatlanggo.Info {
	both := map[whatlanggo.Lang]bool{whatlanggo.Eng: true, rival: true}
	return whatlanggo.DetectWithOptions(text, whatlanggo.Options{Whitelist: both})
}

func letterBytes(text string) (count int) {
	for _, r := range text {
		if unicode.IsLetter(r) {
			count += utf8.RuneLen(r)
		}
	}
	return count
}
