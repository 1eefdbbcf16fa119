package source

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"regstream/schemas"
)

// Field is a piece of metadata that a publisher can give by name: as a flag, in a request, or in a feed's settings.
type Field struct{ Name, Help string }

// Fields lists them.
var Fields = []Field{
	{"publisher", "who issued the documents; it goes in front of their ids"},
	{"title", "the document's title (default: the file's own)"},
	{"version", "the publisher's name for this version (default: a hash of the text)"},
	{"jurisdiction", "where it applies, such as SG or EU"},
	{"language", "its language, such as en"},
	{"url", "where it was published"},
	{"published_at", "when it was published, as a date or an RFC 3339 time"},
	{"effective_from", "when it takes effect, as a date or an RFC 3339 time"},
	{"legal_status", "proposed, final or unknown"},
	{"attribute", "your own metadata, as key=value; repeat it for more"},
}

// ErrUnknownField is SetField's error for a name that is not in Fields.
var ErrUnknownField = errors.New("is not a known field")

// SetField reads a value as it would be read in a JSON page.
func SetField(metadata *schemas.Metadata, name, value string) error {
	if !utf8.ValidString(value) {
		return errors.New("is not valid UTF-8")
	}
	value = strings.TrimSpace(value)
	text := map[string]*string{
		"publisher": &metadata.Publisher, "title": &metadata.Title, "version": &metadata.Version,
		"jurisdiction": &metadata.Jurisdiction, "language": &metadata.Language, "url": &metadata.URL,
	}
	switch name {
	case "attribute":
		key, value, ok := strings.Cut(value, "=")
		if !ok || key == "" {
			return errors.New("must be key=value")
		} else if metadata.Attributes == nil {
			metadata.Attributes = map[string]string{}
		}
		metadata.Attributes[key] = value
	case "legal_status":
		switch value = strings.ToLower(value); value {
		case "proposed", "final":
			metadata.LegalStatus = value
		case "unknown", "":
			metadata.LegalStatus = ""
		default:
			return fmt.Errorf("%q is not proposed, final or unknown", value)
		}
	case "published_at", "effective_from":
		var page schemas.Page
		record, _ := json.Marshal(map[string]any{"document_id": "-", "page_number": 1, "text": "", "published_at": value})
		if page.UnmarshalJSON(record) != nil {
			return fmt.Errorf("%q is not a date such as 2026-03-01, or an RFC 3339 time", value)
		}
		if name == "published_at" {
			metadata.PublishedAt = page.PublishedAt
		} else {
			metadata.EffectiveFrom = page.PublishedAt
		}
	default:
		if text[name] == nil {
			return ErrUnknownField
		}
		*text[name] = value
	}
	return nil
}
