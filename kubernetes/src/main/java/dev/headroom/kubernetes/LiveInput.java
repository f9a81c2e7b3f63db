package dev.headroom.kubernetes;

import static java.net.HttpURLConnection.HTTP_FORBIDDEN;
import static java.net.HttpURLConnection.HTTP_GONE;
import static java.net.HttpURLConnection.HTTP_NOT_FOUND;
import static java.net.HttpURLConnection.HTTP_OK;
import static java.net.HttpURLConnection.HTTP_UNAVAILABLE;

import dev.headroom.kubernetes.internal.collect.Kinds;
import dev.headroom.kubernetes.internal.decode.ApiStatus;
import dev.headroom.kubernetes.internal.decode.Kind;
import dev.headroom.kubernetes.internal.live.Discovery;
import dev.headroom.kubernetes.internal.live.Lists;
import dev.headroom.kubernetes.internal.live.ServerVersion;
import dev.headroom.kubernetes.internal.syntax.ObjectReader;
import dev.headroom.kubernetes.internal.syntax.Warnings;
import dev.headroom.kubernetes.internal.transport.Api;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.ObjIntConsumer;
import java.util.function.Predicate;

/** Lists every served kind. Pages go to the reader as bytes, as files do. */
final class LiveInput extends Input {
  /** Without one of these, an answer may be more hopeful than the truth. */
  private static final Set<String> RESTRICTING =
      Set.of(
          "namespaces",
          "resourcequotas",
          "limitranges",
          "runtimeclasses",
          "poddisruptionbudgets",
          "daemonsets",
          "csinodes",
          "csidrivers",
          "volumeattachments");

  private final Api api;
  private final ObjIntConsumer<String> progress;

  LiveInput(Api api, ObjIntConsumer<String> progress) {
    super(api.address());
    this.api = api;
    this.progress = progress;
  }

  @Override
  void readInto(ObjectReader reader, List<Kind> kinds) {
    Predicate<String> served = null;
    Set<String> found = new HashSet<>();
    for (Kind kind : kinds) {
      if (!kind.plural().isEmpty() && reader.reads(kind.name())) {
        String resource = kind.plural() + "." + kind.group();
        if (Kinds.CUSTOM.contains(kind)) {
          served = served == null ? Discovery.served(api) : served;
          if (found.contains(resource) || !served.test(kind.apiVersion())) {
            continue;
          }
        }
        try {
          long before = reader.objectsRead();
          list(kind, reader);
          if (reader.objectsRead() > before) {
            // Another version would give the same objects again.
            found.add(resource);
          }
        } catch (IOException | InvalidInputException e) {
          throw new UncheckedIOException(
              "cannot list " + kind.plural() + " at " + this + ": " + e.getMessage(),
              e instanceof IOException io ? io : new IOException(e));
        }
      }
    }
    try {
      reader.serverRuns(ServerVersion.ask(api));
    } catch (IOException e) {
      reader
          .warnings()
          .add(
              "cannot ask the server's version ("
                  + e.getMessage()
                  + "), so the kubelets' stands in");
    }
  }

  private void list(Kind kind, ObjectReader reader) throws IOException {
    long before = reader.objectsRead();
    String token = "";
    do {
      Lists.Page page = Lists.page(api, kind, "", token);
      String next;
      if (page.code() == HTTP_OK) {
        next = reader.read(kind.plural() + " of " + this, new ByteArrayInputStream(page.body()));
        progress.accept(kind.plural(), (int) (reader.objectsRead() - before));
      } else {
        next = afterRefusal(kind, page, token.isEmpty(), reader.warnings());
      }
      if (!next.isEmpty() && next.equals(token)) {
        throw new IOException("the server repeats one page");
      }
      token = next;
    } while (!token.isEmpty());
  }

  /** Returns the token to go on with, or an empty string to go without the kind. */
  private static String afterRefusal(
      Kind kind, Lists.Page response, boolean firstPage, Warnings warnings) throws IOException {
    ApiStatus status = ApiStatus.of(response.body());
    int code = response.code();
    boolean optional = firstPage && !Lists.isRequired(kind);
    if (code == HTTP_GONE && !status.nextPage().isEmpty()) {
      warnings.add(
          "listing " + kind.plural() + " took so long that its pages are from different moments");
      return status.nextPage();
    }
    if (optional && (Kinds.METRICS.contains(kind) || Kinds.CUSTOM.contains(kind))) {
      return "";
    }
    if (optional && code == HTTP_NOT_FOUND && !Kinds.ALL.contains(kind)) {
      warnings.addUnsimulated(
          "the server has no %s in %s, which a plugin reads"
              .formatted(kind.plural(), kind.apiVersion()));
    } else if (optional && (code == HTTP_FORBIDDEN || code == HTTP_UNAVAILABLE)) {
      String warning =
          "listing %s is %s, so answers leave them out"
              .formatted(kind.plural(), code == HTTP_FORBIDDEN ? "forbidden" : "unavailable");
      if (RESTRICTING.contains(kind.plural()) || !Kinds.ALL.contains(kind)) {
        warnings.addUnsimulated(warning);
      } else {
        warnings.add(warning);
      }
    } else if (!optional || code != HTTP_NOT_FOUND) {
      throw new IOException(response.refusal());
    }
    return "";
  }
}
