package dev.headroom.kubernetes;

import static dev.headroom.kubernetes.Texts.cluster;
import static dev.headroom.kubernetes.Texts.podWith;
import static dev.headroom.kubernetes.Texts.podWithResources;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.core.ClusterObjects;
import dev.headroom.core.PersistentVolume;
import dev.headroom.core.ResourceQuota;
import dev.headroom.core.Resources;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.io.SequenceInputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The module's tests run in a 256 MB heap, so these also show that each refusal comes in time. */
class LimitsTest {
  private static String many(int count, IntFunction<String> each) {
    return IntStream.range(0, count).mapToObj(each).collect(Collectors.joining(","));
  }

  private static Arguments limit(String name, Supplier<String> text) {
    return Arguments.of(name, text);
  }

  static Stream<Arguments> excesses() {
    String json = "{\"kind\":\"Pod\",\"metadata\":{\"name\":\"p\"},\"spec\":{%s}}";
    return Stream.of(
        limit("256 levels of nesting", () -> json.formatted("\"x\":" + "[".repeat(100_000))),
        limit("256 levels of nesting", () -> "[".repeat(100_000)),
        limit("256 levels of nesting", () -> "x: " + "[".repeat(100_000)),
        limit(
            "256 levels of nesting",
            () -> "x: [&a0 1," + many(300, i -> "&a" + (i + 1) + " [*a" + i + "]") + "]"),
        limit(
            "10,000,000 values from YAML alias expansion",
            () ->
                "x: [&a0 1,"
                    + many(30, i -> "&a" + (i + 1) + " [" + many(9, j -> "*a" + i) + "]")
                    + "]"),
        limit("500,000 values under YAML anchors", () -> "x: &a [" + "1,".repeat(500_000) + "]"),
        limit(
            "2,097,152 characters in a string",
            () -> json.formatted("\"nodeName\":\"" + "x".repeat(3 << 20) + "\"")),
        limit("2,097,152 characters in a YAML line", () -> "x: " + "word ".repeat(1 << 20)),
        limit(
            "8,388,608 characters in a YAML value",
            () -> "x: |\n" + (" " + "x".repeat(99) + "\n").repeat(90_000)),
        limit(
            "250,000 values in one object",
            () -> json.formatted("\"tolerations\":[" + "{},".repeat(300_000) + "]")),
        limit(
            "8,388,608 characters in one object",
            () ->
                json.formatted(
                    "\"tolerations\":[" + ("\"" + "x".repeat(1 << 20) + "\",").repeat(9) + "]")),
        limit(
            "5,000 keys in one mapping",
            () -> podWith("nodeSelector: {" + many(5_001, i -> "k" + i + ": v") + "}")),
        limit(
            "256 resource names",
            () -> podWithResources("limits: {" + many(257, i -> "a/r" + i + ": 1") + "}")),
        limit(
            "500 containers in one pod",
            () -> podWith("initContainers: [" + many(501, i -> "{}") + "]")));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("excesses")
  void refusalNamesTheLimit(String limit, Supplier<String> text) {
    assertThatThrownBy(() -> cluster(text.get()))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageStartingWith("in.yaml:")
        .hasMessageEndingWith("passes the limit of " + limit);
  }

  @Test
  void boundsTooLargeToCountMeanNoLimit() {
    ClusterObjects objects =
        cluster(
                "{kind: PersistentVolume, metadata: {name: v}, spec: {capacity: {storage: 8Ei}}}",
                "{kind: ResourceQuota, metadata: {name: q}, spec: {hard: {limits.cpu: 1E, memory: 1e30}}}")
            .objects();
    assertThat(objects.list(PersistentVolume.class).get(0).offer().bytes())
        .isEqualTo(Long.MAX_VALUE);
    assertThat(objects.list(ResourceQuota.class).get(0).hard())
        .isEqualTo(
            Resources.NONE.with("limits.cpu", Long.MAX_VALUE).with("memory", Long.MAX_VALUE));
    assertThatThrownBy(
            () ->
                cluster("{kind: ResourceQuota, metadata: {name: q}, spec: {hard: {memory: 9EB}}}"))
        .hasMessageContaining("is not a quantity");
  }

  @Test
  void refusesAGzipBomb() throws IOException {
    ByteArrayOutputStream bomb = new ByteArrayOutputStream();
    byte[] spaces = " ".repeat(1 << 20).getBytes(StandardCharsets.UTF_8);
    try (OutputStream out = new GZIPOutputStream(bomb)) {
      out.write('[');
      for (int i = 0; i < 66; i++) {
        out.write(spaces);
      }
    }
    assertThatThrownBy(
            () ->
                KubernetesReader.readCluster(
                    List.of(Input.of("in", new ByteArrayInputStream(bomb.toByteArray())))))
        .hasMessage("in: passes the limit of 500 decompressed bytes for each compressed byte");
  }

  @Test
  void refusesAnOversizedFileUnread(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("sparse.json");
    try (RandomAccessFile sparse = new RandomAccessFile(file.toFile(), "rw")) {
      sparse.setLength((32L << 30) + 1);
    }
    assertThatThrownBy(() -> KubernetesReader.readCluster(file))
        .hasMessageEndingWith("bytes in one input");
  }

  /** Each pod has 16 KB that is not read, so the list is larger than the heap. */
  @ParameterizedTest
  @ValueSource(strings = {"List", "PodList"})
  void listLargerThanTheHeapStreamsThoughItsKindComesLast(String kind) {
    int pods = 20_000;
    String item =
        (kind.equals("List") ? "{\"kind\":\"Pod\"," : "{")
            + "\"spec\":{\"containers\":[{\"image\":\""
            + "x".repeat(16_000)
            + "\"}]},\"metadata\":{\"name\":\"p";
    Iterator<InputStream> parts =
        IntStream.rangeClosed(-1, pods)
            .mapToObj(
                i ->
                    i < 0
                        ? "{\"items\":["
                        : i < pods ? item + i + "\"}}," : "],\"kind\":\"" + kind + "\"}")
            .<InputStream>map(
                text -> new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8)))
            .iterator();
    InputStream list =
        new SequenceInputStream(
            new java.util.Enumeration<>() {
              @Override
              public boolean hasMoreElements() {
                return parts.hasNext();
              }

              @Override
              public InputStream nextElement() {
                return parts.next();
              }
            });
    assertThat(KubernetesReader.readCluster(List.of(Input.of("in", list))).pods()).hasSize(pods);
  }
}
