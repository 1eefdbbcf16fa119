package httpserve

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
)

// refusal is an error with the status of its answer.
type refusal struct {
	status int
	error
}

// Refuse makes an error that is to be answered with a status.
func Refuse(status int, format string, args ...any) error {
	return refusal{status, fmt.Errorf(format, args...)}
}

// StatusOf gives the status of an error from [Refuse], and otherwise for any other error.
func StatusOf(err error, otherwise int) int {
	if refused, ok := errors.AsType[refusal](err); ok {
		return refused.status
	}
	return otherwise
}

// WriteJSON answers with a JSON body.
func WriteJSON(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // the client may have gone
}

// WriteError answers with an object whose field "error" is the message.
func WriteError(w http.ResponseWriter, status int, err error) {
	WriteJSON(w, status, map[string]string{"error": err.Error()})
}

// WriteRefusal is [WriteError] with the header that tells a client of an API what to do next.
func WriteRefusal(w http.ResponseWriter, code int, err error) {
	switch code {
	case http.StatusUnauthorized:
		w.Header().Set("WWW-Authenticate", "Bearer")
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		w.Header().Set("Retry-After", "2")
	}
	WriteError(w, code, err)
}
