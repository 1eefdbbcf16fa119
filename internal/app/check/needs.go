package check

import (
	"maps"
	"slices"

	"github.com/segmentio/kafka-go"

	"regstream/config"
	"regstream/internal/kafka/events"
	"regstream/schemas"
)

const (
	read     = kafka.ACLOperationTypeRead
	write    = kafka.ACLOperationTypeWrite
	describe = kafka.ACLOperationTypeDescribe

	idempotentWrite = kafka.ACLOperationTypeIdempotentWrite
)

// needs is what a command needs of the cluster. The table of ACLs in docs/installing.md says the same.
type needs struct {
	rights map[string][]kafka.ACLOperationType // by topic
	topics []string                            // that it uses. A command that writes creates those that are missing.
	placed []string                            // that need as many partitions as documents are placed among
	tiers  []events.Tier
	events []schemas.Event // that it writes
}

func needsOf(command string, client *events.Client) *needs {
	cfg := client.Config
	n := &needs{rights: map[string][]kafka.ACLOperationType{}}
	if command == "publish" {
		n.use(write, cfg.Topics.Pages)
		n.events = []schemas.Event{new(schemas.Page)}
		if cfg.Registry.URL == "" { // it uses this only if it may
			n.topics = append(n.topics, cfg.Topics.Schemas)
		}
		return n
	}
	if command == "index" {
		names := cfg.Topics
		n.use(read, names.PageResults, names.DeadLetters, names.Changes, names.Clauses, names.Provisions, names.Documents)
		if cfg.Registry.URL == "" {
			n.use(read, names.Schemas)
		}
		return n
	}
	n.use(write, cfg.Topics.PageResults, cfg.Topics.DeadLetters)
	n.events = []schemas.Event{new(schemas.DeadLetter)}
	if cfg.Registry.URL == "" {
		n.use(read, cfg.Topics.Schemas)
		n.use(write, cfg.Topics.Schemas)
	}
	if command == "run" {
		n.addPageTier(client.PageTier(), cfg.Topics)
	}
	if command == "assemble" || cfg.Assemble.Enabled {
		n.addDocumentTier(client.DocumentTier(), cfg.Topics)
	} else {
		n.rights[cfg.Topics.State] = []kafka.ACLOperationType{describe}
	}
	return n
}

func (n *needs) addPageTier(tier events.Tier, names config.Topics) {
	n.tiers = append(n.tiers, tier)
	n.use(read, names.Pages)
	n.use(write, names.Snippets)
	n.events = append(n.events, new(schemas.Snippet), new(schemas.PageResult))
}

func (n *needs) addDocumentTier(tier events.Tier, names config.Topics) {
	n.tiers = append(n.tiers, tier)
	tables := []string{names.State, names.Clauses, names.Provisions, names.Documents}
	n.use(read, names.PageResults)
	n.use(read, tables...)
	n.use(write, tables...)
	n.use(write, names.Changes)
	n.placed = slices.Concat(tables, []string{names.PageResults})
	n.events = append(n.events, new(schemas.Clause), new(schemas.Provision), new(schemas.Change), new(schemas.Document))
}

func (n *needs) use(operation kafka.ACLOperationType, topics ...string) {
	for _, topic := range topics {
		n.rights[topic] = append(n.rights[topic], operation)
		if !slices.Contains(n.topics, topic) {
			n.topics = append(n.topics, topic)
		}
	}
}

func (n *needs) onlyReads() bool { return len(n.events) == 0 }

// allTopics lists every topic that the command may ask about.
func (n *needs) allTopics() []string {
	all := slices.AppendSeq(slices.Clone(n.topics), maps.Keys(n.rights))
	slices.Sort(all)
	return slices.Compact(all)
}
