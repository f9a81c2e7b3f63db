package dev.headroom.conformance.random;

import static dev.headroom.conformance.plane.Manifests.yaml;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.headroom.conformance.plane.Manifests;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** The seeded choices behind one random cluster, and the names that its parts share. */
final class Dice {
  static final String HOST = "kubernetes.io/hostname";
  static final String ZONE = "topology.kubernetes.io/zone";
  static final List<String> ZONES = List.of("a", "b", "c");
  static final List<String> APPS = List.of("web", "db", "cache");
  static final List<String> NAMESPACES = List.of("team-a", "team-b", "ops");

  private final SplittableRandom random;
  private final Topic topic;
  private final List<String> nodes;

  Dice(long seed, Topic topic) {
    this.random = new SplittableRandom(seed);
    this.topic = topic;
    this.nodes = IntStream.range(0, between(4, 10)).mapToObj(i -> "n" + i).toList();
  }

  Topic topic() {
    return topic;
  }

  List<String> nodes() {
    return nodes;
  }

  int between(int least, int most) {
    return random.nextInt(least, most + 1);
  }

  boolean chance(double probability) {
    return random.nextDouble() < probability;
  }

  /** Decides whether to use a feature: most often under its own topic, and rarely in a mix. */
  boolean on(Topic feature, double probability) {
    double share =
        switch (topic) {
          case MIXED, NOMINATION, PREEMPTION ->
              feature == Topic.SCORING || feature == Topic.PREEMPTION ? 0 : 0.3;
          case SCORING -> feature == Topic.VOLUMES || feature == Topic.NOMINATION ? 0 : 0.15;
          default -> 0;
        };
    return chance(probability * (feature == topic ? 1 : share));
  }

  @SafeVarargs
  final <T> T pick(T... options) {
    return options[random.nextInt(options.length)];
  }

  <T> T oneOf(List<T> options) {
    return options.get(random.nextInt(options.size()));
  }

  /** Returns one or two different options. */
  <T> List<T> some(List<T> options) {
    List<T> shuffled = new ArrayList<>(options);
    Collections.shuffle(shuffled, new Random(random.nextLong()));
    return shuffled.subList(0, Math.min(options.size(), between(1, 2)));
  }

  /** Returns one or two different options as a JSON array. */
  JsonNode values(List<?> options) {
    return Manifests.JSON.valueToTree(some(options));
  }

  /** Returns an array of one or two generated items. */
  ArrayNode few(Supplier<ObjectNode> item) {
    ArrayNode items = Manifests.JSON.createArrayNode().add(item.get());
    return chance(0.35) ? items.add(item.get()) : items;
  }

  /** Adds to an object one of several alternatives, each the fields of a YAML flow mapping. */
  ObjectNode add(ObjectNode object, String... alternatives) {
    return object.setAll(yaml("{%s}", pick(alternatives)));
  }
}
