package dev.headroom.kubernetes.internal.decode.policy;

import dev.headroom.core.ClusterObjects;
import dev.headroom.core.Features;
import dev.headroom.core.Labels;
import dev.headroom.kubernetes.internal.decode.Kind;
import dev.headroom.kubernetes.internal.syntax.Value;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Holds a pod template to the Pod Security Standard that its namespace enforces. Mirrors the
 * admission plugin PodSecurity, without the defaults and exemptions of the API server's own file.
 */
public final class PodSecurity {
  private static final String ENFORCE = "pod-security.kubernetes.io/enforce";
  private static final String APP_ARMOR = "container.apparmor.security.beta.kubernetes.io/";
  private static final int FAULTS_SHOWN = 6;

  private static final Set<String> CONFINED = Set.of("RuntimeDefault", "Localhost");
  private static final Set<String> RESTRICTED_CAPABILITIES = Set.of("NET_BIND_SERVICE");
  private static final Set<String> BASELINE_CAPABILITIES =
      words(
          "AUDIT_WRITE CHOWN DAC_OVERRIDE FOWNER FSETID KILL MKNOD NET_BIND_SERVICE SETFCAP SETGID"
              + " SETPCAP SETUID SYS_CHROOT");
  private static final Set<String> RESTRICTED_VOLUMES =
      words(
          "configMap csi downwardAPI emptyDir ephemeral image persistentVolumeClaim projected"
              + " secret");

  // By the minor version that first allows them.
  private static final Map<Integer, Set<String>> SELINUX_TYPES =
      Map.of(
          0, words("container_t container_init_t container_kvm_t"),
          31, words("container_engine_t"));
  private static final Map<Integer, Set<String>> SYSCTLS =
      Map.of(
          0,
          words(
              "kernel.shm_rmid_forced net.ipv4.ip_local_port_range net.ipv4.tcp_syncookies"
                  + " net.ipv4.ping_group_range net.ipv4.ip_unprivileged_port_start"),
          27,
          words("net.ipv4.ip_local_reserved_ports"),
          29,
          words(
              "net.ipv4.tcp_keepalive_time net.ipv4.tcp_fin_timeout net.ipv4.tcp_keepalive_intvl"
                  + " net.ipv4.tcp_keepalive_probes"),
          32,
          words("net.ipv4.tcp_rmem net.ipv4.tcp_wmem"),
          37,
          words("net.ipv4.tcp_slow_start_after_idle net.ipv4.tcp_notsent_lowat"));

  private final Value spec;
  private final boolean restricted;
  private final int minor;
  private final boolean ownUsers;
  private final boolean windows;
  private final Set<String> faults = new LinkedHashSet<>();

  private PodSecurity(Value spec, boolean restricted, int minor) {
    this.spec = spec;
    this.restricted = restricted;
    this.minor = minor;
    this.ownUsers = minor >= 35 && isFalse(spec.get("hostUsers"));
    this.windows = minor >= 25 && spec.get("os").get("name").text().equals("windows");
  }

  /**
   * Warns if a workload's pods would be refused, or may be.
   *
   * @param template with all its fields, and not only those that scheduling reads
   */
  public static void check(Value workload, Value template, ClusterObjects objects) {
    Labels labels = objects.namespaceLabels(workload.namespace());
    String level = labels.getOrDefault(ENFORCE, "privileged");
    if (level.equals("privileged")) {
      return;
    }
    String pinned = labels.getOrDefault(ENFORCE + "-version", "latest");
    int minor = Features.of(objects).minor();
    if (pinned.matches("v1\\.[0-9]{1,3}")) {
      minor = Math.min(minor, Integer.parseInt(pinned.substring("v1.".length())));
    }
    PodSecurity standard = new PodSecurity(template.get("spec"), !level.equals("baseline"), minor);
    standard.checkPod(template.get("metadata").get("annotations"));
    boolean unknown = false;
    for (String list : List.of("initContainers", "containers")) {
      for (Value container : template.get("spec").get(list).list()) {
        // The table of kinds gives no image to a container that an operator writes.
        boolean whole = container.has("image") || !Kind.isCustom(workload);
        standard.checkContainer(container, whole);
        unknown |= standard.restricted && !whole;
      }
    }
    String enforces =
        "namespace " + workload.namespace() + " enforces Pod Security (" + level + ")";
    if (!standard.faults.isEmpty()) {
      workload.unsimulated(
          "the API server would refuse this pod, as " + enforces + ": " + standard.summary());
    } else if (unknown) {
      workload.unsimulated(
          enforces + ", and the securityContext that the operator will write is not known");
    }
  }

  private String summary() {
    return faults.stream().limit(FAULTS_SHOWN).collect(Collectors.joining("; "))
        + (faults.size() > FAULTS_SHOWN ? "; and " + (faults.size() - FAULTS_SHOWN) + " more" : "");
  }

