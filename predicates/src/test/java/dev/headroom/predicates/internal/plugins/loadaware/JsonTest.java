package dev.headroom.predicates.internal.plugins.loadaware;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonTest {
  private static final String FALLBACK = "fallback";

  private static String field(String text) {
    return Json.read(text, json -> json.get("a").text(), FALLBACK);
  }

  private static String beside(String value) {
    return field("{\"a\": \"ok\", \"b\": " + value + "}");
  }

  @Test
  void readsEscapes() {
    assertThat(field("{\"a\": \"\\\"\\\\\\/\\b\\f\\n\\r\\t\\u0041\"}"))
        .isEqualTo("\"\\/\b\f\n\r\tA");
  }

  @ParameterizedTest
  @ValueSource(strings = {"[]", "[1, true, null, \"x\"]", "[{\"c\": [-1.5e3]}, {}]"})
  void readsPastOtherFields(String value) {
    assertThat(beside(value)).isEqualTo("ok");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"[1 2]", "[1,]", "{\"c\" 1}", "{\"c\": 1 d\": 2}", "\"\\x\"", "\"open", "yes"})
  void fallsBackOnMalformedText(String value) {
    assertThat(beside(value)).isEqualTo(FALLBACK);
  }

  @Test
  void fallsBackOnDeepNestingAndLongNumbers() {
    assertThat(beside("[".repeat(100) + "]".repeat(100))).isEqualTo(FALLBACK);
    assertThat(beside("{\"c\":".repeat(100) + 1 + "}".repeat(100))).isEqualTo(FALLBACK);
    assertThat(beside("1".repeat(100))).isEqualTo(FALLBACK);
  }
}
