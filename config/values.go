package config

import (
	"fmt"
	"math"
	"strings"

	"github.com/dustin/go-humanize"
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

// parseBytes also takes the unit "bytes", as String writes it.
func parseBytes(text string) (Bytes, error) {
	short := strings.TrimSpace(strings.TrimSuffix(strings.ToLower(text), "bytes"))
	size, err := humanize.ParseBytes(short)
	// 1,5 MB would be read as 15 MB, and 1.500 as one byte.
	isAmbiguous := strings.Contains(short, ",") || strings.Trim(short, "0123456789 b") == "."
	if err != nil || isAmbiguous || size > math.MaxInt32 {
		return 0, fmt.Errorf("%q is not a size under 2 GiB, such as 256KiB or 4MiB", text)
	}
	return Bytes(size), nil
}