  private void checkPod(Value annotations) {
    String who = "the pod";
    for (String shared : List.of("hostNetwork", "hostPID", "hostIPC")) {
      forbid(spec.get(shared).bool(), who, spec.get(shared));
    }
    for (Value volume : spec.get("volumes").list()) {
      for (Value source : volume.fields()) {
        String type = source.key();
        if (source.isMapping()
            && (restricted ? !RESTRICTED_VOLUMES.contains(type) : type.equals("hostPath"))) {
          faults.add("volume " + volume.get("name").text() + " may not be of type " + type);
        }
      }
    }
    for (Value annotation : annotations.fields()) {
      if (annotation.key().startsWith(APP_ARMOR)) {
        forbid(!annotation.text().matches("|runtime/default|localhost/.*"), who, annotation);
      }
    }
    Value context = spec.get("securityContext");
    for (Value sysctl : context.get("sysctls").list()) {
      String name = sysctl.get("name").text();
      if (!allows(SYSCTLS, name)) {
        faults.add(who + " may not set the sysctl " + name);
      }
    }
    checkContext(who, context);
  }

  /** Checks the fields that both a pod's and a container's context have. */
  private void checkContext(String who, Value context) {
    Value hostProcess = context.get("windowsOptions").get("hostProcess");
    forbid(hostProcess.bool(), who, hostProcess);
    for (String profile : List.of("appArmorProfile", "seccompProfile")) {
      Value type = context.get(profile).get("type");
      if (type.isPresent() && !CONFINED.contains(type.text())) {
        faults.add(who + " may not have the " + profile + " " + type.text());
      }
    }
    for (Value option : context.get("seLinuxOptions").fields()) {
      if (!option.text().isEmpty()
          && !option.key().equals("level")
          && !(option.key().equals("type") && allows(SELINUX_TYPES, option.text()))) {
        faults.add(who + " may not have the SELinux " + option.key() + " " + option.text());
      }
    }
    if (restricted && !ownUsers) {
      forbid(isFalse(context.get("runAsNonRoot")), who, context.get("runAsNonRoot"));
      Value user = context.get("runAsUser");
      forbid(minor >= 23 && user.longInteger(1) == 0, who, user);
    }
  }

  /** A container that is not {@code whole} is judged only on what it has. */
  private void checkContainer(Value container, boolean whole) {
    String who = "container " + container.get("name").text();
    Value context = container.get("securityContext");
    checkContext(who, context);
    forbid(context.get("privileged").bool(), who, context.get("privileged"));
    Value procMount = context.get("procMount");
    forbid(
        (restricted || !ownUsers) && !procMount.text("Default").equals("Default"), who, procMount);
    for (Value port : container.get("ports").list()) {
      forbid(port.get("hostPort").integer(0) != 0, who, port.get("hostPort"));
    }
    if (minor >= 34) {
      checkHandlers(who, container);
    }
    boolean dropsAll = restricted && minor >= 22;
    Set<String> allowed = dropsAll ? RESTRICTED_CAPABILITIES : BASELINE_CAPABILITIES;
    for (String capability : context.get("capabilities").get("add").texts()) {
      if (!allowed.contains(capability)) {
        faults.add(who + " may not add the capability " + capability);
      }
    }
    if (!restricted || !whole) {
      return;
    }
    List<String> missing = new ArrayList<>();
    if (!ownUsers && !hasOrInherits(context, "runAsNonRoot")) {
      missing.add("runAsNonRoot: true");
    }
    if (!windows && !isFalse(context.get("allowPrivilegeEscalation"))) {
      missing.add("allowPrivilegeEscalation: false");
    }
    if (!windows && dropsAll && !context.get("capabilities").get("drop").texts().contains("ALL")) {
      missing.add("capabilities: {drop: [ALL]}");
    }
    if (!windows && !hasOrInherits(context, "seccompProfile")) {
      missing.add("seccompProfile: {type: RuntimeDefault}");
    }
    if (!missing.isEmpty()) {
      faults.add(who + " needs securityContext: {" + String.join(", ", missing) + "}");
    }
  }

  private void checkHandlers(String who, Value container) {
    List<Value> handlers = new ArrayList<>();
    for (String probe : List.of("livenessProbe", "readinessProbe", "startupProbe")) {
      handlers.add(container.get(probe));
    }
    for (String hook : List.of("postStart", "preStop")) {
      handlers.add(container.get("lifecycle").get(hook));
    }
    for (Value handler : handlers) {
      for (String action : List.of("httpGet", "tcpSocket")) {
        if (!handler.get(action).get("host").text().isEmpty()) {
          faults.add(who + " may not name a host in its " + handler.key());
        }
      }
    }
  }

  /** A forbidden value is a fault of its own, so any will do here. */
  private boolean hasOrInherits(Value context, String field) {
    return context.has(field) || spec.get("securityContext").has(field);
  }

  private boolean allows(Map<Integer, Set<String>> since, String name) {
    return since.entrySet().stream()
        .anyMatch(each -> minor >= each.getKey() && each.getValue().contains(name));
  }

  private void forbid(boolean broken, String who, Value field) {
    if (broken) {
      faults.add(who + " may not set " + field.key() + ": " + field.text());
    }
  }

  private static boolean isFalse(Value flag) {
    return flag.isPresent() && !flag.bool();
  }

  private static Set<String> words(String spaced) {
    return Set.of(spaced.split(" ", -1));
  }
}
