package labelstudio

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"slices"
	"strings"

	"regstream/internal/labels/labelled"
)

const maxExportBytes = 1 << 30

type task struct {
	ID          int
	Data        json.RawMessage
	Annotations []annotation
	Predictions []json.RawMessage // an export may have only their ids
}

type annotation struct {
	Result       []result
	WasCancelled bool   `json:"was_cancelled"`
	GroundTruth  bool   `json:"ground_truth"`
	UpdatedAt    string `json:"updated_at"`
}

// Use takes a record, or the reason why the task at that place can't be read.
type Use func(place string, record labelled.Record, err error) error

// Read gives use each task of a JSON export that someone has submitted. If nobody has submitted any, the predictions
// stand in.
func Read(name string, in io.Reader, log *slog.Logger, use Use) error {
	tasks, err := readTasks(in)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	reviewed := slices.ContainsFunc(tasks, func(t task) bool { return len(t.Annotations) > 0 })
	if !reviewed {
		log.Warn("no task has been submitted, so the predictions are read as they are", "file", name)
	}
	skipped := 0
	for i, t := range tasks {
		t.ID = cmp.Or(t.ID, i+1)
		chosen, ok := t.choose(reviewed)
		if !ok {
			skipped++
			continue
		}
		record, err := t.record(chosen)
		if err := use(fmt.Sprintf("%s: task %d", name, t.ID), record, err); err != nil {
			return err
		}
	}
	if skipped > 0 {
		log.Warn("tasks that were skipped or not submitted are left out", "file", name, "tasks", skipped)
	}
	return nil
}

func readTasks(in io.Reader) ([]task, error) {
	data, err := io.ReadAll(io.LimitReader(in, maxExportBytes+1))
	if err != nil {
		return nil, err
	}
	if len(data) > maxExportBytes {
		return nil, errors.New("is over the limit of 1 GiB: export it in parts")
	}
	var tasks []task
	if err := labelled.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), &tasks); err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(tasks, func(t task) bool { return t.Data != nil }) {
		return nil, errors.New("has no task with data: in Label Studio, export as JSON and not as JSON-MIN; " +
			"pages go one to a line, and not in an array")
	}
	return tasks, nil
}

// choose takes the annotation that is marked as the ground truth, or else the latest.
func (t task) choose(reviewed bool) (best annotation, ok bool) {
	if !reviewed && len(t.Predictions) > 0 {
		err := json.Unmarshal(t.Predictions[len(t.Predictions)-1], &best)
		return best, err == nil
	}
	for _, a := range t.Annotations {
		switch {
		case a.WasCancelled:
		case a.GroundTruth:
			return a, true
		case a.UpdatedAt >= best.UpdatedAt:
			best = a
			ok = true
		}
	}
	return best, ok
}

func (t task) record(a annotation) (labelled.Record, error) {
	if t.Data == nil {
		return labelled.Record{}, errors.New("data is missing")
	}
	r, err := labelled.ParseFields(t.Data)
	r.DocumentID = cmp.Or(r.DocumentID, fmt.Sprint("task-", t.ID))
	r.PageNumber = cmp.Or(r.PageNumber, 1)
	r.Regions = a.regions()
	return r, err
}

// regions gathers the results of each region into one mark.
func (a annotation) regions() (marks []labelled.Mark) {
	indexes := map[string]int{}
	for _, r := range a.Result {
		if r.Value.Start == nil && r.Value.X == nil { // a relation, or a remark on the whole page
			continue
		}
		id := r.regionID()
		if _, seen := indexes[id]; !seen {
			indexes[id] = len(marks)
			marks = append(marks, labelled.Mark{})
		}
		r.applyTo(&marks[indexes[id]])
	}
	return marks
}

func (r result) regionID() string {
	if r.ID == "" && r.Value.Start != nil && r.Value.End != nil {
		return fmt.Sprint(*r.Value.Start, "-", *r.Value.End)
	}
	return r.ID
}

func (r result) applyTo(mark *labelled.Mark) {
	v := r.Value
	mark.Start = cmp.Or(mark.Start, v.Start)
	mark.End = cmp.Or(mark.End, v.End)
	switch text := v.Text.(type) {
	case string:
		mark.Text = cmp.Or(mark.Text, strings.ReplaceAll(text, `\n`, "\n")) // Label Studio writes a line break so
	case []any:
		if mark.Start == nil && r.FromName != labelName {
			mark.Text = strings.TrimSpace(fmt.Sprintln(text...))
		}
	}
	names := slices.Concat(v.Labels, v.RectangleLabels, v.Choices)
	for _, path := range v.Taxonomy {
		names = append(names, strings.Join(path, "-"))
	}
	for _, name := range names {
		switch {
		case name == "continued":
			mark.Continued = true
		case name == "continues":
			mark.Continues = true
		case r.FromName != kindName && (r.Type == "taxonomy" || strings.Count(name, "-") == 2):
			mark.Label = name
		case r.Type != "choices" || r.FromName == kindName:
			mark.Kind = name
		}
	}
}
