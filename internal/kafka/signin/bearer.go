package signin

import (
	"context"
	"errors"
	"strings"

	"github.com/segmentio/kafka-go/sasl"
	"github.com/twmb/franz-go/pkg/sasl/oauth"

	"regstream/config"
)

// bearer is SASL OAUTHBEARER (RFC 7628), which kafka-go lacks.
type bearer struct {
	token      config.Secret
	extensions []string // as name=value
}

func (bearer) Name() string { return "OAUTHBEARER" }

func (b bearer) Start(ctx context.Context) (sasl.StateMachine, []byte, error) {
	auth := oauth.Auth{Token: string(b.token), Extensions: map[string]string{}}
	for _, extension := range b.extensions {
		name, value, _ := strings.Cut(extension, "=")
		auth.Extensions[name] = value
	}
	_, first, err := auth.AsMechanism().Authenticate(ctx, "")
	return b, first, err
}

// Next takes the broker's only answer, which is empty unless it says why the token is refused.
func (bearer) Next(_ context.Context, answer []byte) (done bool, next []byte, err error) {
	if len(answer) > 0 {
		return false, nil, errors.New(string(answer))
	}
	return true, nil, nil
}
