package dev.headroom.kubernetes;

import dev.headroom.kubernetes.internal.syntax.Folder;
import dev.headroom.kubernetes.internal.syntax.Formats;
import dev.headroom.kubernetes.internal.syntax.ObjectReader;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/** A file, or a folder of them. */
final class PathInput extends Input {
  private static final List<String> ENDINGS =
      List.of(".json", ".yaml", ".yml", ".jsonl", ".ndjson");

  private final Path path;

  PathInput(Path path) {
    super(path.toString());
    this.path = path;
  }

  @Override
  void readInto(ObjectReader reader) {
    if (!Files.isDirectory(path)) {
      read(path, reader::readWhole);
    } else {
      Folder.read(path, files(ENDINGS, ".json, .yaml or .yml"), reader);
    }
  }

  @Override
  void readEach(Reading reading) {
    List<String> endings = Stream.concat(ENDINGS.stream(), Stream.of(".csv", ".tsv")).toList();
    for (Path file : Files.isDirectory(path) ? files(endings, ".csv or .json") : List.of(path)) {
      read(file, reading);
    }
  }

  private List<Path> files(List<String> endings, String wanted) {
    List<Path> files = new ArrayList<>();
    collect(path, endings, new HashSet<>(), files);
    if (files.isEmpty()) {
      throw new InvalidInputException(path + ": the folder holds no " + wanted + " file");
    }
    return files;
  }

  private static void read(Path file, Reading reading) {
    try (InputStream in = Formats.open(file)) {
      reading.read(file.toString(), in);
    } catch (IOException e) {
      throw unreadable(file.toString(), e);
    }
  }

  /**
   * Follows links, each folder once. Hidden names are left out, such as a mounted volume's copies.
   */
  private static void collect(Path folder, List<String> endings, Set<Path> seen, List<Path> files) {
    List<Path> entries = new ArrayList<>();
    try (DirectoryStream<Path> listing = Files.newDirectoryStream(folder)) {
      if (seen.add(folder.toRealPath())) {
        listing.forEach(entries::add);
      }
    } catch (IOException e) {
      throw unreadable(folder.toString(), e);
    }
    Collections.sort(entries);
    for (Path entry : entries) {
      String name = String.valueOf(entry.getFileName()).toLowerCase(Locale.ROOT);
      if (name.startsWith(".")) {
        continue;
      }
      if (Files.isDirectory(entry)) {
        collect(entry, endings, seen, files);
      } else if (endings.stream()
          .anyMatch(end -> name.endsWith(end) || name.endsWith(end + ".gz"))) {
        files.add(entry);
      }
    }
  }
}
