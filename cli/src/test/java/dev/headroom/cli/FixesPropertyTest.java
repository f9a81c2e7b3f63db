package dev.headroom.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Types each fix into the manifests as a user would, from the JSON alone, and asks other commands
 * whether the pod is then admitted and placed.
 */
class FixesPropertyTest {
  private static final int SEEDS = Integer.getInteger("seeds", 60);
  private static final Pattern SEGMENT = Pattern.compile("\\[([^]]+)]|([^.\\[]+)");

  @TempDir Path folder;

  @Test
  void everyFixCanBeTypedInAndThePodThenFits() {
    Set<String> kinds = new HashSet<>();
    int dismissed = 0;
    int combinations = 0;
    for (int seed = 0; seed < SEEDS; seed++) {
      RandomManifests given = new RandomManifests(seed);
      String groups = given.groups.isEmpty() ? "" : " --node-groups " + file(given.groups);
      JsonNode answer = ask("explain" + groups, given).json().at("/pods/0");
      dismissed += answer.path("dismissed").size();
      for (JsonNode fix : answer.path("fixes")) {
        List<String> own = fix.get("steps").findValuesAsText("kind");
        kinds.addAll(own);
        combinations += Set.copyOf(own).size() > 1 ? 1 : 0;
        apply(fix, own, new RandomManifests(seed), "seed " + seed + ": " + fix);
      }
    }
    assertThat(kinds)
        .contains(
            "lower-request",
            "tolerate",
            "relax",
            "uncordon",
            "move-pods",
            "raise-priority",
            "add-nodes");
    assertThat(dismissed).isPositive();
    assertThat(combinations).isPositive();
  }

  private void apply(JsonNode fix, List<String> kinds, RandomManifests given, String where) {
    String node = fix.get("node").asText();
    fix.get("steps").forEach(step -> step.get("edits").forEach(edit -> type(edit, given.pod)));
    if (kinds.contains("uncordon")) {
      named(given.cluster, node).withObject("/spec").remove("unschedulable");
    }
    for (JsonNode added : fix.get("add")) {
      ObjectNode template =
          named(given.groups, added.get("group").asText()).withObject("/spec/template");
      template
          .withObject("/metadata")
          .put("name", node)
          .withObject("/labels")
          .put("kubernetes.io/hostname", node);
      given.cluster.add(template.put("apiVersion", "v1").put("kind", "Node"));
    }
    move(fix.get("moves"), given, where);

    // This fails on a quota, and on anything else for which the API server would refuse the pod.
    Run fit = ask("fit --check" + (fix.has("preemptions") ? " --preempt" : ""), given);
    assertThat(fit.status()).as(where + fit.out() + fit.err()).isZero();
    JsonNode after = ask("explain", given).json().at("/pods/0");
    if (fix.has("preemptions")) {
      assertThat(after.at("/preemption/victims"))
          .as(where)
          .isEqualTo(fix.at("/preemptions/0/victims"));
    } else {
      assertThat(after.get("feasibleNodes")).as(where).map(JsonNode::asText).contains(node);
    }
  }

  private void move(JsonNode moves, RandomManifests given, String where) {
    int allowed = named(given.cluster, "db").at("/spec/maxUnavailable").asInt();
    for (JsonNode move : moves) {
      ObjectNode pod = named(given.cluster, move.get("pod").asText().replace("default/", ""));
      assertThat(pod.at("/metadata/ownerReferences")).as(where).isNotEmpty();
      allowed -= pod.at("/metadata/labels/app").asText().equals("db") ? 1 : 0;
      pod.withObject("/spec").remove("nodeName");
      JsonNode pending = Run.of("explain -o json --cluster " + file(given.cluster)).json();
      assertThat(pending.at("/pods/0/feasibleNodes")).as(where).contains(move.get("to"));
      pod.withObject("/spec").set("nodeName", move.get("to"));
    }
    assertThat(allowed).as(where).isNotNegative();
  }

  private static void type(JsonNode edit, ObjectNode pod) {
    List<String> path =
        SEGMENT
            .matcher(edit.get("field").asText())
            .results()
            .map(each -> Objects.requireNonNullElse(each.group(1), each.group(2)))
            .toList();
    String last = path.get(path.size() - 1);
    JsonNode parent = pod.get("spec");
    for (String key : path.subList(0, path.size() - 1)) {
      if (key.equals("tolerations")) {
        parent = ((ObjectNode) parent).withArrayProperty(key);
      } else {
        parent = parent.isArray() ? parent.required(Integer.parseInt(key)) : parent.required(key);
      }
    }
    if (parent instanceof ArrayNode list) {
      if (last.equals("+")) {
        list.add(RandomManifests.value(edit.get("value").asText()));
      } else {
        list.remove(Integer.parseInt(last));
      }
    } else if (edit.has("value")) {
      ((ObjectNode) parent).set(last, RandomManifests.value(edit.get("value").asText()));
    } else {
      ((ObjectNode) parent).remove(last);
    }
  }

  private static ObjectNode named(List<ObjectNode> objects, String name) {
    return objects.stream()
        .filter(each -> each.at("/metadata/name").asText().equals(name))
        .findFirst()
        .orElseThrow();
  }

  private Run ask(String command, RandomManifests given) {
    return Run.withInput(
        given.pod.toString(), command + " -o json -f - --cluster " + file(given.cluster));
  }

  private Path file(List<ObjectNode> objects) {
    return Samples.file(
        folder, objects.stream().map(each -> "---\n" + each + "\n").toArray(String[]::new));
  }
}
