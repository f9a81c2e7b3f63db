package dev.headroom.testkit;

import static org.junit.platform.engine.discovery.DiscoverySelectors.selectMethod;

import java.lang.reflect.Method;
import java.util.stream.Stream;
import net.jqwik.api.ShrinkingMode;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.reporting.ReportEntry;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs a property that is meant to fail, and keeps what its user would see. */
final class FailedRun implements TestExecutionListener {
  String report = "";
  String failure = "";

  static FailedRun of(Class<?> type, String property, ShrinkingMode shrinking) {
    Method method =
        Stream.of(type.getMethods())
            .filter(each -> each.getName().equals(property))
            .findFirst()
            .orElseThrow();
    FailedRun run = new FailedRun();
    LauncherFactory.create()
        .execute(
            LauncherDiscoveryRequestBuilder.request()
                .selectors(selectMethod(type, method))
                .configurationParameter("jqwik.database", "")
                .configurationParameter("jqwik.shrinking.default", shrinking.name())
                .configurationParameter("jqwik.reporting.usejunitplatform", "true")
                .build(),
            run);
    return run;
  }

  /** Returns the lines that the report shows for a parameter of the shrunk sample. */
  String shrunk(int parameter) {
    String sample =
        report.substring(report.indexOf("Shrunk Sample"), report.indexOf("Original Sample"));
    return sample.split("(?m)^  \\w+:", -1)[parameter + 1];
  }

  @Override
  public void reportingEntryPublished(TestIdentifier test, ReportEntry entry) {
    report += String.join("", entry.getKeyValuePairs().values());
  }

  @Override
  public void executionFinished(TestIdentifier test, TestExecutionResult result) {
    result.getThrowable().ifPresent(thrown -> failure += thrown);
  }
}
