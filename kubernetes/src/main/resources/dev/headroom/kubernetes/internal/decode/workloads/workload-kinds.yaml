# Where each kind of workload keeps its pod templates and counts. docs/workloads.md describes the format.
# Defaults and labels are those that each operator gives.
apiVersion: headroom.dev/v1alpha1
kind: WorkloadKindList
items:

# Autoscalers

- spec:
    group: autoscaling
    kinds: [HorizontalPodAutoscaler]
    scales:
      kind: spec.scaleTargetRef.kind
      name: spec.scaleTargetRef.name
      # A workload at 0 switches its autoscaler off.
      to: if(current > 0, max(current, spec.minReplicas ?? 1), 0)

- spec:
    group: keda.sh
    kinds: [ScaledObject]
    scales:
      kind: spec.scaleTargetRef.kind ?? 'Deployment'
      name: spec.scaleTargetRef.name
      to: max(current, metadata.annotations['autoscaling.keda.sh/paused-replicas'] ?? spec.minReplicaCount)

- spec:
    group: keda.sh
    kinds: [ScaledJob]
    labels:
      scaledjob.keda.sh/name: ${name}
    pods:
    - let: {job: spec.jobTargetRef}
      replicas: max(1, spec.minReplicaCount) * min(job.parallelism ?? 1, job.completions)
      template: job.template

- spec:
    group: autoscaling.x-k8s.io
    kinds: [ProvisioningRequest]
    pods:
    - each: spec.podSets
      let: {source: "find('PodTemplate', item.podTemplateRef.name)"}
      unsimulated:
      - if: '!source'
        reason: "skipped: its PodTemplate ${item.podTemplateRef.name} is not among the manifests"
      name: ${item.podTemplateRef.name}
      replicas: item.count
      # Capacity is provided for all of its pods or for none.
      gang: {name: ''}
      template: source.template

# Services

- spec:
    group: argoproj.io
    kinds: [Rollout]
    let:
      source: if(spec.workloadRef, find(spec.workloadRef.kind, spec.workloadRef.name).spec, spec)
    unsimulated:
    - if: spec.workloadRef && !source
      reason: "skipped: its template is that of ${spec.workloadRef.kind} ${spec.workloadRef.name}, which is not among the manifests"
    pods:
    - replicas: spec.replicas ?? 1
      template: source.template

- spec:
    group: serving.knative.dev
    kinds: [Service, Configuration]
    labels:
      serving.knative.dev/configuration: ${name}
    pods:
    - let: {asked: spec.template.metadata.annotations}
      replicas: >-
        max(1,
        asked['autoscaling.knative.dev/min-scale'], asked['autoscaling.knative.dev/minScale'],
        asked['autoscaling.knative.dev/initial-scale'], asked['autoscaling.knative.dev/initialScale'])
      template:
        $base: spec.template
        spec:
          containers:
          - {$if: spec.template.spec.containers, name: queue-proxy, resources: {requests: {cpu: 25m}}}

# Batch and training

- spec:
    group: jobset.x-k8s.io
    kinds: [JobSet]
    labels:
      jobset.sigs.k8s.io/jobset-name: ${name}
    unsimulated:
    - if: spec.volumeClaimPolicies
      reason: the claims of its volumeClaimPolicies are not simulated
    pods:
    - each: spec.replicatedJobs
      let:
        job: item.template.spec
        size: min(job.parallelism ?? 1, job.completions)
        own: prefixed(item.template.metadata.annotations, 'alpha.jobset.sigs.k8s.io/')
        common: prefixed(metadata.annotations, 'alpha.jobset.sigs.k8s.io/')
      name: ${item.name}
      replicas: (item.replicas ?? 1) * size
      gang:
        name: ${item.name ?? key}
        size: ${size}
      unsimulated:
      - if: own['node-selector'] ?? common['node-selector'] ?? '-' != '-'
        reason: its exclusive placement by node selectors is not simulated
      - if: job.scheduling
        reason: the scheduling that its Jobs ask for is not simulated
      template:
        $base: job.template
        metadata:
          labels:
            jobset.sigs.k8s.io/replicatedjob-name: ${item.name}
            jobset.sigs.k8s.io/job-key: ${name}-${item.name ?? key}
          annotations:
            alpha.jobset.sigs.k8s.io/exclusive-topology: ${own['exclusive-topology'] ?? common['exclusive-topology']}

