package ingest

import (
	"context"
	"fmt"
	"net/http"
	"slices"

	"regstream/internal/app/status"
	"regstream/internal/httpserve"
)

// mostWaiting bounds the requests that wait for an outcome, since each polls the brokers.
const mostWaiting = 32

// publishAndWait calls published once Kafka has the pages, so that waiting keeps no other upload out.
func (h *handler) publishAndWait(ctx context.Context, u upload, published func()) (receipt, error) {
	leave, ok := enter(h.waiting)
	if !ok {
		return receipt{}, httpserve.Refuse(http.StatusTooManyRequests,
			"%d requests are waiting for an outcome already", mostWaiting)
	}
	defer leave()
	watch, err := h.topics.Watch(ctx)
	if err != nil {
		return receipt{}, httpserve.Refuse(http.StatusServiceUnavailable,
			"cannot wait, so nothing was published: %w", err)
	}
	publications, err := h.publish(ctx, u)
	if err != nil {
		return receipt{}, err
	}
	published()

	got := u.receipt
	ctx, cancel := context.WithTimeout(ctx, u.wait)
	defer cancel()
	defer context.AfterFunc(h.serving, cancel)()
	if got.Outcomes, err = watch.Outcomes(ctx, publications); err != nil {
		got.Warnings = append(got.Warnings, fmt.Sprintf("cannot read the outcome: %v", err))
	}
	return got, nil
}

func (r receipt) statusCode() int {
	failed := func(o status.Outcome) bool { return o.Done && !o.TookEffect() }
	unknown := func(o status.Outcome) bool { return !o.Done }
	switch {
	case slices.ContainsFunc(r.Outcomes, failed):
		return http.StatusConflict
	case len(r.Outcomes) > 0 && !slices.ContainsFunc(r.Outcomes, unknown):
		return http.StatusOK
	}
	return http.StatusAccepted
}
