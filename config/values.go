package config

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Bytes is a size. It is written as a count, or with a unit: 256KiB, 4 MiB, 1MB.
type Bytes int

// Binary units of size.
const (
	KiB Bytes = 1 << 10
	MiB Bytes = 1 << 20
)

// String gives the size exactly, in the largest unit that divides it.
func (b Bytes) String() string {
	switch {
	case b != 0 && b%MiB == 0:
		return fmt.Sprintf("%d MiB", b/MiB)
	case b != 0 && b%KiB == 0:
		return fmt.Sprintf("%d KiB", b/KiB)
	}
	return fmt.Sprintf("%d bytes", int(b))
}

var units = map[string]float64{
	"": 1, "b": 1, "bytes": 1, "kb": 1e3, "mb": 1e6, "gb": 1e9,
	"kib": 1 << 10, "mib": 1 << 20, "gib": 1 << 30, "ki": 1 << 10, "mi": 1 << 20, "gi": 1 << 30,
}

func parseBytes(text string) (Bytes, error) {
	unit := strings.TrimLeft(text, "0123456789.")
	number, err := strconv.ParseFloat(strings.TrimSuffix(text, unit), 64)
	scale, known := units[strings.ToLower(strings.TrimSpace(unit))]
	if err != nil || !known || number*scale > math.MaxInt32 || (scale == 1 && number != math.Trunc(number)) {
		return 0, fmt.Errorf("%q is not a size under 2 GiB, such as 256KiB or 4MiB", text)
	}
	return Bytes(number * scale), nil
}

// Secret is a string that prints as a placeholder, in logs, JSON and fmt alike. It has no flag, since anyone on the
// machine can read a command line. Convert it to a string to use it.
type Secret string

// String hides the secret.
func (s Secret) String() string {
	if s == "" {
		return ""
	}
	return "(hidden)"
}

// GoString hides the secret from %#v.
func (s Secret) GoString() string { return strconv.Quote(s.String()) }

// MarshalText hides the secret from encoders.
func (s Secret) MarshalText() ([]byte, error) { return []byte(s.String()), nil }
