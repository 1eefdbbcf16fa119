package example;

import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.message.SchemaStore;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;

/** Finds a writer's schema in the topic where regstream keeps them. The decoder asks once for each. */
record SchemasTopic(String brokers, String topic) implements SchemaStore {
  /** Returns null if the topic has no such schema. */
  @Override
  public Schema findByFingerprint(long fingerprint) {
    // The key has the bytes in the order that they have in an event, which is little-endian.
    String key = HexFormat.of().toHexDigits(Long.reverseBytes(fingerprint));
    Map<String, Object> settings = Map.of(
        "bootstrap.servers", brokers,
        "auto.offset.reset", "earliest",
        "allow.auto.create.topics", false);
    try (var consumer = new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
      List<TopicPartition> partitions =
          consumer.partitionsFor(topic).stream().map(p -> new TopicPartition(topic, p.partition())).toList();
      consumer.assign(partitions);
      Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
      while (partitions.stream().anyMatch(p -> consumer.position(p) < ends.get(p))) {
        for (ConsumerRecord<String, String> record : consumer.poll(Duration.ofSeconds(1))) {
          if (key.equals(record.key()) && record.value() != null) {
            return new Schema.Parser().parse(record.value());
          }
        }
      }
      return null;
    }
  }
}
