package events

import (
	"fmt"
	"strings"

	"regstream/consumer"
	"regstream/schemas"
)

// The key of a provision or a clause is its document's id, a slash and its own id. Every other event's key is its
// document's id.

// ProvisionKey gives the key of a provision or a clause, and of its tombstone.
func ProvisionKey(documentID, id string) string { return documentID + "/" + id }

// DocumentID gives the document that a record's key names.
func (c *Client) DocumentID(r consumer.Record) string {
	key := string(r.Key)
	if r.Topic != c.Config.Topics.Provisions && r.Topic != c.Config.Topics.Clauses {
		return key
	}
	return key[:max(strings.LastIndexByte(key, '/'), 0)]
}

// topicOf gives the topic that an event is written to.
func (c *Client) topicOf(event schemas.Event) string {
	names := &c.Config.Topics
	switch event.(type) {
	case *schemas.Page:
		return names.Pages
	case *schemas.Snippet:
		return names.Snippets
	case *schemas.PageResult:
		return names.PageResults
	case *schemas.Clause:
		return names.Clauses
	case *schemas.Provision:
		return names.Provisions
	case *schemas.Change:
		return names.Changes
	case *schemas.Document:
		return names.Documents
	case *schemas.DeadLetter:
		return names.DeadLetters
	}
	panic(fmt.Sprintf("%T has no topic", event))
}

// keyOf gives the key of an event of a document.
func keyOf(documentID string, event schemas.Event) string {
	switch event := event.(type) {
	case *schemas.Provision:
		return ProvisionKey(documentID, event.ID)
	case *schemas.Clause:
		return ProvisionKey(documentID, event.ID)
	}
	return documentID
}

// Where names a record's place for a person.
func Where(r consumer.Record) string {
	return fmt.Sprintf("%s partition %d offset %d", r.Topic, r.Partition, r.Offset)
}
