// Package apitest holds a server's answers to its OpenAPI file.
package apitest

import (
	"bytes"
	"io"
	"net/http"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"

	"regstream/internal/testkit/fixture"
)

// API is a valid OpenAPI file.
type API struct{ *openapi3.T }

// Load ends the test if the file is not valid.
func Load(t *testing.T, file string) API {
	t.Helper()
	spec, err := openapi3.NewLoader().LoadFromData([]byte(file))
	fixture.Must(t, err)
	fixture.Must(t, spec.Validate(t.Context()))
	return API{spec}
}

// Check fails the test unless the file allows an answer's status, headers and body. path is as the file writes it, such
// as /v1/documents/{id}.
func (api API) Check(t *testing.T, path string, answer *http.Response, body []byte) {
	t.Helper()
	request := answer.Request
	item := api.Paths.Find(path)
	if item == nil || item.GetOperation(request.Method) == nil {
		t.Errorf("the OpenAPI file lacks %s %s", request.Method, path)
		return
	}
	route := &routers.Route{Spec: api.T, Operation: item.GetOperation(request.Method)}
	err := openapi3filter.ValidateResponse(t.Context(), &openapi3filter.ResponseValidationInput{
		RequestValidationInput: &openapi3filter.RequestValidationInput{Request: request, Route: route},
		Status:                 answer.StatusCode,
		Header:                 answer.Header,
		Body:                   io.NopCloser(bytes.NewReader(body)),
		Options:                &openapi3filter.Options{IncludeResponseStatus: true},
	})
	if err != nil {
		t.Errorf("the answer to %s %s does not fit the OpenAPI file: %.500v", request.Method, request.URL.RequestURI(), err)
	}
}
