package dev.headroom.kubernetes;

import dev.headroom.kubernetes.internal.collect.Kinds;
import dev.headroom.kubernetes.internal.collect.PluginKinds;
import dev.headroom.kubernetes.internal.decode.KindSink;
import dev.headroom.kubernetes.internal.syntax.DumpWriter;
import dev.headroom.kubernetes.internal.syntax.Warnings;
import dev.headroom.predicates.internal.contract.Kept;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.zip.GZIPOutputStream;

/**
 * Saves a cluster's state as one Kubernetes {@code List} in JSON, which reads back as the same
 * cluster. It holds only the fields that Headroom reads: no commands, environment values, secrets
 * or unrelated annotations, and of images only a digest of the name. Objects stream through one at
 * a time. Thread-safe.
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
    return write(inputs, VersionChoice.DETECTED, out);
  }

  /**
   * As {@link #write(List, OutputStream)}, but also keeps what the plugins of a choice {@linkplain
   * VersionChoice#withPluginsOf ask for}. The version and gates are not saved.
   */
  public static List<String> write(List<Input> inputs, VersionChoice choice, OutputStream out)
      throws IOException {
    Kept kept = choice.kept();
    DumpWriter writer = new DumpWriter(out);
    Warnings warnings = new Warnings();
    KindSink sink =
        new KindSink(PluginKinds.added(Kinds.ALL, kept), (kind, object) -> writer.add(object));
    int serverMinor = KubernetesReader.readState(inputs, sink, kept, warnings);
    List<String> all = warnings.drain();
    writer.finish(serverMinor, kept.phrases(), all, warnings.unsimulated());
    return all;
  }

  /**
   * Writes a file that only its owner can read, gzipped if its name ends in {@code .gz}. The file
   * appears whole or not at all: after a failure or Ctrl-C, an earlier one is as it was.
   *
   * @return the warnings of the reading, which the dump also keeps
   * @throws InvalidInputException if an input is unreadable
   */
  public static List<String> save(List<Input> inputs, Path file) throws IOException {
    return save(inputs, VersionChoice.DETECTED, file);
  }

  /** As {@link #save(List, Path)}, but also keeps what the plugins of a choice ask for. */
  public static List<String> save(List<Input> inputs, VersionChoice choice, Path file)
      throws IOException {
    return save(file, out -> write(inputs, choice, out));
  }

  /** Writes a dump, and returns its warnings. */
  interface Content {
    List<String> writeTo(OutputStream out) throws IOException;
  }

  static List<String> save(Path file, Content content) throws IOException {
    if (Files.exists(file) && !Files.isRegularFile(file)) {
      // A device or a pipe is written to, never replaced.
      try (OutputStream out = Files.newOutputStream(file)) {
        return content.writeTo(out);
      }
    }
    Path target = Files.exists(file) ? file.toRealPath() : file.toAbsolutePath();
    Path draft = Files.createTempFile(target.getParent(), ".headroom-", ".tmp");
    // A signal ends the process without running the finally block.
    draft.toFile().deleteOnExit();
    try {
      List<String> warnings;
      try (OutputStream plain = Files.newOutputStream(draft);
          OutputStream out =
              file.toString().endsWith(".gz") ? new GZIPOutputStream(plain, 1 << 16) : plain) {
        warnings = content.writeTo(out);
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
