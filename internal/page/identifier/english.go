package identifier

import (
	"slices"

	"regstream/internal/text/language"
	"regstream/schemas"
)

// keepEnglish takes the snippets in another language out of a result, and says so in it. On a page that is mostly in
// another language, a snippet must be shown to be English. On any other page, it must be shown not to be.
func keepEnglish(result *schemas.PageResult, text []rune) {
	other, pageIsForeign := language.Foreign(result.Text)
	result.Snippets = slices.DeleteFunc(result.Snippets, func(snippet schemas.Finding) bool {
		words := string(text[snippet.Start:snippet.End])
		if pageIsForeign {
			return !language.English(words)
		}
		own, foreign := language.Foreign(words)
		if foreign {
			other = own
		}
		return foreign
	})
	if other != (language.Language{}) {
		result.SkippedLanguage = other.Code
		result.SkippedReason = "text in " + other.Name + " has no snippets, because the model reads only English"
	}
}
