package signin

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/aws/aws-msk-iam-sasl-signer-go/signer"
	"github.com/aws/aws-sdk-go-v2/credentials/processcreds"
)

const giveAWSCredentials = "give the process AWS credentials: a role, AWS_PROFILE, or AWS_ACCESS_KEY_ID and its secret"

// awsTokens signs tokens for Amazon MSK with AWS's own library, which looks for the credentials anew each time.
func awsTokens(region string, log *slog.Logger) *tokens {
	fetch := func(ctx context.Context) (token, error) {
		text, expires, err := signer.GenerateAuthToken(ctx, region)
		if _, fromProcess := errors.AsType[*processcreds.ProviderError](err); fromProcess {
			// The library's own message may quote all that the process printed.
			err = errors.New("the profile's credential_process gave no usable credentials")
		}
		if err != nil {
			return token{}, &TokenError{Cause: err, Remedy: giveAWSCredentials}
		}
		return newToken(text, time.UnixMilli(expires)), nil
	}
	return &tokens{fetch: fetch, remedy: giveAWSCredentials, log: log}
}
