package dev.headroom.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.openqa.selenium.By;
import org.openqa.selenium.Dimension;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogType;

/** Opens the HTML reports in Chromium, and leaves screenshots in {@code cli/target}. */
@Tag("browser")
class BrowserTest {
  private static final String EXAMPLES = " --cluster examples/cluster.yaml";
  private static ChromeDriver browser;

  @TempDir Path folder;

  @BeforeAll
  static void start() {
    ChromeOptions options =
        new ChromeOptions()
            .setBinary(onPath("chromium"))
            .addArguments(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync");
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox");
    }
    options.setCapability("goog:loggingPrefs", Map.of(LogType.BROWSER, "ALL"));
    browser =
        new ChromeDriver(
            new ChromeDriverService.Builder().usingDriverExecutable(onPath("chromedriver")).build(),
            options);
  }

  @AfterAll
  static void stop() {
    if (browser != null) {
      browser.quit();
    }
  }

  private static File onPath(String program) {
    return Stream.of(System.getenv("PATH").split(File.pathSeparator))
        .map(folder -> new File(folder, program))
        .filter(File::canExecute)
        .findFirst()
        .orElseThrow(() -> new IllegalStateException(program + " is not on the PATH"));
  }

  /** Opens a report, and checks what holds for all: it fetches nothing, and fits any window. */
  private void open(String name, String command) throws IOException {
    Run run = Run.of(command + " -o html");
    assertThat(run.status()).as(run.err()).isZero();
    browser.get(Files.writeString(folder.resolve(name + ".html"), run.out()).toUri().toString());
    for (int width : new int[] {500, 1280}) {
      browser.manage().window().setSize(new Dimension(width, 1400));
      assertThat(number("document.documentElement.scrollWidth - innerWidth")).isNotPositive();
    }
    assertThat(browser.manage().logs().get(LogType.BROWSER).getAll()).isEmpty();
    assertThat(number("performance.getEntriesByType('resource').length")).isZero();
    assertThat(all("script, img, link, iframe, [src], [href], [onerror]")).isEmpty();
    Path screenshots = Files.createDirectories(Path.of("cli/target/screenshots"));
    Files.write(screenshots.resolve(name + ".png"), browser.getScreenshotAs(OutputType.BYTES));
  }

  private static double number(String expression) {
    return ((Number) browser.executeScript("return " + expression)).doubleValue();
  }

  private static List<WebElement> all(String selector) {
    return browser.findElements(By.cssSelector(selector));
  }

  @ParameterizedTest
  @CsvSource({
    "fit, -f examples/web.yaml",
    "explain, -f examples/launch.yaml",
    "scale-up, -f examples/launch.yaml --node-groups examples/node-groups.yaml",
    "scale-down, --node-groups examples/node-groups.yaml",
    "outage, --each topology.kubernetes.io/zone",
    "consolidate, --node-groups examples/node-groups.yaml",
    "drain, -l pool=general-b --replace"
  })
  void eachQuestionShowsItsAnswerAndItsNodes(String name, String flags) throws IOException {
    String command = name + " " + flags + EXAMPLES;
    open(name, command);
    assertThat("## " + all("h1").get(0).getText())
        .isEqualTo(Run.of(command + " -o markdown").out().split("\n")[0]);
    assertThat(all("figure svg")).isNotEmpty().allMatch(WebElement::isDisplayed);
    assertThat(all("figure:not(.timeline) svg")).noneMatch(chart -> chart.getSize().width <= 200);
  }

  @Test
  void barsAreDrawnToScale() throws IOException {
    Path cluster =
        Samples.file(
            folder,
            Samples.node("n", "", "cpu: 10, memory: 1Gi, pods: 110"),
            Samples.pod("old", "n", "cpu: 2"));
    Path workload = Samples.file(folder, Samples.deployment("new", 1, "cpu: 3"));
    open("bars", "fit --cluster " + cluster + " -f " + workload);
    double whole = all("svg:has(rect.added)").get(0).getSize().width;
    String width = "document.querySelector('rect.%s').getBoundingClientRect().width";
    assertThat(Math.round(100 * number(width.formatted("kept")) / whole)).isEqualTo(20);
    assertThat(Math.round(100 * number(width.formatted("added")) / whole)).isEqualTo(80);
    assertThat(number(width.formatted("share"))).isEqualTo(whole);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"fit", "explain", "scale-up", "scale-down", "outage --each zone", "report"})
  void hostileNamesStayText(String command) throws IOException {
    String name = Samples.HOSTILE;
    Path cluster =
        Samples.file(
            folder,
            Samples.node(name, "zone: \"" + name + "\"", "cpu: 2, memory: 1Gi, pods: 9"),
            Samples.pod(name, name, "cpu: 1"));
    Path workload = Samples.file(folder, Samples.deployment(name, 2, "cpu: 1"));
    boolean takesFiles = List.of("fit", "explain", "scale-up").contains(command);
    open("hostile", command + " --cluster " + cluster + (takesFiles ? " -f " + workload : ""));
    assertThat(all("body").get(0).getDomProperty("textContent"))
        .contains("<img src=x onerror=alert(1)></td>\"'");
  }

  @Test
  void fiveThousandNodesFoldAwayYetCanAllBeReached() throws IOException {
    StringBuilder cluster = new StringBuilder();
    for (int i = 0; i < 5000; i++) {
      cluster.append(Samples.node("node-" + i, "", "cpu: 16, memory: 64Gi, pods: 110"));
      cluster.append(
          Samples.pod("p" + i, "node-" + i, "cpu: " + i % 15 + ", memory: " + i % 47 + "Gi"));
    }
    open("large", "fit -f examples/web.yaml --cluster " + Samples.file(folder, "" + cluster));
    assertThat(number("document.documentElement.scrollHeight")).isLessThan(2500);
    assertThat(number("document.querySelectorAll('tr:has(td[title])').length")).isEqualTo(5000);

    WebElement lastRow = all(".part:last-child tbody tr:last-child").get(0);
    assertThat(lastRow.isDisplayed()).isFalse();
    all(".part:last-child summary").get(0).click();
    assertThat(lastRow.getText()).startsWith("node-");
  }
}
