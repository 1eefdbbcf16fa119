package demo

import (
	"embed"
	"time"

	"regstream/schemas"
)

//go:embed library
var library embed.FS

// Version is one publication of a fictional document.
type Version struct {
	ID       string
	File     string
	Text     []byte
	Metadata schemas.Metadata
}

// Library gives what `demo --serve` publishes, in order, so that each view of the console has something to show: an
// Act with a table, guidelines that cite it, an Act that amends it, its new text, and another country's rules on the
// same matters. The last is an error page under the guidelines' id, which is held.
func Library() []Version {
	const parliament, authority = "Parliament of Verrania", "Monetary Authority of Verrania"
	return []Version{
		version("verrania/payments-act", "payments-act.html", parliament, "Verrania", "2023-11-20"),
		version("verrania/guidelines", "guidelines.html", authority, "Verrania", "2024-04-15"),
		version("ostrenia/financial-crime", "ostrenia.html", "Central Bank of Ostrenia", "Ostrenia", "2024-09-02"),
		version("verrania/amendment-act", "amendment-act.html", parliament, "Verrania", "2025-05-12"),
		version("verrania/payments-act", "payments-act-consolidated.html", parliament, "Verrania", "2025-07-01"),
		version("verrania/guidelines", "maintenance.html", authority, "Verrania", "2025-08-09"),
	}
}

func version(id, file, publisher, jurisdiction, date string) Version {
	text, _ := library.ReadFile("library/" + file) // it is embedded
	published, _ := time.Parse(time.DateOnly, date)
	metadata := schemas.Metadata{Publisher: publisher, Jurisdiction: jurisdiction, PublishedAt: published}
	return Version{ID: id, File: file, Text: text, Metadata: metadata}
}
