package dev.headroom.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The archive's launcher, beside a jar that only points to the tests' class path. */
@DisabledOnOs(OS.WINDOWS)
class LauncherTest {
  @TempDir Path home;

  @BeforeEach
  void install() throws IOException {
    Files.copy(
        Path.of("cli/src/main/sh/headroom"),
        Files.createDirectory(home.resolve("bin")).resolve("headroom"));
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
    manifest
        .getMainAttributes()
        .put(
            Attributes.Name.CLASS_PATH,
            Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator))
                .map(entry -> Path.of(entry).toUri().toString())
                .collect(Collectors.joining(" ")));
    Path jar = Files.createDirectory(home.resolve("lib")).resolve("headroom.jar");
    new JarOutputStream(Files.newOutputStream(jar), manifest).close();
  }

  /** Asks for the help of {@code serve}, the one command that makes no class archive first. */
  private Run launch(String options) throws Exception {
    return Run.ofProgram(
        List.of("sh", home.resolve("bin/headroom").toString(), "serve", "--help"),
        Map.of("JAVA_HOME", System.getProperty("java.home"), "HEADROOM_OPTS", options));
  }

  @Test
  void aJvmThatCannotStartIsNotTakenForAFailedCheck() throws Exception {
    assertThat(launch("-Xmx64m").out()).contains("--cluster-name");
    for (String options : List.of("-Xmx4gb", "-Xmx4gb", "-Xmx1k")) {
      Run run = launch(options);
      assertThat(run.status()).isEqualTo(3);
      assertThat(run.out()).isEmpty();
      assertThat(run.err()).contains("heap", "cannot start");
    }
  }

  @ParameterizedTest
  @CsvSource({"dump.yaml, 65, false", "a dump.yml, 201, true", "dump.json, 201, true"})
  void theOptimisingCompilerRunsForALargeFile(String name, long megabytes, boolean optimises)
      throws Exception {
    Path java = Files.writeString(home.resolve("bin/java"), "#!/bin/sh\necho \"$@\"\n");
    Files.setPosixFilePermissions(java, PosixFilePermissions.fromString("rwx------"));
    try (RandomAccessFile sparse = new RandomAccessFile(home.resolve(name).toFile(), "rw")) {
      sparse.setLength(megabytes * 1_000_000);
    }

    Run run =
        Run.ofProgram(
            List.of(
                "sh",
                home.resolve("bin/headroom").toString(),
                "fit",
                "--cluster=" + home.resolve(name)),
            Map.of("JAVA_HOME", home.toString()));

    assertThat(run.out()).contains("dev.headroom.cli.Main fit");
    assertThat(run.out().contains("-XX:TieredStopAtLevel=1")).isEqualTo(!optimises);
  }
}
