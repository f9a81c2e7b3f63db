package dev.headroom.cli.internal.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.commonmark.ext.autolink.AutolinkExtension;
import org.commonmark.ext.gfm.strikethrough.StrikethroughExtension;
import org.commonmark.ext.gfm.tables.TablesExtension;
import org.commonmark.node.Code;
import org.commonmark.node.Node;
import org.commonmark.node.Text;
import org.commonmark.parser.Parser;
import org.junit.jupiter.api.Test;

/** Reads pages back with a CommonMark parser that has GitHub's extensions. */
class MarkdownTest {
  private static final Parser PARSER =
      Parser.builder()
          .extensions(
              List.of(
                  TablesExtension.create(),
                  StrikethroughExtension.create(),
                  AutolinkExtension.create()))
          .build();

  private static final List<String> PIECES =
      List.of(
          ("`,``,```,|,\\,\\|,*,**,_,~~,#,>,-,---,+,=,1.,2),!,[a](b),![a](b),[^1],[ ],<img src=x>,</details>,<!--,&amp;,&#64;,"
                  + "@team,#1,GH-1,:smile:,$x$,$1,$,https://example.com,www.example.com,a@example.com,"
                  + "a,\n,\t,\u00a0,\u202e, , ,    ")
              .split(","));

  private static String write(Page page, List<String> warnings, String origin, boolean all) {
    return MarkdownWriter.write(
        page,
        true,
        warnings,
        new Origin(origin, Instant.EPOCH, "run " + origin, "1", false),
        new Style(false, true, all, new Money("$", true)));
  }

  private static Node pageOf(String text) {
    Table table =
        new Table(text, List.of(text, "B"), List.of(List.of(Cell.text(text), Cell.count(1))));
    Page page = new Page(text, List.of(text, text), List.of(table, table.as(Layout.APPENDIX)));
    return PARSER.parse(write(page, List.of(text), text, false));
  }

  /**
   * Returns the elements as nested names, around their text. What is not code also goes to a list.
   */
  private static String outline(Node node, List<String> prose) {
    if (node instanceof Text text) {
      prose.add(text.getLiteral());
      return text.getLiteral();
    }
    if (node instanceof Code code) {
      return code.getLiteral();
    }
    StringBuilder result = new StringBuilder(node.getClass().getSimpleName() + "{");
    for (Node child = node.getFirstChild(); child != null; child = child.getNext()) {
      result.append(outline(child, prose));
    }
    return result.append('}').toString().replaceAll(" +", " ");
  }

  @Test
  void anyTextComesBackAsItWasInAPageOfTheSameShape() {
    String shape = outline(pageOf("NAME"), new ArrayList<>());
    assertThat(shape).contains("Heading{NAME}", "ListItem{Paragraph{NAME}}", "TableCell{NAME}");
    List<String> texts = new ArrayList<>(PIECES);
    Random random = new Random(1);
    while (texts.size() < 1500) {
      texts.add(
          String.join(
              "",
              random.ints(2 + random.nextInt(4), 0, PIECES.size()).mapToObj(PIECES::get).toList()));
    }
    for (String text : texts) {
      String shown = Escape.visible(text).replaceAll(" +", " ").strip();
      if (!shown.isEmpty()) {
        List<String> prose = new ArrayList<>();
        assertThat(outline(pageOf(text), prose).replace(" }", "}"))
            .as(text)
            .isEqualTo(shape.replace("NAME", shown).replace(" }", "}"));
        // GitHub makes mentions, references, emoji and formulas of these after it has parsed the
        // page.
        assertThat(prose)
            .as(text)
            .noneMatch(each -> each.matches(".*(@|#|GH-\\d|:\\w+:|[^ (-]\\$).*"));
      }
    }
  }

  @Test
  void plainWordsAreLeftAlone() {
    String text = "shop/api-7d4b9: node(s) had 2 taints, at $1,478 a month (40 → 95%).";
    assertThat(Markdown.block(text)).isEqualTo(text);
  }

  @Test
  void aLongTableIsFoldedThenCutAndSaysSo() {
    Table table =
        Table.of(
            "Numbers",
            List.of("N"),
            IntStream.range(0, 5000).boxed().toList(),
            n -> List.of(Cell.count(n)));
    Page page = new Page("Yes.", List.of(), List.of(table));
    assertThat(write(page, List.of(), "", false))
        .containsSubsequence(
            "| 9 |",
            "<summary>90 more rows",
            "| 10 |",
            "| 99 |\n\n</details>",
            "4,900 more rows with `--all`");
    assertThat(write(page, List.of(), "", true)).contains("| 4,999 |").doesNotContain("--all");
  }

  @Test
  void anyPageFitsInAComment() {
    String text = "\u202e語`".repeat(200);
    List<String> texts = Collections.nCopies(120, text);
    Table table =
        new Table(
            text,
            texts.subList(0, 3),
            Collections.nCopies(8, Collections.nCopies(3, Cell.text(text))));
    String markdown =
        write(new Page(text, texts, Collections.nCopies(8, table)), texts, text, false);
    assertThat(markdown.getBytes(UTF_8).length).isLessThanOrEqualTo(MarkdownWriter.MAX_BYTES);
    assertThat(markdown)
        .contains("more notes with", "more warnings with", "more rows with", "more tables with");
  }
}
