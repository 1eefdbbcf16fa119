// Package assemble is the document tier: it joins page results into revisions, and writes their provisions and changes.
//
// Kafka is its only store. Each partition of the page results has one of the compacted state topic, and one owner at a
// time. The owner keeps a ledger of where things are in that partition, and no text. docs/architecture.md gives the
// order of its writes, and why a crash or a paused process does no harm.
package assemble
