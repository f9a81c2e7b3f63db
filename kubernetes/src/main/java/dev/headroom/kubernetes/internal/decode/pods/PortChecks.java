package dev.headroom.kubernetes.internal.decode.pods;

import dev.headroom.kubernetes.internal.syntax.Value;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The API server's checks of a pod's host ports. */
public final class PortChecks {
  private PortChecks() {}

  public static void check(Value spec) {
    boolean hostNetwork = spec.get("hostNetwork").bool();
    Set<List<Object>> taken = new HashSet<>();
    for (Value container : spec.get("containers").list()) {
      for (Value port : container.get("ports").list()) {
        int inside = port.get("containerPort").integer(0);
        int outside = port.get("hostPort").integer(0);
        if (hostNetwork && outside != 0 && outside != inside) {
          port.unsimulated(
              "the API server would refuse this: with hostNetwork, both ports are one");
        }
        int number = hostNetwork ? inside : outside;
        if (number != 0
            && !taken.add(
                List.of(number, port.get("protocol").text("TCP"), port.get("hostIP").text()))) {
          port.unsimulated("the API server would refuse this: the pod has this host port twice");
        }
      }
    }
  }
}