- spec:
    group: leaderworkerset.x-k8s.io
    kinds: [LeaderWorkerSet]
    let: {group: spec.leaderWorkerTemplate}
    labels:
      leaderworkerset.sigs.k8s.io/name: ${name}
    unsimulated:
    - if: metadata.annotations['leaderworkerset.sigs.k8s.io/subgroup-exclusive-topology']
      reason: gives each subgroup a topology domain to itself, which is not simulated
    pods:
    - name: leader
      replicas: spec.replicas ?? 1
      claims: group.volumeClaimTemplates
      gang: {size: 1}
      template:
        $base: group.leaderTemplate ?? group.workerTemplate
        metadata:
          labels:
            leaderworkerset.sigs.k8s.io/worker-index: "0"
            leaderworkerset.sigs.k8s.io/group-key: ${name}
          annotations: &exclusive
            leaderworkerset.sigs.k8s.io/exclusive-topology: ${metadata.annotations['leaderworkerset.sigs.k8s.io/exclusive-topology']}
    - name: worker
      if: (group.size ?? 1) > 1
      replicas: (spec.replicas ?? 1) * (group.size - 1)
      claims: group.volumeClaimTemplates
      gang:
        size: ${group.size - 1}
      template:
        $base: group.workerTemplate
        metadata:
          labels:
            leaderworkerset.sigs.k8s.io/group-key: ${name}
          annotations: *exclusive

- spec:
    group: kubeflow.org
    kinds: [PyTorchJob, TFJob, MPIJob, XGBoostJob, PaddleJob, JAXJob, MXJob]
    labels:
      training.kubeflow.org/job-name: ${name}
    pods:
    - each: >-
        spec.pytorchReplicaSpecs ?? spec.tfReplicaSpecs ?? spec.mpiReplicaSpecs ?? spec.xgbReplicaSpecs
        ?? spec.paddleReplicaSpecs ?? spec.jaxReplicaSpecs ?? spec.mxReplicaSpecs
      name: ${key}
      replicas: max(item.replicas ?? 1, if(lower(key) == 'worker', spec.elasticPolicy.minReplicas))
      gang:
        $if: spec.runPolicy.schedulingPolicy
        name: ""
        minimum: ${spec.runPolicy.schedulingPolicy.minAvailable}
      template:
        $base: item.template
        metadata:
          labels:
            training.kubeflow.org/replica-type: ${lower(key)}

- spec:
    group: trainer.kubeflow.org
    kinds: [TrainJob]
    let:
      runtimeKind: spec.runtimeRef.kind ?? 'ClusterTrainingRuntime'
      runtime: >-
        if(runtimeKind == 'TrainingRuntime',
        find(runtimeKind, spec.runtimeRef.name), find(runtimeKind, spec.runtimeRef.name, '')).spec
      nodes: spec.trainer.numNodes ?? runtime.mlPolicy.numNodes ?? 1
      launcherIsNode: runtime.mlPolicy.mpi.runLauncherAsNode
    labels:
      jobset.sigs.k8s.io/jobset-name: ${name}
    unsimulated:
    - if: "!runtime"
      reason: "skipped: its templates are those of ${runtimeKind} ${spec.runtimeRef.name}, which is not among the manifests"
    - if: spec.runtimePatches || spec.podTemplateOverrides || spec.podSpecOverrides
      reason: its changes to the runtime's pod templates are not simulated
    pods:
    - each: runtime.template.spec.replicatedJobs
      let:
        job: item.template.spec
        step: item.template.metadata.labels['trainer.kubeflow.org/trainjob-ancestor-step']
        trains: item.name == 'node' || (step == 'trainer' && item.name != 'launcher')
      name: ${item.name}
      replicas: >-
        if(trains, if(launcherIsNode, max(nodes - 1, 1), nodes), (item.replicas ?? 1) * (job.parallelism ?? 1))
      gang: {$if: runtime.podGroupPolicy, name: ""}
      template:
        $base: job.template
        metadata:
          labels:
            jobset.sigs.k8s.io/replicatedjob-name: ${item.name}
        spec:
          containers:
          - $if: job.template && spec.trainer.resourcesPerNode && (trains || step == 'trainer')
            name: node
            resources: ${spec.trainer.resourcesPerNode}

