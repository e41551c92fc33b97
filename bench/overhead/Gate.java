package overhead;

import java.util.ArrayList;
import java.util.List;
import overhead.Check.Role;
import runner.Results;

/**
 * Decides whether a new build is worse than its base, and stops measuring as soon as it can.
 *
 * <p>Each look at the results, and each of the dozens of checks, is a chance for noise to pass for a regression. So the
 * gate looks only when the rounds have grown by half, and the checks share one allowance for false alarms: the few
 * required ones have half of it, and the others the rest.
 */
final class Gate {
    enum Verdict {
        PASS(0), REGRESSION(1), CANNOT_TELL(2);

        final int exitCode;

        Verdict(int exitCode) {
            this.exitCode = exitCode;
        }
    }

    /** The thresholds are shares. The first is for time and the number of events, the other for everything else. */
    record Limits(double threshold, double otherThreshold, boolean requiresWallTime) {}

    static final double CONFIDENCE = 0.99;
    static final String REGRESSION = "REGRESSION";
    private static final int FEWEST_ROUNDS = 5;
    private static final int FIRST_LOOK = 12;

    private final Results results;
    private final Limits limits;
    private int nextLook = FIRST_LOOK;

    Gate(Results results, Limits limits) {
        this.results = results;
        this.limits = limits;
    }

    /** Asked after each round. */
    boolean hasSeenEnough() {
        if (results.rounds() < nextLook) return false;
        nextLook += nextLook / 2;
        List<Check> checks = Checks.of(results, limits);
        if (!regressions(checks).isEmpty()) return true;
        return undecided(checks).isEmpty() && suspects(checks).isEmpty();
    }

    Report.Findings findings() {
        List<Check> checks = Checks.of(results, limits);
        List<Check> regressions = regressions(checks), undecided = undecided(checks);
        List<String> summary = new ArrayList<>();
        Verdict verdict;
        if (results.rounds() < FEWEST_ROUNDS) {
            verdict = Verdict.CANNOT_TELL;
            summary.add("CANNOT TELL: it takes " + FEWEST_ROUNDS + " rounds, and there was time for " + results.rounds()
                    + ". Give a larger --budget or a shorter workload.");
        } else if (!regressions.isEmpty()) {
            verdict = Verdict.REGRESSION;
            summarise(summary, "REGRESSION after %d rounds:", regressions);
        } else if (!undecided.isEmpty()) {
            verdict = Verdict.CANNOT_TELL;
            summarise(summary, "CANNOT TELL after %d rounds: the machine is too noisy for this threshold and budget.", undecided);
        } else {
            verdict = Verdict.PASS;
            summarise(summary, "PASS after %d rounds:", checks.stream().filter(check -> check.role() == Role.REQUIRED).toList());
            suspects(checks).forEach(check -> summary.add("  not settled: " + check.describe(CONFIDENCE)));
        }
        var lines = checks.stream().filter(check -> check.role() != Role.DETAIL || regressions.contains(check))
                .map(check -> check.line().withRemark(remark(check, regressions))).toList();
        return new Report.Findings(verdict, summary, CONFIDENCE, List.of(new Report.Comparison("New against base", lines)), List.of());
    }

    private List<Check> regressions(List<Check> checks) {
        if (results.rounds() < FEWEST_ROUNDS) return List.of();
        long required = checks.stream().filter(check -> check.role() == Role.REQUIRED).count();
        return checks.stream().filter(check -> {
            long sharers = check.role() == Role.REQUIRED ? required : checks.size() - required;
            return check.isClearlyWorse(1 - (1 - CONFIDENCE) / 2 / sharers);
        }).toList();
    }

    private static List<Check> undecided(List<Check> checks) {
        return checks.stream().filter(check -> check.role() == Role.REQUIRED && !check.isWithinThreshold(CONFIDENCE)).toList();
    }

    private static List<Check> suspects(List<Check> checks) {
        return checks.stream().filter(check -> check.role() == Role.WATCHED && check.looksWorse()).toList();
    }

    private void summarise(List<String> summary, String headline, List<Check> checks) {
        summary.add(headline.formatted(results.rounds()));
        checks.forEach(check -> summary.add("  " + check.describe(CONFIDENCE)));
    }

    private static String remark(Check check, List<Check> regressions) {
        if (regressions.contains(check)) return REGRESSION;
        return check.isWithinThreshold(CONFIDENCE) ? "within " + Report.percent(check.threshold()) : "too noisy to tell";
    }
}
