package catalog

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"net/http"

	"github.com/twmb/franz-go/pkg/sr"

	"regstream/config"
	"regstream/internal/cluster"
	"regstream/internal/retry"
	"regstream/schemas"
)

// registry is a Confluent schema registry, with subjects named "<topic>-value".
type registry struct {
	config config.Config
	log    *slog.Logger
	client *sr.Client
}

func newRegistry(cfg config.Config, log *slog.Logger) (*registry, error) {
	trust, err := cluster.Trusting(cfg.Registry.CAFile)
	if err != nil {
		return nil, fmt.Errorf("registry.ca_file: %w", err)
	}
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.TLSClientConfig = trust
	options := []sr.ClientOpt{
		sr.URLs(cfg.Registry.URL), sr.UserAgent("regstream"),
		sr.HTTPClient(&http.Client{Transport: transport, Timeout: cluster.RequestTimeout}),
	}
	if cfg.Registry.Username != "" {
		options = append(options, sr.BasicAuth(cfg.Registry.Username, string(cfg.Registry.Password)))
	}
	client, err := sr.NewClient(options...)
	return &registry{cfg, log, client}, err
}

func (r *registry) announce(ctx context.Context, byTopic map[string]*schemas.Schema) (map[*schemas.Schema]int, error) {
	ctx, cancel := cluster.WithPatience(ctx, r.config)
	defer cancel()
	ids := map[*schemas.Schema]int{}
	for topic, schema := range byTopic {
		subject := topic + "-value"
		err := retry.Do(ctx, r.log, "reach the registry at "+r.config.Registry.URL, func() (err error) {
			ids[schema], err = r.id(ctx, subject, sr.Schema{Schema: schema.Text()})
			if refusal := r.refusal(err); refusal != "" {
				return retry.Permanent(fmt.Errorf("registry %s, subject %s: %s: %w", r.config.Registry.URL, subject, refusal, err))
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return ids, nil
}

func (r *registry) id(ctx context.Context, subject string, schema sr.Schema) (int, error) {
	if r.config.Registry.Mode == "lookup" {
		found, err := r.client.LookupSchema(ctx, subject, schema)
		return found.ID, err
	}
	return r.client.RegisterSchema(ctx, subject, schema, -1, -1)
}

// refusal explains an error that waiting would not cure, and is "" for any other.
func (r *registry) refusal(err error) string {
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return "check registry.ca_file"
	}
	response, ok := errors.AsType[*sr.ResponseError](err)
	if !ok {
		return ""
	}
	switch code := response.StatusCode; {
	case code == http.StatusUnauthorized || code == http.StatusForbidden:
		return "access denied; check registry.username and the password"
	case code == http.StatusNotFound && r.config.Registry.Mode == "lookup":
		return "this release's schema is not registered, and registry.mode is lookup"
	case code < 500 && code != http.StatusTooManyRequests && code != http.StatusRequestTimeout:
		return fmt.Sprintf("refused with status %d", code)
	}
	return ""
}

// The registry's own code for an id that it doesn't have. A bare 404 may be a proxy's, and says nothing of the record.
const schemaNotFound = 40403

func (r *registry) lookup(ctx context.Context, id int) (string, error) {
	missing := fmt.Errorf("%w: the registry does not have it", schemas.ErrUnknownSchema)
	if id < 1 || id > math.MaxInt32 {
		return "", missing
	}
	schema, err := r.client.SchemaByID(ctx, id)
	if response, ok := errors.AsType[*sr.ResponseError](err); ok && response.ErrorCode == schemaNotFound {
		return "", missing
	} else if ok {
		return "", fmt.Errorf("the registry answered with status %d: %.200w", response.StatusCode, err)
	}
	if err == nil && (schema.Type != sr.TypeAvro || len(schema.References) > 0) {
		return "", fmt.Errorf("%w: it is %s with %d references, and only Avro with none is read", schemas.ErrUnknownSchema, schema.Type, len(schema.References))
	}
	return schema.Schema, err
}
