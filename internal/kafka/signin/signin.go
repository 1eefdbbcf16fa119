// Package signin has the credentials with which regstream signs in to Kafka and to the schema registry.
//
// Each use takes the credentials as they are at that moment: files are read again, and tokens are replaced before they
// expire. So nothing here needs a restart. No error of this package holds a password or a token, even if a server
// repeats one in its answer.
package signin

import (
	"fmt"
	"strings"
	"time"

	"regstream/config"
)

// warnEvery is how often a fault is logged that older credentials still make up for.
const warnEvery = time.Minute

// account is a user and a password, each of which may be in a file.
type account struct {
	user, password func() config.Secret
}

func newAccount(section, user, userFile string, password config.Secret, passwordFile string) (account, error) {
	if userFile != "" {
		read, err := config.ReadSecret(userFile)
		if err != nil {
			return account{}, fmt.Errorf("%s.username_file: %w", section, err)
		}
		user = string(read)
	}
	return account{config.Secret(user).Follow(userFile), password.Follow(passwordFile)}, nil
}

// hide takes secrets out of what a server said.
func hide(text string, secrets ...config.Secret) string {
	for _, secret := range secrets {
		if secret != "" {
			text = strings.ReplaceAll(text, string(secret), secret.String())
		}
	}
	return text
}
