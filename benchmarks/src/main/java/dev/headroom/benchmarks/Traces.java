package dev.headroom.benchmarks;

import dev.headroom.core.Container;
import dev.headroom.core.Node;
import dev.headroom.core.Pod;
import dev.headroom.core.PodSpec;
import dev.headroom.core.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * Two production traces of the Alibaba Cluster Trace Program, read from the folder that the system
 * property {@value #FOLDER} names.
 */
final class Traces {
  static final String FOLDER = "headroom.traces";

  private static final String GPU = "nvidia.com/gpu";

  private Traces() {}

  /** Weng et al., USENIX ATC 2023, with whole GPUs, on the trace's largest machine. */
  static Workloads.ScaleUp openb(int scale) {
    List<Pod> pods =
        read(
            "openb_pod_list_default.csv",
            "name",
            scale,
            row ->
                withGpus(
                    row.apply("num_gpu"),
                    "cpu",
                    row.apply("cpu_milli") + "m",
                    "memory",
                    row.apply("memory_mib") + "Mi"));
    return Workloads.onOneGroup(
        pods, Node.builder("g3").allocatable("cpu", "128", "memory", "768Gi", GPU, "8").build());
  }

  /** Yang et al., NSDI 2025. The trace names no machine. */
  static Workloads.ScaleUp dlrm(int scale) {
    List<Pod> pods =
        read(
            "disaggregated_DLRM_trace.csv",
            "instance_sn",
            scale,
            row ->
                withGpus(
                    row.apply("gpu_request"),
                    "cpu",
                    row.apply("cpu_request"),
                    "memory",
                    mebibytes(row.apply("memory_request")),
                    "ephemeral-storage",
                    mebibytes(row.apply("disk_request")),
                    "example.com/rdma",
                    row.apply("rdma_request")));
    return Workloads.onOneGroup(
        pods,
        Node.builder("infer")
            .allocatable(
                "cpu",
                "192",
                "memory",
                "1024Gi",
                "ephemeral-storage",
                "2048Gi",
                "example.com/rdma",
                "100",
                GPU,
                "2")
            .build());
  }

  private static String mebibytes(String gibibytes) {
    return (long) (Double.parseDouble(gibibytes) * 1024) + "Mi";
  }

  private static Resources withGpus(String gpus, String... others) {
    return gpus.equals("0")
        ? Resources.of(others)
        : Resources.of(others).plus(Resources.of(GPU, gpus));
  }

  /** The files have a header, and no quoted fields. */
  private static List<Pod> read(
      String file,
      String nameColumn,
      int scale,
      Function<UnaryOperator<String>, Resources> requests) {
    String folder = System.getProperty(FOLDER, "");
    Answers.require(!folder.isEmpty(), "give the folder that holds " + file + " with --traces");
    List<String> lines;
    try {
      lines = Files.readAllLines(Path.of(folder, file));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    List<String> header = List.of(lines.get(0).split(",", -1));
    Map<Resources, Pod> shapes = new HashMap<>();
    List<Pod> pods = new ArrayList<>();
    for (int copy = 0; copy < scale; copy++) {
      for (String line : lines.subList(1, lines.size())) {
        String[] fields = line.split(",", -1);
        UnaryOperator<String> row = column -> fields[header.indexOf(column)];
        Pod shape =
            shapes.computeIfAbsent(
                requests.apply(row),
                each ->
                    Workloads.service(
                        "shape-" + shapes.size(), PodSpec.builder().container(Container.of(each))));
        pods.add(shape.named(row.apply(nameColumn).replace('_', '-') + "-" + copy));
      }
    }
    return pods;
  }
}
