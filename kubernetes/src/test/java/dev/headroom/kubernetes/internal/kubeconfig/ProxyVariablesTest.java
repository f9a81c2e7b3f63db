package dev.headroom.kubernetes.internal.kubeconfig;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.kubernetes.internal.transport.Route;
import java.util.Map;
import okhttp3.HttpUrl;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Only chooses routes; nothing is called. */
class ProxyVariablesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "https://api.corp.test      | ''                    | true",
        "http://api.corp.test       | ''                    | false",
        "https://127.0.0.2          | ''                    | false",
        "https://localhost          | ''                    | false",
        "https://api.corp.test      | *                     | false",
        "https://api.corp.test      | a.test, CORP.test     | false",
        "https://apicorp.test       | corp.test             | true",
        "https://api.corp.test      | *.corp.test           | false",
        "https://corp.test          | .corp.test            | true",
        "https://corp.test:6443     | corp.test:6443        | false",
        "https://corp.test          | corp.test:6443        | true",
        "https://192.0.2.200        | 192.0.2.128/25        | false",
        "https://192.0.2.100        | 192.0.2.128/25        | true",
        "https://192.0.2.1          | 192.0.2.1             | false",
        "https://192.0.2.1          | 2.1,::/0,999.0.2.1    | true",
        "https://[2001:db8::1]      | 2001:db8::/32         | false",
        "https://[2001:db8::1]:6443 | [2001:db8:0::1]:6443  | false"
      })
  void followsGosRules(String server, String exempt, boolean proxied) {
    Map<String, String> variables = Map.of("HTTPS_PROXY", "u:SECRET@proxy:1", "no_proxy", exempt);
    Route route = new ProxyVariables(variables).routeTo(HttpUrl.get(server));
    assertThat(route).hasToString(proxied ? " (through the proxy proxy:1)" : "");
  }
}
