package dev.headroom.kubernetes;

import dev.headroom.kubernetes.internal.decode.KindSink;
import dev.headroom.kubernetes.internal.decode.Kinds;
import dev.headroom.kubernetes.internal.syntax.DumpWriter;
import dev.headroom.kubernetes.internal.syntax.Warnings;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.zip.GZIPOutputStream;

/**
 * Saves a cluster's state as one Kubernetes {@code List} in JSON, which reads back as the same
 * cluster. It holds only the fields that Headroom reads: no images, commands, environment values,
 * secrets or unrelated annotations. Objects stream through one at a time. Thread-safe.
 */
public final class Dump {
  private Dump() {}

  /**
   * Writes to a stream, and leaves it open.
   *
   * @return the warnings of the reading, which the dump also keeps
   * @throws InvalidInputException if an input is unreadable
   */
  public static List<String> write(List<Input> inputs, OutputStream out) throws IOException {
    DumpWriter writer = new DumpWriter(out);
    Warnings warnings = new Warnings();
    KindSink sink =
        new KindSink(
            Kinds.ALL,
            (kind, object) -> {
              try {
                writer.write(object);
              } catch (IOException e) {
                throw new UncheckedIOException("cannot write the dump: " + e.getMessage(), e);
              }
            });
    Input.read(inputs, sink, KubernetesReader.DEFAULT_NAMESPACE, warnings);
    List<String> all = warnings.drain();
    writer.finish(all);
    return all;
  }

  /**
   * Writes a file that only its owner can read, gzipped if its name ends in {@code .gz}. The file
   * appears whole or not at all: after a failure, an earlier one is as it was.
   *
   * @return the warnings of the reading, which the dump also keeps
   * @throws InvalidInputException if an input is unreadable
   */
  public static List<String> save(List<Input> inputs, Path file) throws IOException {
    if (Files.exists(file) && !Files.isRegularFile(file)) {
      // A device or a pipe is written to, never replaced.
      try (OutputStream out = Files.newOutputStream(file)) {
        return write(inputs, out);
      }
    }
    Path target = Files.exists(file) ? file.toRealPath() : file.toAbsolutePath();
    Path draft = Files.createTempFile(target.getParent(), ".headroom-", ".tmp");
    try {
      List<String> warnings;
      try (OutputStream plain = Files.newOutputStream(draft);
          OutputStream out =
              file.toString().endsWith(".gz") ? new GZIPOutputStream(plain, 1 << 16) : plain) {
        warnings = write(inputs, out);
      }
      try (FileChannel channel = FileChannel.open(draft, StandardOpenOption.WRITE)) {
        channel.force(true);
      }
      Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
      return warnings;
    } finally {
      Files.deleteIfExists(draft);
    }
  }
}
