package events

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"net"
	"net/http"

	"github.com/twmb/franz-go/pkg/sr"

	"regstream/config"
	"regstream/internal/kafka/cluster"
	"regstream/internal/kafka/signin"
	"regstream/internal/retry"
	"regstream/schemas"
)

// registry is a Confluent schema registry, with subjects named "<topic>-value".
type registry struct {
	config      config.Config
	log         *slog.Logger
	credentials *signin.Registry
	client      *sr.Client
}

func newRegistry(cfg config.Config, log *slog.Logger) (*registry, error) {
	credentials, err := signin.NewRegistry(cfg, log)
	if err != nil {
		return nil, err
	}
	client, err := sr.NewClient(
		sr.URLs(cfg.Registry.URL),
		sr.UserAgent("regstream"),
		sr.PreReq(credentials.Authorize),
		sr.HTTPClient(&http.Client{Transport: credentials, Timeout: cluster.RequestTimeout}),
	)
	return &registry{cfg, log, credentials, client}, err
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
				return retry.Permanent(fmt.Errorf("registry %s, subject %s: %s: %w",
					r.config.Registry.URL, subject, refusal, err))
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
	if token, ok := errors.AsType[*signin.TokenError](err); ok {
		if token.Final {
			return token.Remedy
		}
		return ""
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return "check registry.ca_file"
	}
	if op, ok := errors.AsType[*net.OpError](err); ok && op.Op == "remote error" { // an alert of TLS
		return "check registry.cert_file and registry.key_file"
	}
	response, ok := errors.AsType[*sr.ResponseError](err)
	if !ok {
		return ""
	}
	switch code := response.StatusCode; {
	case code == http.StatusUnauthorized || code == http.StatusForbidden:
		return "access denied; " + r.credentials.Remedy()
	case code == http.StatusNotFound && r.config.Registry.Mode == "lookup":
		return "this release's schema is not registered, and registry.mode is lookup"
	case code < 500 && code != http.StatusTooManyRequests && code != http.StatusRequestTimeout:
		return fmt.Sprintf("refused with status %d", code)
	}
	return ""
}

// The registry's own codes for what it lacks. A bare 404 may be a proxy's, and says nothing of the record.
const (
	subjectNotFound = 40401
	versionNotFound = 40402
	schemaNotFound  = 40403
)

func (r *registry) lookup(ctx context.Context, ref schemas.Ref) (string, error) {
	missing := fmt.Errorf("%w: the registry does not have it", schemas.ErrUnknownSchema)
	if ref.GUID == "" && (ref.RegistryID < 1 || ref.RegistryID > math.MaxInt32) {
		return "", missing
	}
	schema, err := r.fetch(ctx, ref)
	response, answered := errors.AsType[*sr.ResponseError](err)
	switch {
	case answered && response.ErrorCode == schemaNotFound:
		return "", missing
	case answered && response.StatusCode == http.StatusNotFound && ref.GUID != "" && r.hasNoGUIDs(ctx):
		return "", fmt.Errorf("%w: the registry is too old to know GUIDs", schemas.ErrUnknownSchema)
	case answered:
		return "", fmt.Errorf("the registry answered with status %d: %.200w", response.StatusCode, err)
	case err != nil:
		return "", err
	case schema.Type != sr.TypeAvro || len(schema.References) > 0:
		return "", fmt.Errorf("%w: it is %s with %d references, and only Avro with none is read",
			schemas.ErrUnknownSchema, schema.Type, len(schema.References))
	}
	return schema.Schema, nil
}

func (r *registry) fetch(ctx context.Context, ref schemas.Ref) (sr.Schema, error) {
	if ref.GUID == "" {
		return r.client.SchemaByID(ctx, ref.RegistryID)
	}
	found, err := r.client.SchemaByGUID(ctx, ref.GUID)
	return found.Schema, err
}

// hasNoGUIDs explains a bare 404 for a GUID. A proxy that has lost its way gives one for an id too, and is waited for.
// A registry that is too old for GUIDs still knows ids, and waiting for it would block the record's partition for good.
func (r *registry) hasNoGUIDs(ctx context.Context) bool {
	_, err := r.client.SchemaByID(ctx, math.MaxInt32)
	response, answered := errors.AsType[*sr.ResponseError](err)
	return answered && response.ErrorCode == schemaNotFound
}
