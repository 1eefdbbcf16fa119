// Package assemble is the document tier: it joins page results into revisions, and writes their provisions and changes.
//
// Kafka is its only store. Each partition of the page results has a partition of the compacted state topic, and one
// goroutine, its owner. A version goes through these stages:
//
//  1. Its pages are stored in the state topic as they come (batch.go).
//  2. Once they have all come, or no more come, the owner stores a plan: which pages make the version (pending.go).
//  3. The owner carries out the plan, which is called a step. It writes a revision (step.go) or holds the version
//     (hold.go).
//  4. It stores a snapshot of the revision and then a checkpoint, which says that the step is done.
//  5. It deletes the pages, the plan, and the previous snapshot and checkpoint (state.go).
//
// An owner that finds a plan with no checkpoint carries it out again, and writes the same events. Memory has where
// these records are, and no text. If delivery is exactly-once, all of an owner's writes are part of its partition's
// transactions (transaction.go). docs/architecture.md says why a crash or a paused process does no harm.
package assemble
