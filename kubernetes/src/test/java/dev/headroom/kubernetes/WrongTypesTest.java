package dev.headroom.kubernetes;

import static org.assertj.core.api.Assertions.assertThatCode;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.yaml.snakeyaml.Yaml;

/** Puts each kind of wrong value in each field, and holds the result to the fuzzer's standard. */
class WrongTypesTest {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final List<Object> WRONG =
      Arrays.asList(
          null,
          "",
          "x",
          -1,
          Long.MAX_VALUE,
          "1e99",
          true,
          List.of(),
          Map.of(),
          List.of("x"),
          List.of(List.of(1)),
          List.of(Map.of()),
          Map.of("x", "y"),
          Map.of("<<", 1));

  static Stream<Object> objects() {
    List<Object> objects = new ArrayList<>();
    for (String file :
        List.of("every-kind.yaml", "every-workload.yaml", "node-groups-v1alpha1.yaml")) {
      new Yaml().loadAll(Fixtures.text(file)).forEach(objects::add);
    }
    return objects.stream();
  }

  @ParameterizedTest
  @MethodSource("objects")
  void isReadOrRefused(Object object) throws JsonProcessingException {
    for (Object variant : variants(object)) {
      String text = JSON.writeValueAsString(variant);
      assertThatCode(
              () -> Fuzzing.Documents.fuzzerTestOneInput(text.getBytes(StandardCharsets.UTF_8)))
          .as(text)
          .doesNotThrowAnyException();
    }
  }

  private static List<Object> variants(Object value) {
    List<Object> variants = new ArrayList<>(WRONG);
    if (value instanceof Map<?, ?> map) {
      for (Map.Entry<?, ?> field : map.entrySet()) {
        for (Object variant : variants(field.getValue())) {
          Map<Object, Object> changed = new LinkedHashMap<>(map);
          changed.put(field.getKey(), variant);
          variants.add(changed);
        }
      }
    } else if (value instanceof List<?> list) {
      for (int i = 0; i < list.size(); i++) {
        for (Object variant : variants(list.get(i))) {
          List<Object> changed = new ArrayList<>(list);
          changed.set(i, variant);
          variants.add(changed);
        }
      }
    }
    return variants;
  }
}
