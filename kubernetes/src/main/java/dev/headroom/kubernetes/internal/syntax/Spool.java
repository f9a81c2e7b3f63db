package dev.headroom.kubernetes.internal.syntax;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Holds objects, compressed, that cannot be decoded yet: the items of a typed list whose kind comes
 * after them, and manifests until the classes beside them are known.
 */
public final class Spool {
  private static final Token[] TOKENS = Token.values();

  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
  private final DataOutputStream out =
      new DataOutputStream(
          new BufferedOutputStream(
              new DeflaterOutputStream(bytes, new Deflater(Deflater.BEST_SPEED))));
  private final List<Source> sources = new ArrayList<>();

  public void add(Value object) {
    try {
      write(object, 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    sources.add(object.source);
  }

  /** Lines are written as differences, which repeat from item to item and so compress. */
  @SuppressWarnings("EnumOrdinal") // The bytes never leave this object.
  private void write(Value value, int parentLine) throws IOException {
    out.writeByte(value.type.ordinal());
    out.writeInt(value.line - parentLine);
    write(value.key);
    write(value.text);
    out.writeInt(value.size());
    for (Value child = value.first; child != null; child = child.next) {
      write(child, value.line);
    }
  }

  private void write(String text) throws IOException {
    byte[] encoded = text.getBytes(StandardCharsets.UTF_8);
    out.writeInt(encoded.length);
    out.write(encoded);
  }

  /** Hands back the objects in their order, as often as asked. Nothing can be added afterwards. */
  public void drain(Consumer<Value> each) {
    try {
      out.close();
      DataInputStream in =
          new DataInputStream(
              new BufferedInputStream(
                  new InflaterInputStream(new ByteArrayInputStream(bytes.toByteArray()))));
      for (Source source : sources) {
        each.accept(read(in, source, null));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Value read(DataInputStream in, Source source, @Nullable Value parent)
      throws IOException {
    Token type = TOKENS[in.readByte()];
    int line = in.readInt() + (parent == null ? 0 : parent.line);
    Value value = new Value(source, parent, read(in), line, type, read(in));
    Value last = null;
    for (int left = in.readInt(); left > 0; left--) {
      last = value.link(last, read(in, source, value));
    }
    return value;
  }

  private static String read(DataInputStream in) throws IOException {
    return new String(in.readNBytes(in.readInt()), StandardCharsets.UTF_8);
  }
}
