package reference

import "regexp"

const (
	instrumentWords = `(?:Act|Regulations?|Directives?|Decision|Law|Code|Rules?|Order|Ordinance|Notice|Guidelines?|Convention|Treaty|Statute|Circular|Standard)`
	bracket         = `\( ?[0-9A-Za-z]{1,6}(?:\.[0-9]+)? ?\)`
	number          = `(?:[A-Z]{0,4}[0-9][0-9A-Za-z]*|[IVXLC]+[A-Za-z]?\b|[ivx]+\b|[A-Za-z]{1,2}\b)(?:[.\-‑][0-9A-Za-z]+)*`
)

// What parses one.
var (
	instrumentWord  = regexp.MustCompile(`^(?i)` + instrumentWords + `$`)
	namesInstrument = regexp.MustCompile(instrumentWords)
	isPlural        = regexp.MustCompile(`^(?:[A-Za-z-]+s|ss)\b`)
	sourcebook      = regexp.MustCompile(`^([A-Z]{3,6}) [0-9]`) // of the FCA's Handbook
	statusLetter    = regexp.MustCompile(`^ [RGE]\b`)           // after a number there, it tells a rule from guidance
	notTheEUs       = regexp.MustCompile(`^(?i:level|delegated|implementing)`)
	brokenWord      = regexp.MustCompile(`([a-z])[\-\x{ad}] ([a-z])`)
	codeCitation    = regexp.MustCompile(`^(?:[Tt]itle )?([0-9]{1,2}),? ?(C\.? ?F\.? ?R\.?|U\.? ?S\.? ?C\.?(?: ?A\.)?) ?`)
	unitWord        = regexp.MustCompile(`^(?:§+|¶+|[Ss]ub[ \-]+[A-Za-z]+|[A-Z]{2,}|[A-Za-z][a-z]*)\.?(?: Nos?\.?)?[ \-]*`)
	member          = regexp.MustCompile(`^(` + number + `)?((?: ?` + bracket + `)*)`)
	brackets        = regexp.MustCompile(bracket)
	lastNumber      = regexp.MustCompile(`^(.*?)([0-9]+)$`)
	rangeWord       = regexp.MustCompile(`^ ?(?:to |through |[–—] ?|- ?)`)
	plainRange      = regexp.MustCompile(`^([0-9.]+)-([0-9.]+)$`)
)

// What stands between two references, or after one.
var (
	partOf     = regexp.MustCompile(`^,? ?(?:et seq\.,? )?(?:respectively,? )?(?:of|in|under|to) (?:the )?(?:(?:first|second|third|fourth|fifth|last) (?:sub)?paragraph of )?[‘“'"]?$`)
	listed     = regexp.MustCompile(`^(?:,|,? ?(?:and|or|and/or|to|as well as)(?: in| of)?) ?$`)
	adjoining  = regexp.MustCompile(`^,? ?(?:(?:first|second|third|fourth|fifth) (?:sub)?paragraph, )?$`)
	namedAfter = regexp.MustCompile(`^,? ?(?:(?:first|second|third|fourth|fifth) (?:sub)?paragraph, )?(?:(?:of|to|in) ((?:that|the said|the same|those|the) (?:[A-Z][a-z]+ )?` + instrumentWords + `)\b|(thereof)\b)`)
	euAct      = regexp.MustCompile(`(?i)(?:\b(directive|regulation|framework decision|decision|recommendation)s? )?(?:\((EU|EC|EEC|Euratom|CFSP)(?:, ?\w+)?\) ?)?(No\.? ?)?\b([0-9]{1,4})/ ?([0-9]{1,4})\b(/ ?(?:EU|EC|EEC|JHA|CFSP|Euratom))?`)
	codeName   = regexp.MustCompile(`(?i)^(?:(United States Code|U\.?S\.?C\.?|U\.?S\.? Code)|Code of Federal Regulations|C\.?F\.?R\.?)$`)
)
