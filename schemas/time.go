package schemas

import (
	"fmt"
	"slices"
	"time"
)

// A time with no zone is taken as UTC.
var timeLayouts = []string{
	time.RFC3339, "2006-01-02 15:04:05Z07:00", "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05",
	time.DateTime, time.DateOnly,
}

// toTime reads a plain value as a time. A bare Avro long is in our own unit, microseconds.
func toTime(value any) (time.Time, *fieldError) {
	const want = "an RFC 3339 time or date, such as 2026-03-01T09:00:00Z"
	var t time.Time
	switch value := value.(type) {
	case time.Time:
		t = value
	case int64:
		t = time.UnixMicro(value)
	case string:
		var ok bool
		t, ok = parseTime(value)
		if !ok {
			return t, &fieldError{problem: fmt.Sprintf("must be %s, not %.40q", want, value)}
		}
	default:
		return t, mismatch(value, want)
	}
	t = t.UTC().Truncate(time.Microsecond)
	if !inRange(t) {
		return t, &fieldError{problem: "is outside the years 1 to 9999"}
	}
	return t, nil
}

// parseTime takes an empty text as no time.
func parseTime(text string) (time.Time, bool) {
	for _, layout := range timeLayouts {
		if t, err := time.Parse(layout, text); err == nil {
			return t, true
		}
	}
	return time.Time{}, text == ""
}

func inRange(t time.Time) bool {
	year := t.UTC().Year()
	return year >= 1 && year <= 9999
}

// plainNumber gives a time for an int or a long whose logical type is a time in another unit than ours. Any other
// number stays as it is, microseconds included: [settleTimeUnits] has yet to see whether they really are.
func (s *shape) plainNumber(native any) any {
	switch number := native.(type) {
	case int32:
		if s.logical == "date" {
			return time.Unix(0, 0).UTC().AddDate(0, 0, int(number))
		}
	case int64:
		switch s.logical {
		case "timestamp-millis", "local-timestamp-millis":
			return time.UnixMilli(number)
		case "timestamp-nanos", "local-timestamp-nanos":
			return time.Unix(0, number)
		}
	}
	return native
}

// settleTimeUnits checks the times of a page from Avro that claim to be microseconds. A fingerprint ignores logical
// types, so a publisher whose copy of page.avsc has another unit still has our fingerprint, and only the numbers can
// tell. Nanoseconds are certain, and are converted in place. Milliseconds are only likely, so they are refused.
func settleTimeUnits(page map[string]any) error {
	var names []string
	nanoseconds := false
	for _, f := range pageSchema().root.fields {
		count, ok := page[f.name].(int64)
		if ok && f.shape.kind == "union" && f.shape.present().logical != "" {
			names = append(names, f.name)
			nanoseconds = nanoseconds || !inRange(time.UnixMicro(count))
		}
	}
	for _, name := range names {
		count := as[int64](page[name])
		if nanoseconds {
			page[name] = time.Unix(0, count)
		} else if looksLikeMilliseconds(count) {
			return recordErrorf(ReasonInvalidPage,
				"%s is %s, which looks like %s written in milliseconds: write microseconds, as page.avsc's "+
					"timestamp-micros says (a copy with timestamp-millis has the same fingerprint), or send JSON",
				name, time.UnixMicro(count).UTC().Format(time.RFC3339Nano),
				time.UnixMilli(count).UTC().Format(time.DateOnly))
		}
	}
	return nil
}

// looksLikeMilliseconds judges a count that claims to be microseconds. The years 1700 to 2199 in milliseconds all fall
// between September 1969 and March 1970 if read so. Some fall on a midnight there, so nothing tells them from a real
// date of those months, unless both readings are about zero. Other years, such as a 9999 that means "no end", fall
// between 1968 and 1978, where no real time has a fraction of a second.
func looksLikeMilliseconds(count int64) bool {
	asMicroseconds, asMilliseconds := time.UnixMicro(count), time.UnixMilli(count).UTC()
	if year := asMilliseconds.Year(); year >= 1700 && year < 2200 {
		return asMicroseconds.Sub(time.Unix(0, 0)).Abs() > time.Minute
	}
	return inRange(asMilliseconds) && asMicroseconds.Nanosecond() != 0
}

// NeedsJSON reports whether the page has a time, such as one in early 1970, that a [Decoder] would refuse in Avro
// because it may be a later one in milliseconds.
func (p *Page) NeedsJSON() bool {
	return slices.ContainsFunc([]time.Time{p.PublishedAt, p.EffectiveFrom, p.ObservedAt}, func(t time.Time) bool {
		return !t.IsZero() && looksLikeMilliseconds(t.UnixMicro())
	})
}
