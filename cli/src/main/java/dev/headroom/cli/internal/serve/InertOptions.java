package dev.headroom.cli.internal.serve;

import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

/**
 * The flags of Karmada's estimator that mean nothing here. They are accepted so that its manifests
 * work unchanged, and each one that is given gets a warning.
 */
final class InertOptions {
  @Option(
      names = {
        "--kube-api-qps",
        "--kube-api-burst",
        "--profiling-bind-address",
        "--alsologtostderrthreshold",
        "--log-backtrace-at",
        "--log_backtrace_at",
        "--log-dir",
        "--log_dir",
        "--log-file",
        "--log_file",
        "--log-file-max-size",
        "--log_file_max_size",
        "--log-flush-frequency",
        "--log_flush_frequency",
        "--log-json-info-buffer-size",
        "--log_json_info_buffer_size",
        "--log-text-info-buffer-size",
        "--log_text_info_buffer_size",
        "--stderrthreshold",
        "--vmodule"
      },
      paramLabel = "VALUE",
      hidden = true)
  List<String> values = new ArrayList<>();

  @Option(
      names = {
        "--enable-pprof",
        "--add-dir-header",
        "--add_dir_header",
        "--alsologtostderr",
        "--legacy-stderr-threshold-behavior",
        "--legacy_stderr_threshold_behavior",
        "--log-json-split-stream",
        "--log_json_split_stream",
        "--log-text-split-stream",
        "--log_text_split_stream",
        "--logtostderr",
        "--one-output",
        "--one_output",
        "--skip-headers",
        "--skip_headers",
        "--skip-log-headers",
        "--skip_log_headers"
      },
      hidden = true)
  List<Boolean> switches = new ArrayList<>();

  /** Returns a warning for each that is among the arguments. */
  static List<String> warnings(List<String> arguments) {
    var inert = CommandSpec.forAnnotatedObject(new InertOptions()).optionsMap().keySet();
    return arguments.stream()
        .map(argument -> argument.split("=", 2)[0])
        .filter(inert::contains)
        .distinct()
        .map(flag -> flag + " has no effect in Headroom")
        .toList();
  }
}
