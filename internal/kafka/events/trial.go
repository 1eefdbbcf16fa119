package events

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"slices"
	"strings"

	"github.com/twmb/franz-go/pkg/sr"

	"regstream/internal/kafka/cluster"
	"regstream/internal/kafka/signin"
	"regstream/internal/retry"
	"regstream/schemas"
)

// RegistryError is why the registry would not take a schema, and what to do about that.
type RegistryError struct {
	Cause      error
	Remedy     string
	OfASubject bool // other subjects may be in order
}

func (e *RegistryError) Error() string { return e.Cause.Error() }

// TrySchema asks the registry about an event's schema, and registers nothing. It returns false with no error if the
// service would register the schema when it starts. An error is a *[RegistryError].
func (c *Client) TrySchema(ctx context.Context, event schemas.Event) (registered bool, err error) {
	r := c.registry
	subject := c.topicOf(event) + "-value"
	schema := sr.Schema{Schema: event.Schema().Text()}
	registered, err = r.finds(ctx, func(ctx context.Context) error {
		_, err := r.client.LookupSchema(ctx, subject, schema)
		return err
	})
	if registered || err != nil {
		return registered, err
	}
	if r.config.Registry.Mode == "lookup" {
		return false, &RegistryError{
			Cause:      fmt.Errorf("the subject %s lacks this release's %s", subject, event.Schema().Name()),
			Remedy:     "register that schema's .avsc file, or set registry.mode to register",
			OfASubject: true,
		}
	}
	const latest = -1
	var verdict sr.CheckCompatibilityResult
	hasVersions, err := r.finds(ctx, func(ctx context.Context) (err error) {
		verdict, err = r.client.CheckCompatibility(sr.WithParams(ctx, sr.Verbose), subject, latest, schema)
		return err
	})
	if hasVersions && !verdict.Is {
		return false, &RegistryError{
			Cause: fmt.Errorf("the subject %s would refuse this release's schema: %.300s",
				subject, strings.Join(verdict.Messages, "; ")),
			Remedy:     "use another topic, or change that subject's compatibility",
			OfASubject: true,
		}
	}
	return false, err
}

// TryLookup asks the registry for a schema by its id, as a reader does. An error is a *[RegistryError].
func (c *Client) TryLookup(ctx context.Context) error {
	_, err := c.registry.finds(ctx, func(ctx context.Context) error {
		_, err := c.registry.client.SchemaByID(ctx, math.MaxInt32)
		return err
	})
	return err
}

// finds asks a question for up to connect_timeout. It gives false if the registry says that it lacks the thing.
func (r *registry) finds(ctx context.Context, ask func(context.Context) error) (found bool, err error) {
	ctx, cancel := cluster.WithPatience(ctx, r.config)
	defer cancel()
	remedy := "check registry.url, and that this host can reach it"
	err = retry.Do(ctx, r.log, "reach the registry at "+r.config.Registry.URL, func() error {
		err := ask(ctx)
		found = err == nil
		if token, ok := errors.AsType[*signin.TokenError](err); ok {
			remedy = token.Remedy
		}
		refusal := r.refusal(err)
		if response, answered := errors.AsType[*sr.ResponseError](err); answered {
			if slices.Contains([]int{subjectNotFound, versionNotFound, schemaNotFound}, response.ErrorCode) {
				return nil
			}
			if response.StatusCode == http.StatusNotFound {
				refusal = "check registry.url: no registry answers there"
			}
			err = fmt.Errorf("%s answered with status %d: %.200w", r.config.Registry.URL, response.StatusCode, err)
		}
		if refusal == "" {
			return err
		}
		remedy = refusal
		return retry.Permanent(err)
	})
	if err != nil {
		return false, &RegistryError{Cause: err, Remedy: remedy}
	}
	return found, nil
}
