package dev.headroom.kubernetes.internal.syntax;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.kubernetes.InvalidInputException;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.junit.jupiter.api.Test;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.Yaml;

/** The shortcut for block style against the full parser. */
class BlockYamlTokensTest {
  private static final Source SOURCE =
      new Source("a.yaml", "default", new Warnings(), new Sharing());
  private static final List<String> WORDS =
      List.of(
          "web",
          "a b",
          "",
          "null",
          "~",
          "10",
          "true",
          "--port=80",
          "k:{\"name\":\"a\"}",
          ".",
          "-",
          "a: b",
          "a #b",
          "a#b",
          "it's",
          "say \"x\"",
          "back\\slash",
          "Zürich",
          "tab\there",
          "<<",
          "two\nlines\n",
          "  indented\n\n# kept\n- text\n\n",
          "long words ".repeat(20).strip(),
          "x".repeat(140),
          "*star",
          "{}",
          "trailing ",
          "---",
          "a:");
  private static final List<String> SLIPS =
      List.of(
          " ",
          "  ",
          "\n",
          "\n\n",
          "- ",
          "-",
          ":",
          ": ",
          "#",
          " # note",
          "\n# note\n",
          "\"",
          "'",
          "\t",
          "\r",
          "\r\n",
          "&a ",
          "*a",
          "!!str ",
          "? ",
          "|",
          ">-",
          "[",
          "]",
          "{",
          "}",
          ",",
          "\\",
          "\n---\n",
          "\n...\n",
          "\uFEFF",
          "\u2028",
          "\u0001",
          "é",
          "%",
          "\n- ",
          "\nk:\n");
  private static final String REFUSED = "refused: ";

  @Property(tries = 150, seed = "41", shrinking = ShrinkingMode.OFF)
  void readsEmittedListsWithoutYielding(@ForAll long seed) throws IOException {
    String yaml = lists(new Random(seed), 6);
    BlockYamlTokens shortcut = new BlockYamlTokens(SOURCE, new StringReader(yaml));
    assertThat(all(shortcut)).as(yaml).isEqualTo(parsed(yaml));
    assertThat(shortcut.hasYielded()).as(yaml).isFalse();
  }

  @Property(tries = 150, seed = "42", shrinking = ShrinkingMode.OFF)
  void agreesOnDamagedText(@ForAll long seed) throws IOException {
    Random random = new Random(seed);
    String whole = lists(random, 2);
    for (int i = 0; i < 20; i++) {
      StringBuilder yaml = new StringBuilder(whole);
      for (int slips = 1 + random.nextInt(3); slips > 0; slips--) {
        int at = random.nextInt(yaml.length());
        at = random.nextBoolean() ? at : Math.max(0, yaml.indexOf("\n", at) + random.nextInt(2));
        yaml.replace(at, at + random.nextInt(3), random.nextInt(4) == 0 ? "" : any(SLIPS, random));
      }
      assertAgrees(yaml.toString());
    }
  }

  @Test
  void keepsLinesAcrossBuffersAndAfterYielding() throws IOException {
    String many = "items:\n" + "- name: web\n  ports:\n  - 80\n".repeat(5_000);
    assertAgrees(many + "- &a {name: db}\n- *a\nkind: List");
    assertAgrees(many + "- data:\n" + "  - 0123456789\n".repeat(80_000) + "kind: List");
    assertThat(all(new BlockYamlTokens(SOURCE, new StringReader(many + "- a: b\n c: d\n"))))
        .last()
        .asString()
        .startsWith(REFUSED + "a.yaml:15003");
  }

  /** The parser looks ahead, so before a refusal the two may have come differently far. */
  private static void assertAgrees(String yaml) throws IOException {
    List<String> expected = parsed(yaml);
    List<String> found = all(new BlockYamlTokens(SOURCE, new StringReader(yaml)));
    String last = expected.get(expected.size() - 1);
    if (!last.startsWith(REFUSED)) {
      assertThat(found).as(yaml).isEqualTo(expected);
    } else if (last.contains("control character")) {
      // It is found as text is buffered, and so before or after another fault.
      assertThat(found).as(yaml).last().asString().startsWith(REFUSED);
    } else if (yaml.indexOf('\u0001') < 0) {
      assertThat(found).as(yaml).endsWith(last);
    }
  }

  private static List<String> parsed(String yaml) throws IOException {
    return all(new YamlTokens(SOURCE, new StringReader(yaml), 1));
  }

  private static List<String> all(Tokens tokens) throws IOException {
    List<String> all = new ArrayList<>();
    try {
      for (int open = 1; open > 0; ) {
        Token token = tokens.next();
        open += token == Token.MAPPING || token == Token.LIST ? 1 : token == Token.END ? -1 : 0;
        all.add(token == Token.END ? "END" : tokens.line() + " " + token + " " + tokens.text());
      }
    } catch (InvalidInputException e) {
      all.add(REFUSED + e.getMessage());
    }
    return all;
  }

  private static String lists(Random random, int mostItems) {
    DumperOptions options = new DumperOptions();
    options.setDefaultFlowStyle(DumperOptions.FlowStyle.BLOCK);
    options.setLineBreak(
        random.nextInt(4) == 0 ? DumperOptions.LineBreak.WIN : DumperOptions.LineBreak.UNIX);
    List<Object> documents = new ArrayList<>();
    for (int d = random.nextInt(2); d < 2; d++) {
      List<Object> items = new ArrayList<>();
      for (int i = random.nextInt(mostItems + 1); i > 0; i--) {
        items.add(value(random, 3));
      }
      Map<String, Object> list = new LinkedHashMap<>();
      list.put("apiVersion", "v1");
      list.put("items", items);
      list.put("metadata", Map.of("a", List.of(value(random, 1))));
      list.put("kind", "List");
      documents.add(list);
    }
    return new Yaml(options).dumpAll(documents.iterator());
  }

  private static Object value(Random random, int depth) {
    int kind = depth == 0 ? 0 : random.nextInt(5);
    if (kind == 0) {
      return word(random);
    }
    Map<String, Object> mapping = new LinkedHashMap<>();
    for (int i = random.nextInt(4); i > 0; i--) {
      mapping.put(word(random), random.nextInt(9) == 0 ? null : value(random, depth - 1));
    }
    return kind == 1 ? new ArrayList<>(mapping.values()) : mapping;
  }

  private static String word(Random random) {
    return random.nextBoolean() ? "name" + random.nextInt(9) : any(WORDS, random);
  }

  private static String any(List<String> texts, Random random) {
    return texts.get(random.nextInt(texts.size()));
  }
}
