package example;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.avro.message.BinaryMessageDecoder;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import regstream.Snippet;

/** Prints each of regstream's snippets once. Arguments: BROKERS [TOPIC [COUNT [SCHEMAS_TOPIC]]]. */
public final class Subscriber {
  public static void main(String[] args) throws IOException {
    String brokers = args.length > 0 ? args[0] : "127.0.0.1:9092";
    String topic = args.length > 1 ? args[1] : "regulation.snippets";
    int count = args.length > 2 ? Integer.parseInt(args[2]) : Integer.MAX_VALUE;
    String schemasTopic = args.length > 3 ? args[3] : "regulation.schemas";

    // Avro makes objects only of the classes that it is told to trust. It reads this once, at first use.
    System.setProperty("org.apache.avro.SERIALIZABLE_PACKAGES", "regstream");
    System.setProperty("org.slf4j.simpleLogger.defaultLogLevel", "warn");

    // It reads an event of another release with that release's schema, and resolves it to our Snippet class.
    BinaryMessageDecoder<Snippet> decoder = Snippet.createDecoder(new SchemasTopic(brokers, schemasTopic));
    PrintStream out = new PrintStream(System.out, true, StandardCharsets.UTF_8);
    // A snippet that comes again has the same id. In your database, make id the primary key.
    Set<String> seen = new HashSet<>();
    Map<String, Object> settings = Map.of(
        "bootstrap.servers", brokers,
        "group.id", "java-example",
        "auto.offset.reset", "earliest",
        "isolation.level", "read_committed", // the default gives aborted records too
        "enable.auto.commit", false);
    try (var consumer = new KafkaConsumer<>(settings, new StringDeserializer(), new ByteArrayDeserializer())) {
      consumer.subscribe(List.of(topic));
      while (seen.size() < count) {
        for (ConsumerRecord<String, byte[]> record : consumer.poll(Duration.ofSeconds(1))) {
          Snippet snippet = decoder.decode(record.value());
          if (seen.add(snippet.getId())) {
            out.println(String.join(" ", snippet.getId(), snippet.getKind(), snippet.getLabel(), snippet.getText()));
          }
        }
        consumer.commitSync(); // only once the snippets are stored
      }
    }
  }
}
