// Package limit tells a document that is too much from one that is damaged.
package limit

import (
	"errors"
	"fmt"
)

type exceeded struct{ error }

// Errorf says which limit a document is past.
func Errorf(format string, args ...any) error { return exceeded{fmt.Errorf(format, args...)} }

// Exceeded reports whether an error comes from Errorf.
func Exceeded(err error) bool { return errors.As(err, new(exceeded)) }
