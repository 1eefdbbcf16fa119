// Package postgrestest starts a real PostgreSQL server for a test.
package postgrestest

import (
	"crypto/rand"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/kafkatest"
)

// Server is stopped with the test that started it.
type Server struct {
	URL  string
	psql string
}

// folder finds PostgreSQL's programs, which Debian keeps off the PATH.
func folder(t *testing.T) string {
	t.Helper()
	if found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb"); found != nil {
		return filepath.Dir(found[0])
	}
	path, err := exec.LookPath("initdb")
	if err != nil {
		t.Skip("needs PostgreSQL")
	}
	return filepath.Dir(path)
}

// Start skips the test if PostgreSQL is not installed.
func Start(t *testing.T) *Server {
	t.Helper()
	bin := folder(t)
	data, err := os.MkdirTemp("", "regstream-postgres-") //nolint:usetesting // another user must reach it
	fixture.Must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(data) })
	var user *syscall.Credential
	if os.Getuid() == 0 { // it refuses to run as root
		user = &syscall.Credential{Uid: 65534, Gid: 65534}
		fixture.Must(t, os.Chown(data, 65534, 65534))
	}
	command := func(name string, args ...string) *exec.Cmd {
		cmd := exec.Command(filepath.Join(bin, name), args...)
		cmd.Dir = data
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: user, Pdeathsig: syscall.SIGKILL}
		return cmd
	}
	initdb := command("initdb", "--no-sync", "--auth=trust", "--username=test", "--encoding=UTF8", "--no-locale", data)
	if out, err := initdb.CombinedOutput(); err != nil {
		t.Fatalf("initdb: %v\n%s", err, out)
	}
	address := kafkatest.FreeAddress()
	host, port, _ := net.SplitHostPort(address)
	process := command("postgres", "-F", "-D", data, "-h", host, "-p", port, "-k", "")
	fixture.Must(t, process.Start())
	s := &Server{URL: "postgresql://test@" + address + "/postgres", psql: filepath.Join(bin, "psql")}
	t.Cleanup(func() {
		_ = process.Process.Signal(syscall.SIGQUIT)
		_ = process.Wait()
	})
	kafkatest.Eventually(t, "PostgreSQL", func() bool { return s.Ask("select 1") == "1" })
	return s
}

// Ask gives a statement's answer on one line, or "" if it fails.
func (s *Server) Ask(statement string) string {
	out, _ := exec.Command(s.psql, "-XAt", "-c", statement, s.URL).Output()
	return strings.Join(strings.Fields(string(out)), " ")
}

// NewSchema gives the URL of an empty schema, so that tests can share the server.
func (s *Server) NewSchema(t *testing.T) string {
	t.Helper()
	name := "test_" + strings.ToLower(rand.Text())
	if answer := s.Ask("create schema " + name); answer != "CREATE SCHEMA" {
		t.Fatalf("create schema %s: %q", name, answer)
	}
	return s.URL + "?search_path=" + name
}
