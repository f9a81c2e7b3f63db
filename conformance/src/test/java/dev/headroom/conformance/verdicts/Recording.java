package dev.headroom.conformance.verdicts;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.headroom.conformance.plane.Manifests;
import dev.headroom.conformance.plane.Ruling;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/**
 * What a real kube-scheduler decided about some pods on one cluster.
 *
 * @param cluster a {@code List}, as the API server returned it
 * @param profile the scheduler's profile, or null for the default
 * @param probes each has a {@code pod} as typed, and the fields of a {@link Ruling}. Some add
 *     {@code replicas}, the copies bound one after another; some {@code chosen}, the node picked,
 *     and {@code scores}, by node and plugin
 */
record Recording(String name, ObjectNode cluster, JsonNode profile, List<ObjectNode> probes) {
  /** Reads gzipped JSON, one recording a line. */
  static List<Recording> readAll(InputStream gzipped) throws IOException {
    try (InputStream in = new GZIPInputStream(gzipped)) {
      return Manifests.JSON.readerFor(Recording.class).<Recording>readValues(in).readAll();
    }
  }

  /** Writes this recording as a file that {@link #readAll} reads. */
  void save(Path file) throws IOException {
    Manifests.JSON.writeValue(new GZIPOutputStream(Files.newOutputStream(file)), this);
  }

  static long probesWith(String field, List<Recording> recordings) {
    return recordings.stream()
        .flatMap(each -> each.probes.stream())
        .filter(probe -> probe.has(field))
        .count();
  }

  @Override
  public String toString() {
    return name;
  }
}
