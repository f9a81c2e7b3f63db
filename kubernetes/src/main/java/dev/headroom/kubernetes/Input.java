package dev.headroom.kubernetes;

import dev.headroom.kubernetes.internal.collect.Kinds;
import dev.headroom.kubernetes.internal.decode.Kind;
import dev.headroom.kubernetes.internal.decode.KindSink;
import dev.headroom.kubernetes.internal.syntax.ObjectReader;
import dev.headroom.kubernetes.internal.syntax.ObjectSink;
import dev.headroom.kubernetes.internal.syntax.Warnings;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;

/**
 * Somewhere that Kubernetes objects come from: a file, a folder or a stream of JSON or YAML,
 * gzipped or not. Nothing is opened until it is read. One thread reads it at a time, in O(its
 * size).
 */
public abstract class Input {
  private final String name;

  Input(String name) {
    this.name = name;
  }

  /**
   * Returns a file, or the JSON and YAML files at any depth below a folder, in name order. In a
   * folder, a file that holds no valid objects is skipped with a warning.
   */
  public static Input of(Path path) {
    return new PathInput(path);
  }

  /**
   * Returns a stream, which can be read once and is left open.
   *
   * @param name what messages call it
   */
  public static Input of(String name, InputStream stream) {
    return new Input(name) {
      @Override
      void readEach(Reading reading) {
        try {
          reading.read(name, stream);
        } catch (IOException e) {
          throw unreadable(name, e);
        }
      }
    };
  }

  /**
   * Returns JSON or YAML that is at hand as text.
   *
   * @param name what messages call it
   */
  public static Input ofText(String name, String text) {
    return new Input(name) {
      @Override
      void readEach(Reading reading) {
        of(name, new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8))).readEach(reading);
      }
    };
  }

  /** Something done with the bytes of one file or stream. */
  interface Reading {
    void read(String name, InputStream bytes) throws IOException;
  }

  void readEach(Reading reading) {
    throw new InvalidInputException(name + ": a file or a stream is needed here");
  }

  void readInto(ObjectReader reader) {
    readEach(reader::readWhole);
  }

  /** As {@link #readInto(ObjectReader)}, for an input that must ask for each kind. */
  void readInto(ObjectReader reader, List<Kind> kinds) {
    readInto(reader);
  }

  /** Reads some inputs in their order, as one reading, and returns it. */
  static ObjectReader read(
      List<Input> inputs, ObjectSink sink, String namespace, Warnings warnings) {
    ObjectReader reader = new ObjectReader(sink, namespace, warnings);
    for (Input input : inputs) {
      input.readInto(reader, sink instanceof KindSink some ? some.kinds() : Kinds.ALL);
    }
    return reader;
  }

  static InvalidInputException unreadable(String name, IOException cause) {
    String reason;
    if (cause instanceof NoSuchFileException) {
      reason = "no such file or folder";
    } else if (cause instanceof AccessDeniedException) {
      reason = "permission denied";
    } else if (cause instanceof EOFException) {
      reason = "it ends too early; was the file cut short?";
    } else {
      reason = "cannot be read: " + cause.getMessage();
    }
    return new InvalidInputException(name + ": " + reason, cause);
  }

  /** Returns what messages call it. */
  @Override
  public final String toString() {
    return name;
  }
}
