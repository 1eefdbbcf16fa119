package signin

import (
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"log/slog"
	"os"
	"sync"
	"time"

	"regstream/config"
)

// certificates gives the TLS settings that some PEM files hold now.
type certificates struct {
	section string // of the settings that name the files, such as "tls"
	files   config.TLS
	log     *slog.Logger

	mutex    sync.Mutex
	digest   [sha256.Size]byte // of the files that settings was made from
	settings *tls.Config
	warned   time.Time
}

func newCertificates(section string, files config.TLS, log *slog.Logger) (*certificates, error) {
	c := &certificates{section: section, files: files, log: log}
	return c, c.reload()
}

// current returns the same pointer until a file changes. While the files can't be used, as when a certificate has been
// replaced and its key not yet, it returns the last settings that could.
func (c *certificates) current() *tls.Config {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if err := c.reload(); err != nil && time.Since(c.warned) > warnEvery {
		c.log.Warn("cannot use the new certificates, and will keep the old ones", "error", err)
		c.warned = time.Now()
	}
	return c.settings
}

func (c *certificates) reload() error {
	authorities, err := c.read("ca_file", c.files.CAFile)
	if err != nil {
		return err
	}
	certificate, err := c.read("cert_file", c.files.CertFile)
	if err != nil {
		return err
	}
	key, err := c.read("key_file", c.files.KeyFile)
	if err != nil {
		return err
	}
	digest := sha256.Sum256(fmt.Appendf(nil, "%s\x00%s\x00%s", authorities, certificate, key))
	if digest == c.digest {
		return nil
	}

	settings := &tls.Config{MinVersion: tls.VersionTLS12, ServerName: c.files.ServerName}
	if c.files.CAFile != "" {
		settings.RootCAs = x509.NewCertPool()
		if !settings.RootCAs.AppendCertsFromPEM(authorities) {
			return fmt.Errorf("%s.ca_file: %s holds no PEM certificate", c.section, c.files.CAFile)
		}
	}
	if c.files.CertFile != "" {
		pair, err := tls.X509KeyPair(certificate, key)
		if err != nil {
			return fmt.Errorf("%s.cert_file and %[1]s.key_file: %w", c.section, err)
		}
		settings.Certificates = []tls.Certificate{pair}
	}
	if c.settings != nil {
		c.log.Info("using new certificates", "settings", c.section)
	}
	c.digest = digest
	c.settings = settings
	return nil
}

func (c *certificates) read(key, path string) ([]byte, error) {
	if path == "" {
		return nil, nil
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("%s.%s: %w", c.section, key, err)
	}
	return data, nil
}
