package dev.headroom.cli.internal.divide;

import dev.headroom.cli.internal.report.Cell;
import dev.headroom.cli.internal.report.Fields;
import dev.headroom.cli.internal.report.Page;
import dev.headroom.cli.internal.report.Report;
import dev.headroom.cli.internal.report.Table;
import dev.headroom.cli.internal.report.Words;
import dev.headroom.estimator.fleet.Availability;
import dev.headroom.estimator.fleet.Closure;
import dev.headroom.estimator.fleet.Division;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How workloads split across clusters.
 *
 * @param unit what is divided: a replica or a set
 */
record DivideReport(String strategy, String unit, List<Part> parts) implements Report {
  /** What limits a closed cluster, in place of an estimator. */
  private static final String STATUS = "status";

  /** One workload's division, or that of the sets of all. */
  record Part(
      String name,
      int wanted,
      List<Availability> clusters,
      Map<String, Closure> closures,
      Map<String, Integer> previous,
      Division division) {
    int assigned(String cluster) {
      return division.assigned().getOrDefault(cluster, 0);
    }

    Optional<Closure> closure(Availability cluster) {
      return Optional.ofNullable(closures.get(cluster.cluster()));
    }

    int available(Availability cluster) {
      return closure(cluster).isPresent() ? 0 : cluster.count();
    }

    String limitedBy(Availability cluster) {
      return closure(cluster).isPresent() ? STATUS : cluster.limitedBy();
    }

    /** Returns how many more a cluster is given than it can take. */
    long excess(Availability cluster) {
      return (long) assigned(cluster.cluster())
          - previous.getOrDefault(cluster.cluster(), 0)
          - available(cluster);
    }

    boolean fits() {
      return !division.isRefused() && clusters.stream().allMatch(cluster -> excess(cluster) <= 0);
    }
  }

  @Override
  public boolean passes() {
    return parts.stream().allMatch(Part::fits);
  }

  @Override
  public Page page() {
    List<String> notes = new ArrayList<>();
    Map<String, String> limits = new LinkedHashMap<>();
    Map<String, String> failures = new LinkedHashMap<>();
    for (Part part : parts) {
      if (part.division().isRefused() && parts.size() > 1) {
        notes.add(answer(part));
      }
      for (Availability cluster : part.clusters()) {
        if (part.excess(cluster) > 0) {
          notes.add(
              "%s is given %s of %s more than it can take: the %s strategy ignores capacity."
                  .formatted(
                      cluster.cluster(),
                      Words.count(part.excess(cluster), unit),
                      part.name(),
                      strategy));
        }
        limit(part, cluster).ifPresent(note -> limits.putIfAbsent(cluster.cluster(), note));
        Optional.ofNullable(error(cluster))
            .ifPresent(error -> failures.putIfAbsent(cluster.cluster(), error));
      }
    }
    notes.addAll(limits.values());
    failures.forEach(
        (cluster, error) -> notes.add(cluster + " falls back on its summary: " + error));
    long fitting = parts.stream().filter(Part::fits).count();
    return new Page(
        parts.size() == 1
            ? answer(parts.get(0))
            : Words.number(fitting)
                + " of "
                + Words.count(parts.size(), "workload")
                + (fitting == 1 ? " fits." : " fit."),
        notes,
        parts.stream().map(this::table).toList());
  }

  /** Says why a cluster takes fewer than its best estimator has room for, if it does. */
  private Optional<String> limit(Part part, Availability cluster) {
    String name = cluster.cluster();
    Closure closure = part.closures().get(name);
    if (closure != null) {
      boolean loses = !closure.keepsReplicas() && part.previous().getOrDefault(name, 0) > 0;
      return Optional.of(
          "%s is %s, so it gets no new %ss%s."
              .formatted(
                  name, closure.reason(), unit, loses ? " and loses those that it has" : ""));
    }
    if (cluster.limitedBy().equals(cluster.source())) {
      return Optional.empty();
    }
    return Optional.of(
        "%s is held to %s of %s by its %s, though its %s estimate is %s."
            .formatted(
                name,
                Words.count(cluster.count(), unit),
                part.name(),
                cluster.limitedBy(),
                cluster.source(),
                Words.number(cluster.answers().getOrDefault(cluster.source(), 0))));
  }

  private String answer(Part part) {
    String subject = Words.count(part.wanted(), unit) + " of " + part.name();
    if (part.division().isRefused()) {
      return "Cannot divide %s: the clusters lack room for %s."
          .formatted(subject, Words.number(part.division().shortfall()));
    }
    List<String> shares =
        part.clusters().stream()
            .map(Availability::cluster)
            .filter(name -> part.assigned(name) > 0)
            .map(name -> Words.number(part.assigned(name)) + " on " + name)
            .toList();
    return subject + ": " + (shares.isEmpty() ? "nothing to place" : Words.some(shares)) + ".";
  }

  private Table table(Part part) {
    List<String> columns =
        new ArrayList<>(List.of("Cluster", "Available", "Limited by", "Assigned"));
    boolean history = !part.previous().isEmpty();
    if (history) {
      columns.add(3, "Previous");
    }
    return Table.of(
        parts.size() == 1 ? "Clusters (" + strategy + ")" : part.name(),
        columns,
        part.clusters(),
        cluster -> {
          List<Cell> row =
              new ArrayList<>(
                  List.of(
                      Cell.text(cluster.cluster()),
                      Cell.count(part.available(cluster)),
                      Cell.text(part.limitedBy(cluster))));
          if (history) {
            row.add(Cell.count(part.previous().getOrDefault(cluster.cluster(), 0)));
          }
          row.add(new Cell.Share(part.assigned(cluster.cluster()), part.wanted()));
          return row;
        });
  }

  @Override
  public Fields fields() {
    return describe(new Fields().put("strategy", strategy), parts)
        .list(
            "workloads",
            parts,
            part -> describe(new Fields().put("name", part.name()), List.of(part)));
  }

  /** Adds the totals of some parts, with what was available to the first. */
  private static Fields describe(Fields fields, List<Part> some) {
    Part first = some.get(0);
    return fields
        .put("replicas", some.stream().mapToLong(Part::wanted).sum())
        .put("shortfall", some.stream().mapToLong(part -> part.division().shortfall()).sum())
        .list(
            "clusters",
            first.clusters(),
            cluster ->
                new Fields()
                    .put("name", cluster.cluster())
                    .put("available", first.available(cluster))
                    .put("source", cluster.source())
                    .put("limitedBy", first.limitedBy(cluster))
                    .put("closed", first.closure(cluster).map(Closure::reason).orElse(null))
                    .put("previous", first.previous().get(cluster.cluster()))
                    .put(
                        "assigned",
                        some.stream().mapToLong(part -> part.assigned(cluster.cluster())).sum())
                    .put("estimates", cluster.answers())
                    .put("error", error(cluster)));
  }

  private static @Nullable String error(Availability cluster) {
    return cluster.errors().get(Availability.ACCURATE);
  }
}
