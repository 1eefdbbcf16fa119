package ingest

import (
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"time"
)

const (
	// The default outlasts the default assemble.quiet, for which a version with no page_count waits.
	defaultWait = 2 * time.Minute
	longestWait = 10 * time.Minute
)

// options are the parameters that every route takes.
type options struct {
	replace bool
	wait    time.Duration
}

// takeOptions reads them from a request's fields, and removes them from those.
func takeOptions(fields url.Values) (o options, err error) {
	if fields.Has("replace") {
		value := strings.TrimSpace(fields.Get("replace"))
		if o.replace, err = parseSwitch(value); err != nil {
			return o, fmt.Errorf("replace: %.40q is not true or false", value)
		}
	}
	if fields.Has("wait") {
		value := strings.TrimSpace(fields.Get("wait"))
		if o.wait, err = parseWait(value); err != nil || o.wait < 0 || o.wait > longestWait {
			return o, fmt.Errorf("wait: %.40q is not a time of up to 10m, such as 30s", value)
		}
	}
	fields.Del("replace")
	fields.Del("wait")
	return o, nil
}

// parseSwitch takes a parameter with no value as on.
func parseSwitch(value string) (bool, error) {
	if value == "" {
		return true, nil
	}
	return strconv.ParseBool(value)
}

func parseWait(value string) (time.Duration, error) {
	if _, err := strconv.Atoi(value); err == nil {
		return time.ParseDuration(value + "s")
	}
	on, err := parseSwitch(value)
	switch {
	case err != nil:
		return time.ParseDuration(value)
	case on:
		return defaultWait, nil
	}
	return 0, nil
}
