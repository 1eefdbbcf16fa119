package systemtest

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"regstream/internal/testkit/fixture"
	"regstream/internal/testkit/kafkatest"
	"regstream/schemas"
)

// ownSchemas gives the schema that the Go code has for each .avsc file. It finds each through a golden event.
func ownSchemas(t *testing.T) (all []*schemas.Schema) {
	t.Helper()
	for _, path := range schemaFiles(t) {
		name := strings.TrimSuffix(filepath.Base(path), ".avsc")
		golden := fixture.Read(t, fixture.Path("testdata", "golden", "events", name+".1.bin"))
		event, err := new(schemas.Decoder).Decode(t.Context(), golden)
		fixture.Must(t, err)
		if event.Schema().Text() != string(fixture.Read(t, path)) {
			t.Fatalf("Decode(%s.1.bin) gave a %s, want an event of %s", name, event.Schema().Name(), path)
		}
		all = append(all, event.Schema())
	}
	return all
}

func schemaFiles(t *testing.T) []string {
	t.Helper()
	paths, err := filepath.Glob(fixture.Path("schemas", "*.avsc"))
	fixture.Must(t, err)
	if len(paths) == 0 {
		t.Fatal("schemas/ has no .avsc file")
	}
	return paths
}

// ownFingerprints has a line for each schema, with its name and its fingerprint.
func ownFingerprints(t *testing.T) string {
	t.Helper()
	var lines strings.Builder
	for _, schema := range ownSchemas(t) {
		fmt.Fprintln(&lines, schema.Name(), schema.Fingerprint())
	}
	return lines.String()
}

func TestFingerprintsAgreeWithPython(t *testing.T) {
	kafkatest.SkipOnApache(t)
	t.Parallel()
	const script = `
import json, sys
from fastavro.schema import fingerprint, to_parsing_canonical_form
for path in sys.argv[1:]:
    canonical = to_parsing_canonical_form(json.load(open(path, "rb")))
    print(json.loads(canonical)["name"], fingerprint(canonical, "CRC-64-AVRO"))
`
	got, _ := python(newShell(t, nil)).run(0, append([]string{"-c", script}, schemaFiles(t)...)...)
	if want := ownFingerprints(t); got != want {
		t.Errorf("fastavro gave the fingerprints\n%swant\n%s", got, want)
	}
}

func TestJavaClassesHaveOurFingerprints(t *testing.T) {
	kafkatest.SkipOnApache(t)
	t.Parallel()
	const program = `
import org.apache.avro.*;
class Fingerprints {
  public static void main(String[] names) throws Exception {
    for (String name : names) {
      Schema schema = (Schema) Class.forName(name).getMethod("getClassSchema").invoke(null);
      byte[] sum = SchemaNormalization.parsingFingerprint("CRC-64-AVRO", schema);
      System.out.println(name + " " + java.util.HexFormat.of().formatHex(sum));
    }
  }
}`
	args := []string{fixture.Write(t, "Fingerprints.java", program)}
	for _, schema := range ownSchemas(t) {
		args = append(args, schema.Name())
	}
	got, _ := runJava(newShell(t, nil), 0, args...)
	if want := ownFingerprints(t); got != want {
		t.Errorf("the generated classes have the fingerprints\n%swant\n%s", got, want)
	}
}
