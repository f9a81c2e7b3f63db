package dev.headroom.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each library that the BOM lists is a module that exports its API, and only that. */
class ModuleExportsTest {
  private static final Path ROOT = Path.of("..");

  static List<String> libraries() throws IOException {
    return find(ROOT.resolve("bom/pom.xml"), "<artifactId>headroom-(?!parent|bom)(\\w+)<");
  }

  private static List<String> find(Path file, String regex) throws IOException {
    return Pattern.compile(regex)
        .matcher(Files.readString(file))
        .results()
        .map(each -> each.group(1))
        .toList();
  }

  @ParameterizedTest
  @MethodSource("libraries")
  void exportsEveryPublicPackageAndNoInternalOne(String library) throws IOException {
    Path sources = ROOT.resolve(library).resolve("src/main/java");
    Path declaration = sources.resolve("module-info.java");
    Set<String> api = new TreeSet<>();
    try (Stream<Path> files = Files.walk(sources)) {
      for (Path file :
          files.filter(each -> each.getFileName().toString().matches("\\w+\\.java")).toList()) {
        api.addAll(find(file, "(?m)^package (.*);"));
      }
    }
    api.removeIf(name -> name.contains(".internal"));

    assertThat(find(declaration, "(?m)^module (\\S+)")).containsExactly("dev.headroom." + library);
    assertThat(find(declaration, "exports (\\S+);")).containsExactlyInAnyOrderElementsOf(api);
    assertThat(find(declaration, "opens (\\S+);")).isSubsetOf(api);
  }
}
