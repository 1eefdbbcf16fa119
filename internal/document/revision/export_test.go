package revision

import (
	"context"

	"regstream/schemas"
)

// NoModel labels nothing, for tests that mark the snippets themselves.
type NoModel struct{}

func (NoModel) Label(context.Context, string, string) (schemas.Finding, error) {
	return schemas.Finding{}, nil
}

func (NoModel) Annotate(context.Context, string, schemas.Metadata) (schemas.Annotations, error) {
	return schemas.Annotations{}, nil
}

func (NoModel) IsWord(string) bool { return false }

func (NoModel) HasLabel(string, string, string) bool { return false }

func (NoModel) Party(string) *schemas.Actor { return nil }
