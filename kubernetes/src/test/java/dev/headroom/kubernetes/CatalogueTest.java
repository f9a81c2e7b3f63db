package dev.headroom.kubernetes;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.core.NodeGroup;
import dev.headroom.core.Resources;
import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CatalogueTest {
  private static final String POOL =
      """
      {apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: p}, spec: {template: {spec: {requirements:
        [{key: topology.kubernetes.io/zone, operator: In, values: [xx-north-1a, xx-north-1b]}]}}}}
      """;

  private static final String DESCRIBED =
      """
      {"InstanceTypes": [
        {"InstanceType": "q7.large", "SupportedUsageClasses": ["on-demand", "spot"],
         "ProcessorInfo": {"SupportedArchitectures": ["i386", "x86_64"]},
         "VCpuInfo": {"DefaultVCpus": 2}, "MemoryInfo": {"SizeInMiB": 8192},
         "NetworkInfo": {"MaximumNetworkInterfaces": 3, "Ipv4AddressesPerInterface": 10}},
        {"InstanceType": "z2g.2xlarge", "ProcessorInfo": {"SupportedArchitectures": ["arm64"]},
         "VCpuInfo": {"DefaultVCpus": 8}, "MemoryInfo": {"SizeInMiB": 16384},
         "GpuInfo": {"Gpus": [{"Name": "X 1", "Manufacturer": "NVIDIA", "Count": 2}]},
         "NetworkInfo": {"MaximumNetworkInterfaces": 8, "Ipv4AddressesPerInterface": 15,
           "DefaultNetworkCardIndex": 0, "NetworkCards": [{"MaximumNetworkInterfaces": 4}, {}]}},
        {"InstanceType": "mac9.metal", "ProcessorInfo": {"SupportedArchitectures": ["arm64_mac"]}}]}
      """;

  private static AvailableGroups read(List<Input> catalogues) {
    return AvailableGroups.read(Texts.EMPTY, List.of(), Texts.input(POOL), catalogues);
  }

  private static AvailableGroups read(String... files) {
    return read(Stream.of(files).map(text -> Input.ofText("types", text)).toList());
  }

  private static List<String> prices(AvailableGroups read) {
    return read.groups().stream()
        .map(group -> group.name().replace("xx-north-1", "") + " " + group.pricePerHour())
        .toList();
  }

  private static String product(String type, String region, String system, String price) {
    String json =
        """
        {"product": {"attributes": {"instanceType": "%s", "regionCode": "%s", "operatingSystem": "%s"}}, \
        "terms": {"OnDemand": {"A.B": {"priceDimensions": {"A.B.C": {"pricePerUnit": {"USD": "%s"}}}}}}}\
        """;
    return '"' + json.formatted(type, region, system, price).replace("\"", "\\\"") + '"';
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "name,pricePerHour,cpu,memory\ns,0.25,1.5,4Gi\n",
        "\uFEFFName,Price per hour,CPU,Memory,\r\n\"s\", $0.25 ,1500m,4Gi,\r\n,,,,\r\n",
        "Our machines\n\nNAME,PRICE,CPU,MEMORY,LABEL:TEAM\ns,0.25,1.5,4Gi,x\n",
        "sep=;\nname;pricePerHour;cpu;memory\ns;0,25 €;1,5;4Gi",
        "# A comment; with, marks\n\nmemory\tcpu\tname\tprice\n4Gi\t1.5\ts\t2.5E-01\n"
      })
  void readsATableAsSpreadsheetsSaveIt(String table) {
    Input wide = Input.of("wide", new ByteArrayInputStream(table.getBytes(UTF_16LE)));
    for (AvailableGroups read : List.of(read(table), read(List.of(wide)))) {
      assertThat(prices(read)).containsExactly("p-s-a 0.25", "p-s-b 0.25");
      assertThat(read.groups().get(0).template().allocatable())
          .isEqualTo(Resources.of("cpu", "1500m", "memory", "4Gi", "pods", "110"));
      assertThat(read.warnings()).isEmpty();
    }
  }

  @Test
  void offersATypeOnlyWhereItsRowsSayAndNeverTakesAMissingPriceAsZero() {
    AvailableGroups read =
        read(
            """
            name,zone,capacityType,pricePerHour,cpu,memory
            s,,on-demand,1,2,4Gi
            s,xx-north-1b,on-demand,2,,
            s,xx-north-1a,Spot,0.3,,
            tiny,xx-north-1b,,,2,15Mi
            """);
    assertThat(prices(read))
        .containsExactly("p-s-a 1.0", "p-s-a-spot 0.3", "p-s-b 2.0", "p-tiny-b null");
    assertThat(read.warnings()).singleElement().asString().contains("no price for tiny");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          name,price,cpu,memory~s,cheap,2,4Gi   | types:2: pricePerHour: must be a number
          name,price,cpu,memory~s,-1,2,4Gi      | types:2: pricePerHour: must be 0 or more
          name,cpu,memory~s,2,16                | types:2: memory: would be 16 bytes
          name;cpu;memory;pods~s;2;4Gi;1,100    | types:2: pods: must be
          name,cpu,memory~s,,4Gi                | types:2: cpu: is required
          name,cpu,memory~s,2,4Gi~s,4,4Gi       | types:3: name: s has other resources
          name,cpu,memory~s,2,4Gi,x             | types:2: this row has more cells
          name,cpu,CPU                          | types:1: two columns give cpu
          name,cpu,memory                       | types: found no instance type
          {"Reservations": []}                  | types: holds none of InstanceTypeOfferings
          {"InstanceTypes": [{"InstanceType": "a"}]} | ProcessorInfo.SupportedArchitectures: is required
          """)
  void saysWhereACatalogueIsWrong(String lines, String message) {
    assertThatThrownBy(() -> read(lines.replace('~', '\n')))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining(message);
  }

  @Test
  void worksOutAllocatableAsTheAwsProviderDoes() {
    List<NodeGroup> groups = read(DESCRIBED).groups();
    assertThat(groups).hasSize(4);
    // 8192 - 615 for the VM - (255 + 11 × 29) reserved - 100 for eviction.
    assertThat(groups.get(0).template().allocatable())
        .isEqualTo(
            Resources.of(
                "cpu", "1930m", "memory", "6903Mi", "pods", "29", "ephemeral-storage", "17Gi"));
    // 16384 - 64 on Arm - 1224 - (255 + 11 × 58) - 100, and only the first card's interfaces.
    assertThat(groups.get(2).template().allocatable())
        .isEqualTo(
            Resources.of(
                "cpu",
                "7910m",
                "memory",
                "14103Mi",
                "pods",
                "58",
                "ephemeral-storage",
                "17Gi",
                "nvidia.com/gpu",
                "2"));
    assertThat(groups.get(2).template().labels())
        .containsEntry("kubernetes.io/arch", "arm64")
        .containsEntry("karpenter.k8s.aws/instance-category", "z")
        .containsEntry("karpenter.k8s.aws/instance-generation", "2")
        .containsEntry("karpenter.k8s.aws/instance-gpu-name", "x-1");
  }

  @Test
  void joinsTheAwsCommandsListsInAnyOrder() {
    String onDemand =
        Stream.of(
                product("q7.large", "xx-north-1", "Linux", "0.10"),
                product("q7.large", "xx-north-1", "Windows", "0.19"),
                product("q7.large", "xx-north-1", "Linux", "0.00"),
                product("z2g.2xlarge", "xx-south-1", "Linux", "0.90"))
            .collect(Collectors.joining(",", "{\"PriceList\": [", "], \"NextToken\": null}"));
    String spot =
        """
        SpotPriceHistory:
        - {InstanceType: q7.large, AvailabilityZone: xx-north-1b, SpotPrice: '0.04', Timestamp: '2026-02-01T00:00:00+00:00'}
        - {InstanceType: q7.large, AvailabilityZone: xx-north-1b, SpotPrice: '0.02', Timestamp: '2026-01-01T00:00:00+00:00'}
        - {InstanceType: q7.large, AvailabilityZone: xx-north-1a, SpotPrice: '0.01', ProductDescription: Windows}
        NextToken: more
        """;
    String zones =
        """
        InstanceTypeOfferings:
        - {InstanceType: q7.large, LocationType: availability-zone, Location: xx-north-1a}
        - {InstanceType: q7.large, LocationType: availability-zone, Location: xx-north-1b}
        - {InstanceType: z2g.2xlarge, LocationType: availability-zone, Location: xx-north-1b}
        """;
    for (AvailableGroups read :
        List.of(read(DESCRIBED, zones, onDemand, spot), read(spot, onDemand, zones, DESCRIBED))) {
      assertThat(prices(read))
          .containsExactly(
              "p-q7.large-a 0.1",
              "p-q7.large-b 0.1",
              "p-q7.large-b-spot 0.04",
              "p-z2g.2xlarge-b null");
      assertThat(String.join("\n", read.warnings()))
          .contains("one page of several", "no price for z2g");
    }
  }
}