- spec:
    group: batch.volcano.sh
    kinds: [Job]
    let: {job: spec}
    labels:
      volcano.sh/job-name: ${name}
    unsimulated: &volcanoCaveats
    - if: job.volumes
      reason: the job's own volumes are not simulated
    - if: job.networkTopology && job.networkTopology.mode != 'soft'
      reason: its networkTopology is not simulated
    pods: &volcanoPods
    - each: job.tasks
      name: ${item.name ?? key}
      replicas: item.replicas ?? 0
      gang:
        minimum: ${if(job.minAvailable ?? 0 > 0, job.minAvailable)}
        ownMinimum: ${item.minAvailable ?? item.replicas ?? 0}
      unsimulated:
      - if: item.partitionPolicy
        reason: its partitionPolicy is not simulated
      template:
        $base: item.template
        metadata:
          labels:
            volcano.sh/task-spec: ${item.name}
        spec:
          schedulerName: ${item.template.spec.schedulerName ?? job.schedulerName ?? 'volcano'}
          priorityClassName: ${item.template.spec.priorityClassName ?? job.priorityClassName}

- spec:
    group: batch.volcano.sh
    kinds: [CronJob]
    let: {job: spec.jobTemplate.spec}
    unsimulated: *volcanoCaveats
    pods: *volcanoPods

- spec:
    group: ray.io
    kinds: [RayCluster, RayJob, RayService, RayCronJob]
    let:
      job: if(kind == 'RayJob', spec, spec.jobTemplate)
      ray: if(kind == 'RayCluster', spec, job.rayClusterSpec ?? spec.rayClusterConfig)
      autoscaler: {limits: {cpu: 500m, memory: 512Mi}}
      submitter:
        name: ray-job-submitter
        resources: {requests: {cpu: 500m, memory: 200Mi}, limits: {cpu: "1", memory: 1Gi}}
    labels:
      ray.io/cluster: ${name}
    pods:
    - name: head
      if: "!job.clusterSelector"
      template:
        $base: ray.headGroupSpec.template
        metadata: {labels: {ray.io/node-type: head, ray.io/group: headgroup}}
        spec:
          $if: ray.headGroupSpec.template
          containers:
          - $if: ray.enableInTreeAutoscaling
            name: autoscaler
            resources: ${ray.autoscalerOptions.resources ?? autoscaler}
          - ${if(job.submissionMode == 'SidecarMode', submitter)}
    - each: ray.workerGroupSpecs
      name: ${item.groupName ?? key}
      replicas: >-
        if(item.suspend, 0, min(max(item.replicas ?? 0, item.minReplicas), item.maxReplicas))
        * (item.numOfHosts ?? 1)
      template:
        $base: item.template
        metadata:
          labels:
            ray.io/node-type: worker
            ray.io/group: ${item.groupName}
    - name: submitter
      if: job && job.submissionMode ?? 'K8sJobMode' == 'K8sJobMode'
      template:
        $base: job.submitterPodTemplate
        spec:
          containers:
          - ${if(!job.submitterPodTemplate, submitter)}

