package dev.headroom.predicates;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.core.LabelSelector;
import dev.headroom.core.Labels;
import dev.headroom.core.Node;
import dev.headroom.core.Pod;
import dev.headroom.core.PodAffinityTerm;
import dev.headroom.core.PodStatus;
import dev.headroom.core.SpreadConstraint;
import dev.headroom.core.Taint;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class TopologyFiltersTest extends FilterExamples {
  private static final String SKEWED = "node(s) didn't match pod topology spread constraints";
  private static final String NO_PARTNER = "node(s) didn't match pod affinity rules";
  private static final SpreadConstraint BY_ZONE =
      SpreadConstraint.of(1, Labels.ZONE, LabelSelector.of("app", "web"));

  private static Pod spread(SpreadConstraint constraint) {
    return pod("web", spec -> spec.spread(constraint));
  }

  private static PodAffinityTerm zoneOf(String app) {
    return PodAffinityTerm.of(LabelSelector.of("app", app), Labels.ZONE);
  }

  @Test
  void skewIsMeasuredFromTheEmptiestDomainAndIncludesThePod() {
    place(pod("web"), "a1", "a2", "b1");

    assertFitsOnly(spread(BY_ZONE), SKEWED, "b1");
    assertFitsEverywhere(spread(SpreadConstraint.of(2, Labels.ZONE, BY_ZONE.selector())));
    assertFitsEverywhere(pod("unselected", spec -> spec.spread(BY_ZONE)));
  }

  @Test
  void withTooFewDomainsTheEmptiestCountsAsEmpty() {
    place(pod("web"), "a1", "b1");

    assertFitsEverywhere(spread(BY_ZONE.withMinDomains(2)));
    assertFitsOnly(spread(BY_ZONE.withMinDomains(3)), SKEWED);
  }

  @Test
  void spreadCountsNeitherTerminatingPodsNorOtherNamespaces() {
    place(pod("web").toBuilder().namespace("other").build(), "a1");
    place(
        pod("web").toBuilder()
            .status(PodStatus.of(PodStatus.Phase.RUNNING).asTerminating())
            .build(),
        "a1");

    assertFitsEverywhere(spread(BY_ZONE));
  }

  @Test
  void anEmptySpreadSelectorCountsNoPlacedPod() {
    place(pod("web"), "a1", "a2");

    assertFitsEverywhere(spread(SpreadConstraint.of(1, Labels.ZONE, LabelSelector.EVERYTHING)));
  }

  @Test
  void inclusionPoliciesDecideWhetherAnUnusableDomainCounts() {
    snapshot.updateNode(node("b1", "b").taint(Taint.noSchedule("gpu", "")).build());
    place(pod("web"), "a1");
    PredicateChecker checker = PredicateChecker.standard();
    Function<SpreadConstraint, Pod> inZoneA =
        constraint -> pod("web", spec -> spec.spread(constraint).onNodesWith(Labels.ZONE, "a"));

    assertThat(checker.findNode(snapshot, spread(BY_ZONE))).isEmpty();
    assertThat(checker.findNode(snapshot, spread(BY_ZONE.honoring(true, true)))).contains("a1");
    assertThat(checker.findNode(snapshot, inZoneA.apply(BY_ZONE))).contains("a1");
    assertThat(checker.findNode(snapshot, inZoneA.apply(BY_ZONE.honoring(false, false)))).isEmpty();
  }

  @Test
  void aNodeWithoutTheKeyFailsSpreadAndAffinityButNotAntiAffinity() {
    snapshot.addNode(Node.builder("bare").build());

    assertFitsOnly(spread(BY_ZONE), SKEWED + " (missing required label)", "a1", "a2", "b1");
    assertFitsOnly(pod("web", spec -> spec.near(zoneOf("web"))), NO_PARTNER, "a1", "a2", "b1");
    place(pod("db"), "bare");
    assertFitsEverywhere(pod("web", spec -> spec.awayFrom(zoneOf("db"))));
  }

  @Test
  void onlyTheFirstPodThatSeeksItsOwnKindGoesAnywhere() {
    Pod web = pod("web", spec -> spec.near(zoneOf("web")));
    assertFitsEverywhere(web);
    assertFitsOnly(pod("web", spec -> spec.near(zoneOf("db"))), NO_PARTNER);

    place(web, "a2");
    assertFitsOnly(web, NO_PARTNER, "a1", "a2");
  }

  @Test
  void onePartnerMustMatchAllAffinityTerms() {
    PodAffinityTerm nearGold =
        PodAffinityTerm.of(LabelSelector.of("tier", "gold"), Labels.HOSTNAME);
    place(pod("db"), "b1");
    place(pod("cache").toBuilder().label("tier", "gold").build(), "b1");
    place(pod("db").toBuilder().label("tier", "gold").build(), "a2");

    assertFitsOnly(pod("web", spec -> spec.near(zoneOf("db")).near(nearGold)), NO_PARTNER, "a2");
  }

  @Test
  void antiAffinityClosesTheWholeDomainInBothDirections() {
    place(pod("db", spec -> spec.awayFrom(zoneOf("batch"))), "a1");

    assertFitsOnly(
        pod("web", spec -> spec.awayFrom(zoneOf("db"))),
        "node(s) didn't match pod anti-affinity rules",
        "b1");
    assertFitsOnly(pod("batch"), "node(s) didn't satisfy existing pods anti-affinity rules", "b1");
    assertFitsEverywhere(pod("batch").toBuilder().namespace("other").build());
  }

  @Test
  void aPlacedPodsAffinityBindsNoOtherPod() {
    place(pod("db", spec -> spec.near(zoneOf("web"))), "a1");

    assertFitsEverywhere(pod("web"));
  }

  @Test
  void anEmptySpreadSelectorDoesCountNominatedPodsOfItsNamespace() {
    Pod next = pod("next").toBuilder().status(PodStatus.PENDING.nominatedTo("a1")).build();
    snapshot.nominate(next);
    snapshot.nominate(
        next.toBuilder().namespace("other").status(PodStatus.PENDING.nominatedTo("a2")).build());
    SpreadConstraint everything = SpreadConstraint.of(1, Labels.ZONE, LabelSelector.EVERYTHING);
    assertFitsOnly(spread(everything), SKEWED, "a2", "b1");

    snapshot.removeNode("b1");
    assertFitsEverywhere(spread(everything));
    assertFitsOnly(spread(everything.withMinDomains(2)), SKEWED, "a2");
  }
}
