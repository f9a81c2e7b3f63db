package dev.headroom.cli.docs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.commonmark.node.FencedCodeBlock;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary.Failure;

/** Compiles and runs one page's Java. Types get files; statements share one {@code main}. */
final class JavaExamples {
  private static final Pattern TYPE =
      Pattern.compile("(?m)^(?:(?:public|final|abstract) )*(?:class|record|interface|enum) (\\w+)");
  private static final Pattern IMPORT = Pattern.compile("(?m)^import .*;$");
  private static final String STATEMENTS = "PageStatements";

  private final Map<String, String> sources = new LinkedHashMap<>();
  private final List<String> programs = new ArrayList<>();
  private final List<String> properties = new ArrayList<>();

  JavaExamples(DocPage page) throws IOException {
    String common = commonImports();
    StringBuilder imports = new StringBuilder(common);
    StringBuilder statements = new StringBuilder();
    for (FencedCodeBlock block : page.blocks()) {
      if (!block.getInfo().startsWith("java")) {
        continue;
      }
      boolean runs = !block.getInfo().equals("java no-run");
      String code = block.getLiteral();
      Matcher type = TYPE.matcher(code);
      if (type.find()) {
        sources.put(type.group(1), common + code.replace("@Property(", "@Property(seed = \"1\", "));
        if (runs && code.contains("@Property")) {
          properties.add(type.group(1));
        }
        if (runs && code.contains(" void main(")) {
          programs.add(type.group(1));
        }
      } else {
        IMPORT.matcher(code).results().forEach(line -> imports.append(line.group()));
        code = IMPORT.matcher(code).replaceAll("");
        statements.append(runs ? code : "if (false) {\n" + code + "}\n");
      }
    }
    sources.put(
        STATEMENTS,
        "%s\nclass %s { public static void main(String[] args) throws Exception {\n%s}}"
            .formatted(imports, STATEMENTS, statements));
    programs.add(STATEMENTS);
  }

  private static String commonImports() throws IOException {
    List<String> packages =
        new ArrayList<>(
            List.of(
                "java.nio.file",
                "java.time",
                "java.util",
                "java.util.concurrent",
                "java.util.function"));
    for (String module :
        List.of(
            "core",
            "snapshot",
            "predicates",
            "estimator",
            "solver",
            "kubernetes",
            "service",
            "testkit")) {
      Path root = Path.of(module, "src/main/java");
      try (Stream<Path> files = Files.walk(root)) {
        files
            .filter(file -> file.endsWith("package-info.java"))
            .map(file -> root.relativize(file.getParent()).toString().replaceAll("[/\\\\]", "."))
            .filter(name -> !name.contains(".internal"))
            .forEach(packages::add);
      }
    }
    return packages.stream().map(name -> "import " + name + ".*;").collect(Collectors.joining());
  }

  /** Returns what the examples print. */
  String run(Path folder) throws Exception {
    List<String> arguments =
        new ArrayList<>(List.of("-proc:none", "-encoding", "UTF-8", "-d", folder.toString()));
    for (Map.Entry<String, String> source : sources.entrySet()) {
      Path file = folder.resolve(source.getKey() + ".java");
      arguments.add(Files.writeString(file, source.getValue()).toString());
    }
    ByteArrayOutputStream output = new ByteArrayOutputStream();
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(null, output, output, arguments.toArray(new String[0]));
    assertThat(status).as(output.toString(UTF_8)).isZero();

    output.reset();
    PrintStream original = System.out;
    System.setOut(new PrintStream(output, true, UTF_8));
    try (URLClassLoader loader =
        new URLClassLoader(new URL[] {folder.toUri().toURL()}, getClass().getClassLoader())) {
      for (String program : programs) {
        var main = loader.loadClass(program).getMethod("main", String[].class);
        main.setAccessible(true);
        main.invoke(null, (Object) new String[0]);
      }
      for (String type : properties) {
        assertHolds(loader.loadClass(type));
      }
    } finally {
      System.setOut(original);
    }
    return output.toString(UTF_8);
  }

  private static void assertHolds(Class<?> properties) {
    SummaryGeneratingListener listener = new SummaryGeneratingListener();
    LauncherFactory.create()
        .execute(
            LauncherDiscoveryRequestBuilder.request()
                .selectors(selectClass(properties))
                .configurationParameter("jqwik.database", "")
                .build(),
            listener);
    assertThat(listener.getSummary().getFailures()).map(Failure::getException).isEmpty();
    assertThat(listener.getSummary().getTestsSucceededCount()).isPositive();
  }
}