- spec:
    group: sparkoperator.k8s.io
    kinds: [SparkApplication, ScheduledSparkApplication]
    let:
      app: if(kind == 'SparkApplication', spec, spec.template)
      conf: app.sparkConf
      dynamic: app.dynamicAllocation
      factor: >-
        app.memoryOverheadFactor ?? conf['spark.kubernetes.memoryOverheadFactor']
        ?? if(app.type == 'Python' || app.type == 'R', 0.4, 0.1)
      fixed: app.executor.instances ?? conf['spark.executor.instances']
      executors: >-
        if(dynamic.enabled || conf['spark.dynamicAllocation.enabled'],
        max(1, fixed, dynamic.initialExecutors, dynamic.minExecutors,
        conf['spark.dynamicAllocation.initialExecutors'], conf['spark.dynamicAllocation.minExecutors']),
        fixed ?? 1)
      roles:
        driver:
          count: 1
          pod: ${app.driver}
          cores: ${conf['spark.kubernetes.driver.request.cores'] ?? app.driver.cores ?? conf['spark.driver.cores']}
          memory: ${conf['spark.driver.memory']}
          overhead: ${conf['spark.driver.memoryOverhead']}
          factor: ${conf['spark.driver.memoryOverheadFactor']}
        executor:
          count: ${executors}
          pod: ${app.executor}
          cores: ${conf['spark.kubernetes.executor.request.cores'] ?? app.executor.cores ?? conf['spark.executor.cores']}
          memory: ${conf['spark.executor.memory']}
          overhead: ${conf['spark.executor.memoryOverhead']}
          factor: ${conf['spark.executor.memoryOverheadFactor']}
          offHeap: ${if(conf['spark.memory.offHeap.enabled'], conf['spark.memory.offHeap.size'])}
          python: ${if(app.type == 'Python', conf['spark.executor.pyspark.memory'])}
    labels:
      sparkoperator.k8s.io/app-name: ${name}
    pods:
    - each: roles
      let:
        pod: item.pod
        prefix: {role: "spark.${key}.", kubernetes: "spark.kubernetes.${key}."}
        own: prefixed(conf, prefix.kubernetes)
        heap: mebibytes(pod.memory ?? item.memory ?? '1g')
        overhead: mebibytes(pod.memoryOverhead ?? item.overhead) ?? max(384, floor(heap * item.factor ?? factor))
        memory: heap + overhead + mebibytes(item.offHeap ?? 0) + mebibytes(item.python ?? 0)
      name: ${key}
      replicas: item.count
      unsimulated:
      - if: >-
          own.podTemplateFile || prefixed(own, 'volumes.persistentVolumeClaim.') || prefixed(own, 'node.selector.')
          || prefixed(prefixed(conf, prefix.role), 'resource.') && !pod.gpu
        reason: what sparkConf says of the ${key}'s pod template, claims, nodes or devices is not simulated
      template:
        $base: pod.template
        metadata:
          labels:
            $base: pod.labels
            spark-role: ${key}
        spec:
          containers:
          - name: spark-kubernetes-${key}
            resources:
              requests:
                cpu: ${pod.coreRequest ?? item.cores ?? 1}
                memory: ${memory}Mi
              limits:
                cpu: ${pod.coreLimit}
                memory: ${max(memory, mebibytes(pod.memoryLimit))}Mi
                ${pod.gpu.name}: ${pod.gpu.quantity}
          - ${pod.sidecars}
          initContainers: ${pod.initContainers}
          volumes: ${app.volumes}
          nodeSelector: ${pod.nodeSelector ?? app.nodeSelector ?? prefixed(conf, 'spark.kubernetes.node.selector.')}
          affinity: ${pod.affinity}
          tolerations: ${pod.tolerations}
          hostNetwork: ${pod.hostNetwork}
          priorityClassName: ${pod.priorityClassName ?? app.batchSchedulerOptions.priorityClassName}
          schedulerName: ${app.batchScheduler ?? pod.schedulerName ?? conf['spark.kubernetes.scheduler.name']}

# Monitoring

