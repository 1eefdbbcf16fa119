package config

import (
	"os"
	"strconv"
	"strings"
	"sync"
)

const hidden = "(hidden)"

// Secret is a string that prints as a placeholder, in logs, JSON and fmt alike. It has no flag, since anyone on the
// machine can read a command line. Convert it to a string to use it.
type Secret string

// String hides the secret.
func (s Secret) String() string {
	if s == "" {
		return ""
	}
	return hidden
}

// GoString hides the secret from %#v.
func (s Secret) GoString() string { return strconv.Quote(s.String()) }

// MarshalText hides the secret from encoders.
func (s Secret) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// ReadSecret reads a file that holds one secret, with or without a line break after it.
func ReadSecret(file string) (Secret, error) {
	data, err := os.ReadFile(file)
	return Secret(strings.TrimRight(strings.TrimPrefix(string(data), "\ufeff"), "\r\n")), err
}

// Follow returns a function that gives what the secret's file holds now, or s if there is no file. While the file is
// missing or empty, as it may be for a moment when it is replaced, the function gives the last secret that it knew.
// It is safe for concurrent use.
func (s Secret) Follow(file string) func() Secret {
	if file == "" {
		return func() Secret { return s }
	}
	var mutex sync.Mutex
	return func() Secret {
		mutex.Lock()
		defer mutex.Unlock()
		if read, err := ReadSecret(file); err == nil && strings.TrimSpace(string(read)) != "" {
			s = read
		}
		return s
	}
}

// Database is a file's path or a URL. A URL prints as a placeholder, since it may hold a password.
type Database string

// String hides a URL.
func (d Database) String() string {
	if strings.Contains(string(d), "://") {
		return hidden
	}
	return string(d)
}

// GoString hides a URL from %#v.
func (d Database) GoString() string { return strconv.Quote(d.String()) }

// MarshalText hides a URL from encoders.
func (d Database) MarshalText() ([]byte, error) { return []byte(d.String()), nil }
