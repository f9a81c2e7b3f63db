package dev.headroom.benchmarks;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.headroom.estimator.fleet.ClusterMirror;
import dev.headroom.kubernetes.internal.collect.Detection;
import dev.headroom.kubernetes.internal.collect.Kinds;
import dev.headroom.kubernetes.internal.decode.storage.Storage;
import dev.headroom.kubernetes.internal.decode.workloads.Controllers;
import dev.headroom.kubernetes.internal.live.KindStore;
import dev.headroom.kubernetes.internal.live.MirrorFeed;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/**
 * One event of a watch, from its JSON to its publication, among many objects of its kind in one
 * namespace. The time should not depend on how many.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
public class WatchBenchmark {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final int NODES = 1000;
  private static final String NODE =
      "{'metadata':{'name':'n%s'},'status':{'allocatable':{'cpu':'200','pods':'999'}}}";

  /** Each takes an object's number, a small amount that changes, and a node's number. */
  private static final Map<String, String> OBJECTS =
      Map.of(
          "claims",
              "{'metadata':{'namespace':'ns','name':'o%s'},'spec':{'resources':{'requests':{'storage':'%sGi'}}}}",
          "deployments",
              "{'metadata':{'namespace':'ns','name':'o%s'},'spec':{'replicas':%s,'selector':{},'template':{'spec':{'containers':[{'name':'c'}]}}}}",
          "pods",
              "{'metadata':{'namespace':'ns','name':'o%s'},'spec':{'containers':[{'name':'c','resources':{'requests':{'cpu':'%s'}}}],'nodeName':'n%s'}}");

  @Param({"claims", "deployments", "pods"})
  public String kind = "claims";

  @Param({"5000", "50000"})
  public int objects = 50_000;

  private final ClusterMirror mirror = new ClusterMirror();
  private final MirrorFeed feed = new MirrorFeed(mirror, new Detection(0, Map.of()), true);
  private KindStore store = new KindStore(Kinds.NODE, feed);
  private long events;
  private long publications;

  @Setup
  public void setUp() throws JsonProcessingException {
    for (int i = 0; i < NODES; i++) {
      put(NODE.formatted(i));
    }
    store =
        new KindStore(
            switch (kind) {
              case "claims" -> Storage.CLAIM;
              case "deployments" -> Controllers.DEPLOYMENT;
              default -> Kinds.POD;
            },
            feed);
    while (events < objects) {
      change();
    }
    feed.publish();
    mirror.addListener(() -> publications++);
    Answers.requireEqual(store.undecodable(), 0, "the undecodable objects");
  }

  @TearDown
  public void check() {
    Answers.requireEqual(publications, events - objects, "the publications with a change");
  }

  @Benchmark
  public void changeAndPublish() throws JsonProcessingException {
    change();
    feed.publish();
  }

  private void change() throws JsonProcessingException {
    long number = events % objects;
    put(
        requireNonNull(OBJECTS.get(kind))
            .formatted(number, 1 + events / objects % 2, number % NODES));
    events++;
  }

  private void put(String object) throws JsonProcessingException {
    store.put(JSON.readTree(object.replace('\'', '"')));
  }
}