- spec:
    group: monitoring.coreos.com
    kinds: [Prometheus, PrometheusAgent, Alertmanager, ThanosRuler]
    let:
      apps:
        Prometheus: {name: prometheus, container: prometheus, port: 9090}
        PrometheusAgent: {name: prometheus-agent, container: prometheus, port: 9090}
        Alertmanager: {name: alertmanager, container: alertmanager, port: 9093, memory: 200Mi}
        ThanosRuler: {name: thanos-ruler, container: thanos-ruler, port: 10902, memory: 200Mi}
      app: apps[kind]
      # The first of these three that is given is used.
      ephemeral: if(!spec.storage.emptyDir, spec.storage.ephemeral)
      claim: if(!spec.storage.emptyDir && !ephemeral, spec.storage.volumeClaimTemplate)
    labels:
      app.kubernetes.io/name: ${app.name}
      app.kubernetes.io/instance: ${name}
    scaleField: shards
    unsimulated:
    - if: spec.mode == 'DaemonSet'
      reason: runs a pod on each node, which is not simulated for this kind
    pods:
    - replicas: (spec.replicas ?? 1) * (spec.shards ?? 1)
      claims:
      - $if: claim
        $base: claim
        metadata: {name: db}
        spec:
          accessModes:
          - ${if(!claim.spec.accessModes, 'ReadWriteOnce')}
      template:
        metadata:
          labels:
            $base: spec.podMetadata.labels
            ${app.name}: ${name}
            operator.prometheus.io/name: ${name}
            app.kubernetes.io/managed-by: prometheus-operator
          annotations: ${spec.podMetadata.annotations}
        spec:
          containers:
          - name: ${app.container}
            ports:
            - containerPort: ${app.port}
            resources:
              $base: spec.resources
              requests:
                memory: ${spec.resources.requests.memory ?? app.memory}
          - {name: config-reloader, resources: {limits: {cpu: 10m, memory: 50Mi}}}
          - $if: spec.thanos
            name: thanos-sidecar
            resources: ${spec.thanos.resources}
          - ${spec.containers}
          initContainers: ${spec.initContainers}
          volumes:
          - $if: ephemeral
            name: db
            ephemeral: ${ephemeral}
          - ${spec.volumes}
          nodeSelector: ${spec.nodeSelector}
          affinity: ${spec.affinity}
          tolerations: ${spec.tolerations}
          topologySpreadConstraints: ${spec.topologySpreadConstraints}
          hostNetwork: ${spec.hostNetwork}
          priorityClassName: ${spec.priorityClassName}
          schedulerName: ${spec.schedulerName}

# Databases and queues

- spec:
    group: postgresql.cnpg.io
    kinds: [Cluster]
    let:
      rules: spec.affinity
      apart: rules.enablePodAntiAffinity ?? true
      fellows:
        topologyKey: ${if(rules.topologyKey, rules.topologyKey, 'kubernetes.io/hostname')}
        labelSelector:
          matchLabels:
            cnpg.io/cluster: ${name}
            cnpg.io/podRole: instance
      disks:
      - name: pgdata
        storage: ${spec.storage}
      - name: pg-wal
        storage: ${spec.walStorage}
      - $each: spec.tablespaces
        name: tbs-${item.name}
        storage: ${item.storage}
    labels:
      cnpg.io/cluster: ${name}
      cnpg.io/podRole: instance
    scaleField: instances
    unsimulated:
    - if: spec.plugins
      reason: the sidecars of its plugins are not simulated
    pods:
    - replicas: spec.instances ?? 1
      claims:
      - $each: disks
        $if: item.storage
        metadata:
          name: ${item.name}
        spec:
          $base: item.storage.pvcTemplate
          storageClassName: ${item.storage.storageClass}
          accessModes:
          - ${if(!item.storage.pvcTemplate.accessModes, 'ReadWriteOnce')}
          resources:
            requests:
              storage: ${item.storage.size}
      template:
        metadata: ${spec.inheritedMetadata}
        spec:
          containers:
          - name: postgres
            resources: ${spec.resources}
          volumes:
          - $if: spec.ephemeralVolumeSource
            name: scratch-data
            ephemeral: ${spec.ephemeralVolumeSource}
          nodeSelector: ${rules.nodeSelector}
          affinity:
            nodeAffinity: ${rules.nodeAffinity}
            podAffinity: ${rules.additionalPodAffinity}
            podAntiAffinity:
              $base: rules.additionalPodAntiAffinity
              requiredDuringSchedulingIgnoredDuringExecution:
              - ${if(apart && rules.podAntiAffinityType == 'required', fellows)}
              preferredDuringSchedulingIgnoredDuringExecution:
              - $if: apart && rules.podAntiAffinityType != 'required'
                weight: 100
                podAffinityTerm: ${fellows}
          tolerations: ${rules.tolerations}
          topologySpreadConstraints: ${spec.topologySpreadConstraints}
          priorityClassName: ${spec.priorityClassName}
          schedulerName: ${spec.schedulerName}

