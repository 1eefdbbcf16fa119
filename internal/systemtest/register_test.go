package systemtest

import (
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"regstream/internal/demo"
	"regstream/internal/fixture"
	"regstream/internal/kafkatest"
)

func TestDiffComparesTwoFormatsWithNoKafka(t *testing.T) {
	sh := newShell(t, nil)
	old := fixture.Write(t, "old.txt", "1. A bank may report a \"doubtful\" payment to the Auth-\nority within 30 days.\n\n2. A bank shall keep its records for five years.\n")
	html := "<html><body><p>1. A bank must report a “doubtful” payment to the Authority within 30 days.<p>2. A bank shall keep its records for five years.</html>"
	out, _ := sh.run(0, "diff", old, fixture.Write(t, "new.html", html))
	wantText(t, out, "amended  1 ", "A bank [-may-] {+must+} report", "0 added, 1 amended, 0 renumbered, 0 removed")
	out, _ = sh.fed(html).run(0, "diff", "--json", "--id=n", old, "-")
	wantText(t, out, `{"document_id":"n",`, `"type":"amended"`, `{"op":"insert","text":"must "}`)
	out, log := sh.run(1, "diff", old, fixture.PagesFile)
	if wantText(t, log, "has more than one document"); out != "" {
		t.Errorf("got %s", out)
	}
}

// postgres starts a server, and returns its URL and a function that asks it.
func postgres(t *testing.T) (url string, ask func(sql string) string) {
	t.Helper()
	found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb")
	if path, err := exec.LookPath("initdb"); found == nil && err != nil {
		t.Skip("needs PostgreSQL")
	} else if found == nil {
		found = []string{path}
	}
	bin := filepath.Dir(found[0])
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
		cmd.Dir, cmd.SysProcAttr = data, &syscall.SysProcAttr{Credential: user, Pdeathsig: syscall.SIGKILL}
		return cmd
	}
	if out, err := command("initdb", "--no-sync", "--auth=trust", "--username=test", "--encoding=UTF8", "--no-locale", data).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	address := kafkatest.FreeAddress()
	host, port, _ := net.SplitHostPort(address)
	server := command("postgres", "-F", "-D", data, "-h", host, "-p", port, "-k", "")
	fixture.Must(t, server.Start())
	t.Cleanup(func() {
		_ = server.Process.Signal(syscall.SIGQUIT)
		_ = server.Wait()
	})
	url = "postgresql://test@" + address + "/postgres"
	ask = func(sql string) string {
		out, _ := command("psql", "-XAt", "-c", sql, url).Output() // it fails until the server and the tables are there
		return strings.Join(strings.Fields(string(out)), " ")
	}
	kafkatest.Eventually(t, "PostgreSQL", func() bool { return ask("select 1") == "1" })
	return url, ask
}

func TestARegisterInPostgreSQLFollowsADocumentUntilItIsWithdrawn(t *testing.T) {
	s := kafkatest.New(t)
	s.Config.Assemble.Enabled, s.Config.Ingest.Listen = false, kafkatest.FreeAddress()
	sh := newShell(t, &s.Config)
	url, ask := postgres(t)
	env, err := kafkatest.Provide("python.sh", "client")
	fixture.Must(t, err)
	_, log := sh.run(1, "status", "MAV/14")
	wantText(t, log, "no such document")

	sh.start("run")
	sh.start("assemble").awaitLog(t, "state restored")
	sh.running(filepath.Join(env, "bin", "python")).start("-B", fixture.Path("examples", "python", "register.py"), s.Config.Brokers[0], fixture.Path("schemas"), url, s.Config.Group)
	await := func(sql, want string) {
		t.Helper()
		kafkatest.Eventually(t, want, func() bool { return ask(sql) == want })
	}
	const citations = "select citation from register where whole and citation like '2.%' or citation like '3.%' order by position"
	sh.fed(demo.Sample).run(0, "publish", "--id=MAV/14", "-")
	await(citations, "2.1 2.2 2.3 2.4 3.1 3.2")
	sh.fed(demo.Amended).run(0, "publish", "--id=MAV/14", "-")
	await(citations, "2.1 2.2 2.3 3.1 3.2 3.3")
	await("select type from changes where revision = 2 order by 1", "added amended amended removed renumbered")
	out, _ := sh.run(0, "status", "MAV/14")
	wantText(t, out, "current", "2, with 10 provisions", "1 added, 2 amended, 1 renumbered, 1 removed", "assembled", "trace")

	sh.run(0, "withdraw", "MAV/14")
	await("select state, (select count(*) from register) from documents", "withdrawn|0")
	sh.fed(demo.Sample).run(0, "publish", "--id=MAV/14", "-")
	await(citations, "2.1 2.2 2.3 2.4 3.1 3.2")
	sh.start("ingest").awaitLog(t, "taking uploads")
	request, err := http.NewRequestWithContext(t.Context(), http.MethodDelete, "http://"+s.Config.Ingest.Listen+"/v1/documents/MAV/14", nil)
	fixture.Must(t, err)
	response, err := http.DefaultClient.Do(request)
	fixture.Must(t, err)
	fixture.Must(t, response.Body.Close())
	await("select revision, state, (select count(*) from register) from documents", "5|withdrawn|0")
}
