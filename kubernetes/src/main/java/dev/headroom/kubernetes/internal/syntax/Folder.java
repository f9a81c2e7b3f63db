package dev.headroom.kubernetes.internal.syntax;

import dev.headroom.kubernetes.InvalidInputException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads the files of one folder. Support bundles hold many that are no Kubernetes objects, or not
 * even valid, so such a file is skipped. Its name and its text then tell whether that lost
 * anything.
 */
public final class Folder {
  private static final int MOST_NAMED = 5;
  private static final int MOST_SEARCHED = 4 << 20;

  /** What bundles call the files and folders of the kinds that bear on an answer. */
  private static final String TELLING_NAME =
      "(node|pod|pv|pvc|pdb|persistentvolume(claim)?|poddisruptionbudget|resourcequota|limitrange"
          + "|(storage|priority|runtime)class(es)?|(daemon|stateful)set)s?(errors)?";

  /** A kind, a key under which another object is only referred to, or a key of a node or a pod. */
  private static final String SIGN =
      "\\bkind[\"']?\\s{0,9}:\\s{0,9}[\"']?(?<kind>\\w{1,99}?)(List)?\\b"
          + "|(?<reference>involvedObject|ownerReferences|regarding|Ref)[\"']?:"
          + "|\\b(allocatable|containers)[\"']?\\s{0,9}:";

  /** Some bundles leave out every kind. Each of these is the only one with a certain field. */
  private static final List<List<String>> SHAPES =
      List.of(
          List.of("Node", "status", "allocatable"),
          List.of("Pod", "spec", "containers"),
          List.of("PodDisruptionBudget", "status", "disruptionsAllowed"),
          List.of("PersistentVolume", "spec", "persistentVolumeReclaimPolicy"),
          List.of("PersistentVolumeClaim", "status", "accessModes"),
          List.of("ResourceQuota", "status", "hard"),
          List.of("StorageClass", "volumeBindingMode"));

  /** Fields by which any other object without a kind shows that it may bear on an answer. */
  private static final Set<String> TELLING_FIELDS =
      Set.of(
          "accessModes",
          "allocatable",
          "containers",
          "hard",
          "jobTemplate",
          "maxUnavailable",
          "minAvailable",
          "nodeName",
          "provisioner",
          "template");

  private final Path path;
  private final ObjectReader reader;
  private int useless;

  private Folder(Path path, ObjectReader reader) {
    this.path = path;
    this.reader = reader;
  }

  /** Reads some files of a folder. A wrong value in an object, or a limit, still stops it. */
  public static void read(Path path, List<Path> files, ObjectReader reader) {
    Folder folder = new Folder(path, reader);
    for (Path file : files) {
      folder.read(file);
      if (file.endsWith(Path.of("insights-operator", "gathers.json"))) {
        reader
            .warnings()
            .addUnsimulated(path + ": an OpenShift Insights archive holds only some pods");
      }
    }
    if (folder.useless > MOST_NAMED) {
      int more = folder.useless - MOST_NAMED;
      reader.warnings().add(path + ": skipped " + more + " more of its files as of no use");
    }
  }

  private void read(Path file) {
    Source source = reader.source(file.toString());
    // Among manifests, kubectl would stop at whatever is no valid object.
    boolean strict = reader.warnings().isStrict();
    Strays strays = new Strays(strict);
    long before = reader.objectsRead();
    try (InputStream in = Formats.open(file)) {
      reader.read(source, in, strays);
    } catch (IOException e) {
      skipped(source.at(0, "cannot be read: " + e), true);
      return;
    } catch (InvalidInputException e) {
      if (!source.isMalformed()) {
        throw e;
      }
      boolean begun = reader.objectsRead() > before || strays.telling;
      skipped(
          String.valueOf(e.getMessage()),
          strict || begun || isTelling(file) || showsSigns(source, file));
      return;
    }
    if (strays.first.isEmpty()) {
      return;
    }
    if (strays.telling || reader.objectsRead() == before) {
      skipped(strays.first, strays.telling || isTelling(file));
    } else {
      reader.warnings().add(strays.first);
    }
  }

  /** What a valid file holds besides objects with a kind. */
  private static final class Strays implements ObjectReader.Strays {
    String first = "";
    boolean telling;
    private final boolean strict;

    Strays(boolean strict) {
      this.strict = strict;
    }

    @Override
    public void add(String message, Value stray, boolean fatal) {
      if (!telling) {
        telling =
            (strict && fatal)
                || (stray.has("metadata")
                    && (tells(stray) || tells(stray.get("spec")) || tells(stray.get("status"))));
        first = telling || first.isEmpty() ? message : first;
      }
    }

    @Override
    public void none(String message) {
      first = message;
    }

    @Override
    public String kindOf(Value object) {
      for (List<String> shape :
          !strict && object.has("metadata") ? SHAPES : List.<List<String>>of()) {
        Value at = object;
        for (String field : shape.subList(1, shape.size())) {
          at = at.has(field) ? at.get(field) : Values.absent(object);
        }
        if (at.isPresent()) {
          return shape.get(0);
        }
      }
      return "";
    }

    private static boolean tells(Value mapping) {
      return TELLING_FIELDS.stream().anyMatch(mapping::has);
    }
  }

  private void skipped(String fault, boolean mayMatter) {
    if (mayMatter) {
      reader.lose(fault);
    } else if (++useless <= MOST_NAMED) {
      reader.warnings().add("skipped a file that seems to be of no use: " + fault);
    }
  }

  /** Looks at the file's name and at its folder's, as in {@code pods/default.json}. */
  private boolean isTelling(Path file) {
    Path below = path.relativize(file);
    for (int i = Math.max(0, below.getNameCount() - 2); i < below.getNameCount(); i++) {
      String name = below.getName(i).toString().toLowerCase(Locale.ROOT);
      if (name.replaceAll("\\..*|[^a-z]", "").matches(TELLING_NAME)) {
        return true;
      }
    }
    return false;
  }

  /** Searches a file that cannot be parsed. What is too long or too short to tell may matter. */
  private boolean showsSigns(Source source, Path file) {
    String text;
    try (InputStream in = Files.newInputStream(file)) {
      text = Formats.head(source, in, MOST_SEARCHED);
    } catch (IOException e) {
      return true;
    }
    boolean referred = false;
    boolean hasKind = false;
    for (Matcher sign = Pattern.compile(SIGN).matcher(text); sign.find(); ) {
      String kind = sign.group("kind");
      if (kind == null ? sign.group("reference") == null : !referred && reader.reads(kind)) {
        return true;
      }
      hasKind |= kind != null && !referred && !kind.equals("List");
      referred = kind == null;
    }
    return text.length() >= MOST_SEARCHED / 4
        || (!hasKind && (text.contains("apiVersion") || text.indexOf(0) >= 0));
  }
}
