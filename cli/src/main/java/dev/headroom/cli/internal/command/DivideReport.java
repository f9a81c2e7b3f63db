package dev.headroom.cli.internal.command;

import dev.headroom.cli.internal.report.Cell;
import dev.headroom.cli.internal.report.Fields;
import dev.headroom.cli.internal.report.Page;
import dev.headroom.cli.internal.report.Report;
import dev.headroom.cli.internal.report.Table;
import dev.headroom.cli.internal.report.Words;
import dev.headroom.estimator.fleet.Availability;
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
  /** One workload's division, or that of the sets of all. */
  record Part(
      String name,
      int wanted,
      List<Availability> clusters,
      Map<String, Integer> previous,
      Division division) {
    int assigned(String cluster) {
      return division.assigned().getOrDefault(cluster, 0);
    }

    /** Returns how many more a cluster is given than it can take. */
    long excess(Availability cluster) {
      return (long) assigned(cluster.cluster())
          - previous.getOrDefault(cluster.cluster(), 0)
          - cluster.count();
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
        Optional.ofNullable(error(cluster))
            .ifPresent(error -> failures.putIfAbsent(cluster.cluster(), error));
      }
    }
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
    List<String> columns = new ArrayList<>(List.of("Cluster", "Available", "Source", "Assigned"));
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
                      Cell.count(cluster.count()),
                      Cell.text(cluster.source())));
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
                    .put("available", cluster.count())
                    .put("source", cluster.source())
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