- spec:
    group: postgresql.cnpg.io
    kinds: [Pooler]
    labels:
      cnpg.io/poolerName: ${name}
    scaleField: instances
    pods:
    - replicas: spec.instances ?? 1
      template:
        $base: spec.template
        spec: {containers: [{name: pgbouncer}]}

- spec:
    group: kafka.strimzi.io
    kinds: [Kafka]
    let:
      cluster: name
      owner: kind
      pooled: labelled('KafkaNodePool', 'strimzi.io/cluster', name)
      entity: spec.entityOperator
      parts:
        kafka: ${spec.kafka}
        zookeeper: ${spec.zookeeper}
        entity-operator: ${if(entity.topicOperator || entity.userOperator, entity)}
        cruise-control: ${spec.cruiseControl}
        kafka-exporter: ${spec.kafkaExporter}
    labels:
      strimzi.io/cluster: ${name}
    unsimulated:
    - if: >-
        !pooled && (!spec.kafka.replicas || metadata.annotations['strimzi.io/node-pools'] == 'enabled')
      reason: its brokers are those of its KafkaNodePools, which are not among the manifests
    pods:
    - each: parts
      let: {part: item, role: key, pod: item.template.pod, resources: item.resources}
      if: key != 'kafka' || !pooled && item.replicas
      name: ${key}
      replicas: item.replicas ?? 1
      claims: &strimziClaims
      - $each: part.storage.volumes
        $if: item.type == 'persistent-claim'
        metadata:
          name: data-${item.id ?? key}
        spec:
          accessModes: [ReadWriteOnce]
          storageClassName: ${item.class}
          selector:
            matchLabels: ${item.selector}
          resources:
            requests:
              storage: ${item.size}
      - $if: part.storage.type == 'persistent-claim'
        metadata: {name: data}
        spec:
          accessModes: [ReadWriteOnce]
          storageClassName: ${part.storage.class}
          selector:
            matchLabels: ${part.storage.selector}
          resources:
            requests:
              storage: ${part.storage.size}
      template: &strimziPod
        metadata:
          $base: pod.metadata
          labels:
            strimzi.io/cluster: ${cluster}
            strimzi.io/kind: ${owner}
            strimzi.io/name: ${cluster}-${role}
            app.kubernetes.io/instance: ${cluster}
            app.kubernetes.io/name: ${role}
        spec:
          containers:
          - name: main
            resources: ${resources ?? part.topicOperator.resources}
          - $if: part.userOperator
            name: user-operator
            resources: ${part.userOperator.resources}
          volumes: ${pod.volumes}
          affinity: ${pod.affinity}
          tolerations: ${pod.tolerations}
          topologySpreadConstraints: ${pod.topologySpreadConstraints}
          priorityClassName: ${pod.priorityClassName}
          schedulerName: ${pod.schedulerName}

