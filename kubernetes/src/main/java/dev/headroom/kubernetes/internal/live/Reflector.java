package dev.headroom.kubernetes.internal.live;

import static java.net.HttpURLConnection.HTTP_FORBIDDEN;
import static java.net.HttpURLConnection.HTTP_GONE;
import static java.net.HttpURLConnection.HTTP_INTERNAL_ERROR;
import static java.net.HttpURLConnection.HTTP_NOT_FOUND;
import static java.net.HttpURLConnection.HTTP_OK;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.headroom.kubernetes.internal.collect.Kinds;
import dev.headroom.kubernetes.internal.decode.Kind;
import dev.headroom.kubernetes.internal.transport.Api;
import dev.headroom.kubernetes.internal.transport.Waits;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Lists one kind and then watches it, on a thread of its own, until it is stopped. Mirrors
 * client-go's {@code Reflector}.
 *
 * <p>A quiet kind and a dead connection look alike. So the server is asked to end each watch after
 * half a minute, and one that stays silent for longer is given up, on any version of HTTP.
 */
public final class Reflector {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Duration WINDOW = Duration.ofSeconds(30);
  private static final Duration SILENCE = WINDOW.plusSeconds(10);
  private static final Duration FIRST_PAUSE = Duration.ofMillis(100);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(5);

  /** For a kind that is forbidden, not served or only ever listed, which seldom changes. */
  private static final Duration LONGEST_IDLE_PAUSE = Duration.ofSeconds(30);

  private static final class Refused extends IOException {
    private static final long serialVersionUID = 1L;

    final int code;

    Refused(int code, String message) {
      super(message);
      this.code = code;
    }
  }

  private final Api api;
  private final Kind kind;
  private final KindStore store;
  private final Contact contact;
  private final String filter;
  private final Thread thread;
  private volatile Api.@Nullable Response stream;

  /** Where the next watch starts, or null if a list must come first. */
  private @Nullable String version;

  private Duration invitedPause = Duration.ZERO;

  /** Returns a reflector for each kind. Nodes must come first. */
  public static List<Reflector> of(Api api, List<Kind> kinds, MirrorFeed feed) {
    List<Reflector> all = new ArrayList<>();
    for (Kind kind : kinds) {
      all.add(new Reflector(api, kind, feed, Lists.isRequired(kind) ? null : all.get(0).contact));
    }
    return all;
  }

  private Reflector(Api api, Kind kind, MirrorFeed feed, @Nullable Contact witness) {
    this.api = api;
    this.kind = kind;
    this.store = new KindStore(kind, feed);
    this.contact = new Contact(witness, System::nanoTime);
    this.filter =
        kind.equals(Kinds.POD)
            ? Lists.parameter("fieldSelector", "status.phase!=Succeeded,status.phase!=Failed")
            : "";
    this.thread = new Thread(this::run, "headroom-watch-" + kind.plural());
    thread.setDaemon(true);
  }

  public Kind kind() {
    return kind;
  }

  public Contact.Report report() {
    return contact.report();
  }

  /** Returns how many of the kind's objects could not be fully decoded. */
  public int undecodable() {
    return store.undecodable();
  }

  /** Starts the thread, unless that has been done. Only one thread may call this. */
  public void start() {
    if (thread.getState() == Thread.State.NEW) {
      thread.start();
    }
  }

  public void stop() {
    thread.interrupt();
    Api.Response open = stream;
    if (open != null) {
      open.abort().run();
    }
  }

