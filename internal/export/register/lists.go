package register

import (
	"strconv"
	"strings"

	"regstream/internal/export/sheet"
	"regstream/schemas"
)

// list gives the cell of a field that has several items. An item with nothing to say keeps its place, so that the cells
// of one field line up.
func list[T any](items []T, describe func(T) string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = describe(item)
	}
	if strings.Join(texts, "") == "" {
		return ""
	}
	text := []rune(strings.Join(texts, " | "))
	if len(text) > sheet.CellRunes {
		return string(text[:sheet.CellRunes-1]) + "…"
	}
	return string(text)
}

func riskScore(risk schemas.Risk) string { return risk.ID + " (" + number(risk.Score) + ")" }

func limitText(limit schemas.TimeLimit) string { return limit.Text }

func relation(limit schemas.TimeLimit) string { return limit.Relation }

func duration(limit schemas.TimeLimit) string {
	if limit.BusinessDays {
		return limit.Duration + " (business days)"
	}
	return limit.Duration
}

func day(limit schemas.TimeLimit) string {
	if limit.DayOfYear != "" {
		return "each year on " + strings.TrimPrefix(limit.DayOfYear, "--")
	}
	return limit.Date
}

func trigger(limit schemas.TimeLimit) string {
	if limit.Trigger == nil {
		return ""
	}
	return limit.Trigger.Text
}

// amount gives the words of one whose currency is in doubt.
func amount(a schemas.Amount) string {
	if a.Unit == "" {
		return a.Text
	}
	return strconv.FormatFloat(a.Value, 'f', -1, 64) + " " + a.Unit
}

// reference adds the instrument to a unit of another document.
func reference(link schemas.Link) string {
	if link.Instrument == "" || strings.Contains(link.Text, link.Instrument) {
		return link.Text
	}
	return link.Text + " (" + link.Instrument + ")"
}

func amendment(a schemas.Amendment) string {
	if len(a.Targets) == 0 {
		return Instruction(a.Action, a.Part, []string{a.Instrument})
	}
	return Instruction(a.Action, a.Part, a.Targets) + " (" + a.Instrument + ")"
}

// Instruction gives what an amendment does, such as "delete the second subparagraph in Article 12(1)".
func Instruction(action, part string, targets []string) string {
	switch {
	case part == "":
		return strings.TrimSpace(action + " " + strings.Join(targets, ", "))
	case len(targets) == 0:
		return action + " " + part
	}
	return action + " " + part + " in " + strings.Join(targets, ", ")
}
