package dev.headroom.cli.docs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.commonmark.node.AbstractVisitor;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.Link;
import org.commonmark.parser.Parser;

/** The code blocks and links of one page of the manual. */
record DocPage(Path file, List<FencedCodeBlock> blocks, List<String> links) {
  static List<DocPage> all() throws IOException {
    List<DocPage> pages = new ArrayList<>(List.of(read(Path.of("README.md"))));
    try (Stream<Path> files = Files.walk(Path.of("docs"))) {
      for (Path file : files.filter(each -> each.toString().endsWith(".md")).sorted().toList()) {
        pages.add(read(file));
      }
    }
    return pages;
  }

  private static DocPage read(Path file) throws IOException {
    DocPage page = new DocPage(file, new ArrayList<>(), new ArrayList<>());
    Parser.builder()
        .build()
        .parse(Files.readString(file))
        .accept(
            new AbstractVisitor() {
              @Override
              public void visit(FencedCodeBlock block) {
                page.blocks.add(block);
              }

              @Override
              public void visit(Link link) {
                page.links.add(link.getDestination());
              }
            });
    return page;
  }

  /** Returns the text of the blocks whose fence says exactly this. */
  List<String> fenced(String info) {
    return blocks.stream()
        .filter(block -> block.getInfo().equals(info))
        .map(FencedCodeBlock::getLiteral)
        .toList();
  }

  @Override
  public String toString() {
    return file.toString();
  }
}
