package pipeline

import (
	"context"
	"strings"

	"regstream/internal/page/identifier"
	"regstream/schemas"
)

// canaryText has a heading and a provision, so that every model and annotator has something to read.
const canaryText = "1 Records\n\n1.1 A bank must keep its records under section 2 for five years."

// canary runs harmless text through all that a page meets after decoding. An error means that no page is to blame.
// tokens is the length of the suspect page's longest window, since a device may fail only on windows that long.
func (r *run) canary(ctx context.Context, tokens int) error {
	filler := &schemas.Page{Text: "a" + strings.Repeat(" a", max(0, tokens-3))} // and two special tokens
	if _, err := r.identify(ctx, filler); err != nil {
		return err
	}
	page := &schemas.Page{Text: canaryText}
	found, err := r.identify(ctx, page)
	if err != nil {
		return err
	}
	// The snippet is given, because most annotators run only on snippets, and a user's model may find none here.
	result := schemas.PageResult{Page: *page, Snippets: []schemas.Finding{{End: len(canaryText)}}}
	_, err = r.annotated(ctx, result, []rune(canaryText), found.Lines)
	return err
}

// identify finds a page's snippets, outside any batch.
func (r *run) identify(ctx context.Context, page *schemas.Page) (identifier.Found, error) {
	plan, err := r.plan(ctx, page, []rune(page.Text))
	if err != nil {
		return identifier.Found{}, err
	}
	if err := r.runSteps(ctx, plan); err != nil {
		return identifier.Found{}, err
	}
	if err := r.infer(ctx, plan.Windows); err != nil {
		return identifier.Found{}, err
	}
	return r.finishPlan(ctx, plan)
}
