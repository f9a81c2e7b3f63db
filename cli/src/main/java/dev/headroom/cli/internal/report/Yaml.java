package dev.headroom.cli.internal.report;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.dataformat.yaml.YAMLFactory;
import com.fasterxml.jackson.dataformat.yaml.YAMLGenerator;
import com.fasterxml.jackson.dataformat.yaml.util.StringQuotingChecker;
import java.io.IOException;
import java.io.Writer;
import org.yaml.snakeyaml.DumperOptions;

/** Opens a YAML generator. A class of its own, so that other formats load no YAML library. */
final class Yaml {
  private Yaml() {}

  static JsonGenerator open(Writer out) throws IOException {
    DumperOptions layout = new DumperOptions();
    layout.setAllowUnicode(false);
    layout.setSplitLines(false);
    return YAMLFactory.builder()
        .dumperOptions(layout)
        .stringQuotingChecker(new KeyQuoting())
        .disable(YAMLGenerator.Feature.WRITE_DOC_START_MARKER)
        .build()
        .createGenerator(out);
  }

  /** Keys can be node names, and a node named {@code 0x1f} or {@code 2025-01-31} is a string. */
  private static final class KeyQuoting extends StringQuotingChecker.Default {
    private static final long serialVersionUID = 1L;

    @Override
    public boolean needToQuoteName(String name) {
      return name.isEmpty() || !Character.isLetter(name.charAt(0)) || super.needToQuoteName(name);
    }
  }
}
