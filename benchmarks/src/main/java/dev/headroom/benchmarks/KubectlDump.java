package dev.headroom.benchmarks;

import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.Yaml;

/**
 * Writes a cluster as {@code kubectl get nodes,pods -A} does: indented, with sorted keys and full
 * statuses. It has 30 pods a node, in services of 50 replicas.
 *
 * <pre>KubectlDump FILE.json|FILE.yaml [NODES]</pre>
 */
public final class KubectlDump {
  private static final Pattern PLACEHOLDER = Pattern.compile("\\$([A-Z]+)");
  private static final Instant START = Instant.parse("2025-01-01T00:00:00Z");
  private static final List<String> CPUS = List.of("100m", "200m", "250m", "500m", "750m");
  private static final List<String> MEMORIES = List.of("128Mi", "256Mi", "512Mi", "2Gi", "4Gi");

  private final boolean yaml;
  private final Writer out;
  private final Random random = new Random(1);
  private final Map<String, String> values = new HashMap<>();
  private int written;

  private KubectlDump(boolean yaml, Writer out) {
    this.yaml = yaml;
    this.out = out;
  }

  public static void main(String[] args) throws IOException {
    if (args.length == 0) {
      throw new IllegalArgumentException("usage: KubectlDump FILE.json|FILE.yaml [NODES]");
    }
    write(Path.of(args[0]), args.length > 1 ? Integer.parseInt(args[1]) : 5_000);
  }

  static void write(Path file, int nodes) throws IOException {
    try (Writer out = Files.newBufferedWriter(file)) {
      new KubectlDump(file.toString().endsWith(".yaml"), out).cluster(nodes);
    }
  }

  private void cluster(int nodes) throws IOException {
    out.write(
        yaml ? "apiVersion: v1\nitems:\n" : "{\n    \"apiVersion\": \"v1\",\n    \"items\": [\n");
    String node = template("kubectl-node.yaml");
    for (int i = 0; i < nodes; i++) {
      values.put("NODE", "node-" + i);
      values.put("ZONE", "zone-" + "abc".charAt(i % 3));
      item(node);
    }
    String pod = template("kubectl-pod.yaml");
    for (int i = 0; i < 30 * nodes; i++) {
      if (i % 50 == 0) {
        values.put("APP", "svc-" + i / 50);
        values.put("CPU", CPUS.get(random.nextInt(CPUS.size())));
        values.put("MEMORY", MEMORIES.get(random.nextInt(MEMORIES.size())));
      }
      values.put("NODE", "node-" + i % nodes);
      item(pod);
    }
    out.write(yaml ? "\nkind: List\n" : "\n    ],\n    \"kind\": \"List\"\n}\n");
  }

  private void item(String template) throws IOException {
    values.put("SERIAL", Integer.toString(written));
    values.put("UID", new UUID(random.nextLong(), random.nextLong()).toString());
    values.put("TIME", START.plusSeconds(written).toString());
    out.write(written++ == 0 ? "" : yaml ? "\n" : ",\n");
    out.write(PLACEHOLDER.matcher(template).replaceAll(name -> values.get(name.group(1))));
  }

  private String template(String resource) throws IOException {
    String text;
    try (InputStream in = KubectlDump.class.getResourceAsStream(resource)) {
      text = new String(in.readAllBytes(), StandardCharsets.UTF_8);
    }
    if (yaml) {
      return "- " + text.indent(2).strip();
    }
    DefaultIndenter indenter = new DefaultIndenter("    ", "\n");
    DefaultPrettyPrinter printer =
        new DefaultPrettyPrinter(
            Separators.createDefaultInstance()
                .withObjectFieldValueSpacing(Separators.Spacing.AFTER));
    Object object = new Yaml().load(text);
    return new ObjectMapper()
        .writer(printer.withArrayIndenter(indenter).withObjectIndenter(indenter))
        .writeValueAsString(object)
        .indent(8)
        .stripTrailing();
  }
}
