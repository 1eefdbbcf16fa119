package feed

import (
	"flag"
	"reflect"
	"testing"
	"time"

	"regstream/internal/source/fetch"
	"regstream/internal/testkit/fixture"
)

var record = flag.Bool("record", false, "write the golden state file of the current format")

func TestAStateFileOfFormat1OpensWhole(t *testing.T) {
	at := time.Date(2026, 3, 1, 8, 0, 0, 0, time.UTC)
	want := map[string]*resource{
		rootKey: {Rules: "r", Succeeded: at, Validators: fetch.Validators{ETag: `"e"`, LastModified: "then"}},
		"item:1": {
			entry:  entry{"1", "https://regulator.example/1", "Notice", "en", "aml", "g", at, at},
			Parent: rootKey, Left: at, Moved: true, Due: at, Failures: 2, Paused: true,
			Format: "pdf", Digest: "d", ID: "MAV/1", Copy: true,
		},
	}
	if *record {
		state, err := OpenState(fixture.Path("testdata", "golden", "feed-state."+stateFormat+".db"))
		fixture.Must(t, err)
		fixture.Must(t, state.put(
			saving("n", rootKey, want[rootKey]),
			saving("n", "item:1", want["item:1"]),
			change{"owners:MAV", "d", "MAV/1"},
			change{"latest", "MAV/1", "d"},
		))
		fixture.Must(t, state.Close())
	}
	golden := fixture.Read(t, fixture.Path("testdata", "golden", "feed-state.1.db"))
	state, err := OpenState(fixture.Write(t, "state", string(golden)))
	fixture.Must(t, err)
	defer state.Close()
	got, err := state.resources("n")
	fixture.Must(t, err)
	if !reflect.DeepEqual(got, want) {
		t.Errorf("the resources are %+v and %+v, want %+v and %+v",
			got[rootKey], got["item:1"], want[rootKey], want["item:1"])
	}
	owner, latest := state.get("owners:MAV", "d"), state.get("latest", "MAV/1")
	if owner != "MAV/1" || latest != "d" {
		t.Errorf("the owner and the latest digest are %q and %q, want MAV/1 and d", owner, latest)
	}
}