- spec:
    group: kafka.strimzi.io
    kinds: [KafkaNodePool]
    let:
      cluster: metadata.labels['strimzi.io/cluster']
      owner: "'Kafka'"
      role: "'kafka'"
      kafka: find('Kafka', cluster).spec.kafka
      part: spec
      pod: (spec.template ?? kafka.template).pod
      resources: spec.resources ?? kafka.resources
    labels:
      strimzi.io/cluster: ${cluster}
      strimzi.io/pool-name: ${name}
    unsimulated:
    - if: "!kafka && !(spec.resources && spec.template)"
      reason: takes resources and scheduling rules from its Kafka, which is not among the manifests
    pods:
    - {replicas: spec.replicas, claims: *strimziClaims, template: *strimziPod}

- spec:
    group: kafka.strimzi.io
    kinds: [KafkaConnect, KafkaMirrorMaker2, KafkaBridge]
    let:
      cluster: name
      owner: kind
      roles: {KafkaConnect: connect, KafkaMirrorMaker2: mirrormaker2, KafkaBridge: bridge}
      role: roles[kind]
      part: spec
      pod: spec.template.pod
      resources: spec.resources
    labels:
      strimzi.io/cluster: ${name}
      strimzi.io/kind: ${kind}
    pods:
    - replicas: spec.replicas ?? if(kind == 'KafkaConnect', 3, 1)
      template: *strimziPod

# Kinds that run pods which their manifests do not show

- spec:
    group: argoproj.io
    kinds: [Application, ApplicationSet]
    unsimulated: &rendered
    - reason: "skipped: it deploys manifests from elsewhere; render those and give them instead"
- spec: {group: helm.toolkit.fluxcd.io, kinds: [HelmRelease], unsimulated: *rendered}
- spec: {group: kustomize.toolkit.fluxcd.io, kinds: [Kustomization], unsimulated: *rendered}
- spec: {group: helm.cattle.io, kinds: [HelmChart], unsimulated: *rendered}

- spec:
    group: kustomize.config.k8s.io
    kinds: [Kustomization, Component]
    unsimulated:
    - if: replicas || patches || patchesStrategicMerge || helmCharts
      reason: its changes are not applied; give the output of kustomize build instead

- spec:
    group: flow.volcano.sh
    kinds: [JobFlow]
    unsimulated:
    - reason: "skipped: it runs its jobs in turn, which is not simulated"

- spec:
    group: serving.kserve.io
    kinds: [InferenceService, LLMInferenceService]
    unsimulated:
    - reason: "skipped: its pods are those of a serving runtime, which is not read"

- spec:
    group: apps.kruise.io
    kinds: [BroadcastJob]
    unsimulated:
    - reason: "skipped: it runs a pod on each node, which is not simulated for this kind"

# Kinds that speak of containers, resources or counts, and run no pods

- spec: {group: argoproj.io, kinds: [WorkflowTemplate, ClusterWorkflowTemplate, AnalysisTemplate, ClusterAnalysisTemplate], pods: []}
- spec: {group: autoscaling.k8s.io, kinds: [VerticalPodAutoscaler], pods: []}
- spec: {group: cert-manager.io, kinds: ["*"], pods: []}
- spec: {group: constraints.gatekeeper.sh, kinds: ["*"], pods: []}
- spec: {group: flow.volcano.sh, kinds: [JobTemplate], pods: []}
- spec: {group: kafka.strimzi.io, kinds: [KafkaTopic, KafkaConnector, KafkaRebalance], pods: []}
- spec: {group: karpenter.sh, kinds: ["*"], pods: []}
- spec: {group: kueue.x-k8s.io, kinds: ["*"], pods: []}
- spec: {group: kyverno.io, kinds: ["*"], pods: []}
- spec: {group: postgresql.cnpg.io, kinds: [ImageCatalog, ClusterImageCatalog], pods: []}
- spec: {group: resource.k8s.io, kinds: ["*"], pods: []}
- spec: {group: scheduling.run.ai, kinds: [Queue], pods: []}
- spec: {group: scheduling.volcano.sh, kinds: ["*"], pods: []}
- spec: {group: tekton.dev, kinds: [Task, Pipeline, StepAction], pods: []}
- spec: {group: trainer.kubeflow.org, kinds: [TrainingRuntime, ClusterTrainingRuntime], pods: []}
