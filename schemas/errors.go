package schemas

import "fmt"

// The values of [DeadLetter.Reason].
const (
	ReasonUndecodable    = "undecodable"      // the bytes are neither JSON nor framed Avro, or are damaged
	ReasonUnknownSchema  = "unknown_schema"   // the writer's schema is not to be found
	ReasonInvalidPage    = "invalid_page"     // a field is missing or has a wrong value
	ReasonPageTooLarge   = "page_too_large"   // the text is over limits.page_bytes
	ReasonOutputTooLarge = "output_too_large" // an event would not fit in a Kafka record
	ReasonPanic          = "panic"            // a stage panicked on the page twice
	ReasonModelError     = "model_error"      // the model keeps failing on the page, and works on other text
	ReasonTimeout        = "timeout"          // a stage overran limits.stage_timeout on the page twice
)

// Reasons lists the reasons that this release gives.
func Reasons() []string {
	return []string{
		ReasonUndecodable, ReasonUnknownSchema, ReasonInvalidPage, ReasonPageTooLarge,
		ReasonOutputTooLarge, ReasonPanic, ReasonTimeout, ReasonModelError,
	}
}

// RecordError is a fault in the record itself, so that trying again would not help. Any other error from this
// package is the environment's, such as a registry that is down. The message never holds page text.
type RecordError struct {
	Reason  string // one of the Reason constants
	Message string
}

func (e *RecordError) Error() string { return e.Message }

func recordErrorf(reason, format string, args ...any) *RecordError {
	return &RecordError{reason, fmt.Sprintf(format, args...)}
}
