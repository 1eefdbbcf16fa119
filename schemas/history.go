package schemas

import (
	"embed"
	"fmt"
	"io/fs"
	"sync"
)

//go:embed history/*.avsc
var history embed.FS

// releasedSchemas gives every version of every event's schema. They are parsed when first needed, since most processes
// meet only the current ones.
var releasedSchemas = sync.OnceValue(func() map[Fingerprint]*Schema {
	schemas, err := parseHistory()
	if err != nil {
		panic(fmt.Sprintf("schemas: %v", err))
	}
	return schemas
})

func parseHistory() (map[Fingerprint]*Schema, error) {
	paths, err := fs.Glob(history, "history/*.avsc")
	if err != nil {
		return nil, err
	}
	schemas := map[Fingerprint]*Schema{}
	for _, path := range paths {
		text, err := history.ReadFile(path)
		if err != nil {
			return nil, err
		}
		schema, err := parseSchema(string(text))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		schemas[schema.fingerprint] = schema
	}
	return schemas, nil
}

// builtIn gives the schema of this release or an earlier one that has a fingerprint, or nil.
func builtIn(fingerprint Fingerprint) *Schema {
	for _, own := range ownSchemas() {
		if own.fingerprint == fingerprint {
			return own
		}
	}
	return releasedSchemas()[fingerprint]
}