  private void run() {
    Duration pause = FIRST_PAUSE;
    while (!thread.isInterrupted()) {
      Duration longest = LONGEST_PAUSE;
      try {
        boolean mustList = version == null;
        String from = version == null ? list() : version;
        watch(from, mustList);
        contact.ended();
        if (!contact.wasSteady() && from.equals(version)) {
          // Behind a proxy that cuts every stream short, only lists keep the kind fresh.
          version = null;
          longest = LONGEST_IDLE_PAUSE;
        }
      } catch (Refused e) {
        refused(e);
        boolean idle = e.code == HTTP_FORBIDDEN || e.code == HTTP_NOT_FOUND;
        longest = idle && !Lists.isRequired(kind) && store.isEmpty() ? LONGEST_IDLE_PAUSE : longest;
      } catch (JsonProcessingException e) {
        // The parser's message quotes the object, whose environment may hold secrets.
        version = null;
        contact.failed("the server's answer is not valid JSON");
      } catch (IOException e) {
        contact.failed(Objects.requireNonNullElse(e.getMessage(), "the connection was cut"));
      } catch (RuntimeException e) {
        version = null;
        contact.failed(e.toString());
      }
      if (contact.wasSteady()) {
        pause = FIRST_PAUSE;
        continue;
      }
      pause = pause.compareTo(longest) < 0 ? pause : longest;
      try {
        Waits.sleep(invitedPause.compareTo(pause) > 0 ? invitedPause : pause);
      } catch (InterruptedIOException stopped) {
        return;
      }
      invitedPause = Duration.ZERO;
      pause = pause.multipliedBy(2);
    }
  }

  private void refused(Refused refusal) {
    int code = refusal.code;
    boolean busy = code == Lists.TOO_MANY_REQUESTS || code >= HTTP_INTERNAL_ERROR;
    if (!busy) {
      version = null;
    }
    if (code == HTTP_NOT_FOUND && !Lists.isRequired(kind)) {
      store.retain(Set.of());
      contact.notServed();
    } else if (code == HTTP_FORBIDDEN) {
      contact.refused("forbidden");
    } else if (busy) {
      contact.refused(String.valueOf(refusal.getMessage()));
    } else {
      contact.failed(String.valueOf(refusal.getMessage()));
    }
  }

  /** Returns the version that the list is of. */
  private String list() throws IOException {
    Set<KindStore.Name> listed = new HashSet<>();
    String token = "";
    while (true) {
      Lists.Page page = Lists.page(api, kind, filter, token);
      if (page.code() != HTTP_OK) {
        throw new Refused(page.code(), page.refusal());
      }
      JsonNode list = JSON.readTree(page.body());
      if (!list.has("items")) {
        throw new IOException("the server's answer is no list");
      }
      list.get("items").forEach(item -> listed.add(store.put(item)));
      String next = list.at("/metadata/continue").asText("");
      if (next.isEmpty()) {
        store.retain(listed);
        version = versionOf(list);
        return version;
      }
      if (next.equals(token)) {
        throw new IOException("the server repeats one page");
      }
      token = next;
    }
  }

  private void watch(String from, boolean justListed) throws IOException {
    String path =
        (Lists.path(kind) + "?watch=true&allowWatchBookmarks=true" + filter)
            + ("&timeoutSeconds=" + WINDOW.toSeconds() + Lists.parameter("resourceVersion", from));
    try (Api.Response response = api.get(path, SILENCE)) {
      stream = response;
      if (response.code() != HTTP_OK) {
        invitedPause = Objects.requireNonNullElse(Lists.retryAfter(response), Duration.ZERO);
        byte[] status = response.body().readAllBytes();
        throw new Refused(response.code(), new Lists.Page(response.code(), status).refusal());
      }
      contact.opened(justListed);
      try (MappingIterator<JsonNode> events =
          JSON.readerFor(JsonNode.class).readValues(response.body())) {
        while (!thread.isInterrupted() && events.hasNextValue()) {
          apply(events.nextValue());
          contact.heard();
        }
      }
    } finally {
      stream = null;
    }
  }

  private void apply(JsonNode event) throws IOException {
    JsonNode object = event.path("object");
    switch (event.path("type").asText()) {
      case "ADDED", "MODIFIED" -> store.put(object);
      case "DELETED" -> store.remove(KindStore.Name.of(object));
      case "BOOKMARK" -> {}
      default -> {
        // Most often the version has expired. Whatever it is, events may have been lost.
        version = null;
        throw new Refused(
            object.path("code").asInt(HTTP_GONE),
            object.path("message").asText("the server ended the watch with an error"));
      }
    }
    version = versionOf(object).isEmpty() ? version : versionOf(object);
  }

  private static String versionOf(JsonNode object) {
    return object.at("/metadata/resourceVersion").asText("");
  }
}
