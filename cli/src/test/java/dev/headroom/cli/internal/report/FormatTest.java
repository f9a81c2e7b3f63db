package dev.headroom.cli.internal.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.StringWriter;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FormatTest {
  private static final String HOSTILE = "<script>\"x\"&\033[2J\n\u009b\u202e";
  private static final Money HOURLY = new Money("", false);
  private static final Style PLAIN = new Style(false, true, false, HOURLY);

  private record Fixed(boolean passes, Page page, Fields fields) implements Report {}

  private static Report report(Table... tables) {
    return new Fixed(true, new Page("Yes.", List.of("Because."), List.of(tables)), new Fields());
  }

  private static Table numbers(int rows) {
    return Table.of(
        "Numbers",
        List.of("N"),
        IntStream.range(0, rows).boxed().toList(),
        number -> List.of(Cell.count(number)));
  }

  private static Table nodes() {
    return new Table(
        "Nodes",
        List.of("Node", "Pods", "cpu"),
        List.of(
            List.of(Cell.text("up"), Cell.count(1200), new Cell.Fill("cpu", 1000, 200, 999)),
            List.of(Cell.text("gone"), Cell.count(0), new Cell.Fill("cpu", 1000, 300, -1)),
            List.of(Cell.text("over"), Cell.count(3), new Cell.Fill("cpu", 1000, 1500, 1500)),
            List.of(Cell.text("none"), Cell.count(3), new Cell.Fill("cpu", 0, 0, 0))));
  }

  private static String write(Format format, Report report, Style style, String... warnings)
      throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    format.write(
        report,
        List.of(warnings),
        new Origin(HOSTILE, Instant.EPOCH, HOSTILE, HOSTILE, true),
        style,
        out);
    return out.toString(UTF_8);
  }

  @Test
  void textLeadsWithTheAnswerAndAlignsTheDetail() throws IOException {
    assertThat(write(Format.TEXT, report(nodes(), numbers(0)), PLAIN, "Careful."))
        .isEqualTo(
            """
            Yes.
            Because.

            Nodes
              Node   Pods  cpu
              up    1,200  ██▓▓▓▓▓▓▓▓ 20→99%
              gone      0  ▒▒▒░░░░░░░ 30%
              over      3  ██████████ 150%
              none      3  -

            Warning: Careful.
            """);
  }

  @Test
  void colourChangesNothingElse() throws IOException {
    String coloured = write(Format.TEXT, report(nodes()), new Style(true, true, false, HOURLY));
    assertThat(coloured).contains("\033[");
    assertThat(coloured.replaceAll("\033\\[[0-9;]*m", ""))
        .isEqualTo(write(Format.TEXT, report(nodes()), PLAIN));
  }

  @Test
  void textIsAsciiWhereTheLocaleIs() throws IOException {
    assertThat(write(Format.TEXT, report(nodes()), new Style(false, false, false, HOURLY)))
        .contains("##++++++++ 20>99%")
        .matches("\\p{ASCII}*");
  }

  @Test
  void textIsCutToAScreenUnlessAllIsAskedFor() throws IOException {
    Report big = report(numbers(2), numbers(5000), numbers(5000), numbers(9), numbers(9));
    String cut = write(Format.TEXT, big, PLAIN);
    assertThat(cut.lines()).hasSizeLessThan(48);
    assertThat(cut).contains("(4,993 more rows with --all)", "(1 more table with --all)");
    assertThat(write(Format.TEXT, big, new Style(false, true, true, HOURLY)))
        .contains("4,999")
        .doesNotContain("--all");
  }

  @Test
  void htmlHoldsEachRowOnce() throws IOException {
    String html = write(Format.HTML, report(numbers(777)), PLAIN);
    assertThat(Pattern.compile("<td[^>]*>(\\d+)").matcher(html).results().map(row -> row.group(1)))
        .containsExactlyElementsOf(IntStream.range(0, 777).mapToObj(Integer::toString).toList());
    assertThat(write(Format.HTML, report(numbers(10_001)), PLAIN)).contains("1 more row with");
  }

  @Test
  void aReportMayAskForMoreScreens() throws IOException {
    StringWriter out = new StringWriter();
    new TextWriter(out, PLAIN, 2)
        .write(new Page("Yes.", List.of(), Collections.nCopies(8, numbers(6))), true, List.of());
    assertThat(out.toString()).doesNotContain("--all").hasLineCount(1 + 8 * 9);
  }

  @Test
  void htmlHasFindingsFirstAndFoldsUnchangedNodes() throws IOException {
    String html =
        write(
            Format.HTML,
            report(numbers(1).as(Layout.APPENDIX), nodes().as(new Layout.Nodes(2)), numbers(2)),
            PLAIN);
    assertThat(html)
        .containsSubsequence(
            "open><summary><h2>Numbers",
            "open><summary><h2>Nodes",
            "<td>gone",
            "<summary>2 unchanged nodes",
            "<td>over",
            "\"section\"><summary><h2>Numbers");
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "PROMETHEUS")
  void hostileTextStaysText(Format format) throws IOException {
    Table table =
        new Table(
            HOSTILE,
            List.of(HOSTILE, HOSTILE),
            List.of(List.of(Cell.text(HOSTILE), new Cell.Fill(HOSTILE, 2, 0, 1))));
    Report report =
        new Fixed(
            true,
            new Page(HOSTILE, List.of(HOSTILE), List.of(table)),
            new Fields().put("nodes", Map.of(HOSTILE, HOSTILE)));
    String output = write(format, report, PLAIN, HOSTILE);
    assertThat(output).contains("script").doesNotContain("\033", "\u009b", "\u202e", "2J\n");
    if (format == Format.HTML) {
      assertThat(output).doesNotContain("<script", "\"x\"");
    }
  }

  @Test
  void yamlAndJsonHoldTheSameValues() throws IOException {
    Map<String, Object> awkward = new LinkedHashMap<>();
    for (String text : List.of("no", "0x1f", "1e3", "2025-01-31", "a: b", "~", "<<", "", HOSTILE)) {
      awkward.put(text, text);
    }
    Fields fields =
        new Fields()
            .put("awkward", awkward)
            .put("absent", (String) null)
            .put("unpriced", OptionalDouble.empty())
            .put("cost", 0.1 + 0.2)
            .list("items", List.of(1, 2), number -> new Fields().put("odd", number % 2 == 1));
    Report report = new Fixed(true, report().page(), fields);
    Map<String, Object> expected =
        Map.of(
            "awkward",
            awkward,
            "cost",
            0.3,
            "items",
            List.of(Map.of("odd", true), Map.of("odd", false)),
            "warnings",
            List.of());
    assertThat(new ObjectMapper().readValue(write(Format.JSON, report, PLAIN), Object.class))
        .isEqualTo(expected);
    assertThat(new org.yaml.snakeyaml.Yaml().<Object>load(write(Format.YAML, report, PLAIN)))
        .isEqualTo(expected);
  }
}
