package dev.headroom.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClusterObjectsTest {
  private static final Revision A = new Revision("shop", "a", "web", 1);
  private static final Revision B = new Revision("shop", "b", "web", 2);

  @Test
  void anUnchangedClassIsOneListInEveryVersionAndThread() {
    ClusterObjects first = ClusterObjects.of(B, A);
    ClusterObjects second = first.toBuilder().add(new Namespace("shop", Labels.NONE)).build();
    List<List<Revision>> lists =
        IntStream.range(0, 64).parallel().mapToObj(i -> second.list(Revision.class)).toList();
    assertThat(lists).allSatisfy(list -> assertThat(list).isSameAs(first.list(Revision.class)));
    assertThat(lists.get(0)).containsExactly(A, B);
  }

  @Test
  void aBuilderDoesNotChangeWhatItHasBuilt() {
    ClusterObjects.Builder builder = ClusterObjects.NONE.toBuilder().add(B);
    ClusterObjects built = builder.build();
    builder.add(A);
    assertThat(built.list(Revision.class, "shop")).containsExactly(B);
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void everyVersionEqualsASortedMap(long seed) {
    Random random = new Random(seed);
    Map<ClusterObjects, Map<String, Revision>> versions = new LinkedHashMap<>();
    Map<String, Revision> model = new TreeMap<>();
    ClusterObjects objects = ClusterObjects.NONE;
    for (int version = 0; version < 40; version++) {
      ClusterObjects.Builder builder = objects.toBuilder();
      for (int step = List.of(1, 5, 100, 900).get(random.nextInt(4)); step > 0; step--) {
        // The names of Aa and BB share one hash code.
        String name =
            Integer.toString(128 + random.nextInt(128), 2).replace("0", "Aa").replace("1", "BB");
        Revision each =
            new Revision(
                random.nextBoolean() ? "" : "ns" + (100 + random.nextInt(90)),
                random.nextBoolean() ? name : "r" + random.nextInt(3000),
                "web",
                version);
        if (random.nextInt(4) == 0) {
          builder.remove(Revision.class, each.namespace(), each.name());
          model.remove(each.namespace() + " " + each.name());
        } else {
          builder.add(each);
          model.put(each.namespace() + " " + each.name(), each);
        }
      }
      objects = builder.build();
      versions.put(objects, new TreeMap<>(model));
      if (random.nextBoolean()) {
        assertThat(objects.list(Revision.class)).hasSize(model.size());
      }
    }

    versions.forEach(
        (each, expected) -> {
          assertThat(each.list(Revision.class)).isEqualTo(List.copyOf(expected.values()));
          assertThat(each.list(Revision.class, "ns100"))
              .isEqualTo(
                  expected.values().stream()
                      .filter(one -> one.namespace().equals("ns100"))
                      .toList());
          assertThat(expected.values())
              .allMatch(
                  one ->
                      each.find(Revision.class, one.namespace(), one.name())
                          .equals(Optional.of(one)));
        });
  }
}
