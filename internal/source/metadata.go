package source

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"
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
func SetField(metadata *schemas.Metadata, name, value string) (err error) {
	if !utf8.ValidString(value) {
		return errors.New("is not valid UTF-8")
	}
	value = strings.TrimSpace(value)
	switch name {
	case "publisher":
		metadata.Publisher = value
	case "title":
		metadata.Title = value
	case "version":
		metadata.Version = value
	case "jurisdiction":
		metadata.Jurisdiction = value
	case "language":
		metadata.Language = value
	case "url":
		metadata.URL = value
	case "published_at":
		metadata.PublishedAt, err = parseDate(value)
	case "effective_from":
		metadata.EffectiveFrom, err = parseDate(value)
	case "legal_status":
		metadata.LegalStatus, err = parseLegalStatus(value)
	case "attribute":
		err = setAttribute(metadata, value)
	default:
		err = ErrUnknownField
	}
	return err
}

// parseDate goes through a page, so that the same forms are accepted as in JSON.
func parseDate(value string) (time.Time, error) {
	record, _ := json.Marshal(map[string]any{"document_id": "-", "page_number": 1, "text": "", "published_at": value})
	var page schemas.Page
	if page.UnmarshalJSON(record) != nil {
		return time.Time{}, fmt.Errorf("%q is not a date such as 2026-03-01, or an RFC 3339 time", value)
	}
	return page.PublishedAt, nil
}

func parseLegalStatus(value string) (string, error) {
	status := strings.ToLower(value)
	switch status {
	case "proposed", "final":
		return status, nil
	case "unknown", "":
		return "", nil
	}
	return "", fmt.Errorf("%q is not proposed, final or unknown", status)
}

func setAttribute(metadata *schemas.Metadata, pair string) error {
	key, value, ok := strings.Cut(pair, "=")
	if !ok || key == "" {
		return errors.New("must be key=value")
	}
	if metadata.Attributes == nil {
		metadata.Attributes = map[string]string{}
	}
	metadata.Attributes[key] = value
	return nil
}
