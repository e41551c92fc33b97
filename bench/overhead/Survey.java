package overhead;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import runner.Configuration;
import runner.Ratio;
import runner.Results;
import runner.Statistics;
import runner.Workload;

/**
 * Compares configurations and passes no verdict.
 *
 * @param references as in {@link Question}
 * @param resolution the smallest change of interest, as a share
 */
record Survey(Results results, Map<Configuration, List<Configuration>> references, double resolution) {
    static final double CONFIDENCE = 0.95;

    Report.Findings findings() {
        List<Report.Comparison> comparisons = new ArrayList<>();
        for (Figure figure : Figure.values()) {
            List<Report.Line> lines = results.configurations().stream().flatMap(each -> lines(figure, each).stream()).toList();
            boolean happened = results.samples().stream().anyMatch(run -> run.figures().getOrDefault(figure.key, 0.0) > 0);
            if (happened && !lines.isEmpty()) comparisons.add(new Report.Comparison(capitalised(figure.title), lines));
        }
        List<Account> accounts = Account.allOf(results);
        return new Report.Findings(null, summary(accounts), CONFIDENCE, comparisons, accounts);
    }

    private List<Report.Line> lines(Figure figure, Configuration configuration) {
        if (!has(figure, configuration)) return List.of();
        Configuration reference = referenceFor(figure, configuration);
        boolean isOnlyAReference = reference == null
                && results.configurations().stream().anyMatch(other -> has(figure, other) && configuration.equals(referenceFor(figure, other)));
        if (isOnlyAReference) return List.of();

        String label = configuration.name() + (reference == null ? "" : " / " + reference.name());
        List<Report.Line> lines = new ArrayList<>();
        for (Workload workload : results.workloads()) {
            Ratio ratio = reference == null ? Ratio.UNKNOWN : results.ratio(workload, configuration, reference, figure.key);
            lines.add(new Report.Line(workload.name(), label, median(figure, workload, configuration),
                    reference == null ? "-" : median(figure, workload, reference), ratio, remark(ratio)));
        }
        Ratio mean = reference == null ? Ratio.UNKNOWN : results.meanRatio(configuration, reference, figure.key);
        if (lines.size() > 1 && mean.isKnown()) lines.add(new Report.Line("geometric mean", label, "", "", mean, remark(mean)));
        return lines;
    }

    private List<String> summary(List<Account> accounts) {
        List<String> summary = new ArrayList<>();
        for (Configuration configuration : results.configurations()) {
            Configuration reference = referenceFor(Figure.WALL, configuration);
            List<String> sentences = new ArrayList<>();
            if (reference != null) {
                sentences.add(sentence(Figure.WALL, configuration, reference));
                sentences.add(sentence(Figure.CPU, configuration, reference));
            }
            accounts.stream().filter(account -> account.configuration().equals(configuration))
                    .forEach(account -> sentences.add(account.summary()));
            if (sentences.isEmpty()) continue;
            summary.add(configuration.name() + (reference == null ? "" : " against " + reference.name()) + ", in "
                    + results.rounds() + (results.rounds() == 1 ? " round:" : " rounds:"));
            sentences.forEach(sentence -> summary.add("  " + sentence));
        }
        return summary;
    }

    private String sentence(Figure figure, Configuration configuration, Configuration reference) {
        Ratio ratio = results.meanRatio(configuration, reference, figure.key);
        String sentence = figure.title + " " + Report.change(ratio, CONFIDENCE);
        if (differs(ratio)) return sentence;
        if (isPrecise(ratio)) return sentence + ": no change that can be measured";
        return sentence + ": too noisy to tell a change of " + Report.percent(resolution) + roundsNeeded(ratio);
    }

    // The error falls with the root of the number of rounds, and with many rounds the margin is twice the error.
    private String roundsNeeded(Ratio ratio) {
        double rounds = results.rounds() * Math.pow(2 * ratio.standardError() / resolution, 2);
        if (!Double.isFinite(rounds) || rounds <= results.rounds()) return "; take more rounds";
        return "; that would take some " + new BigDecimal(Math.ceil(rounds), new MathContext(2)).toPlainString() + " rounds on this machine";
    }

    private String remark(Ratio ratio) {
        if (!ratio.isKnown()) return "";
        if (differs(ratio)) return ratio.value() > 1 ? "more" : "less";
        return isPrecise(ratio) ? "the same" : "too noisy to tell";
    }

    private static boolean differs(Ratio ratio) {
        return Math.abs(ratio.logarithm()) > ratio.margin(CONFIDENCE);
    }

    private boolean isPrecise(Ratio ratio) {
        return ratio.margin(CONFIDENCE) <= resolution;
    }

    private Configuration referenceFor(Figure figure, Configuration configuration) {
        return references.get(configuration).stream().filter(other -> has(figure, other)).findFirst().orElse(null);
    }

    private boolean has(Figure figure, Configuration configuration) {
        return results.workloads().stream().flatMapToDouble(workload -> Arrays.stream(results.values(workload, configuration, figure.key)))
                .anyMatch(Double::isFinite);
    }

    private String median(Figure figure, Workload workload, Configuration configuration) {
        return figure.format(Statistics.median(results.values(workload, configuration, figure.key)));
    }

    private static String capitalised(String title) {
        return Character.toUpperCase(title.charAt(0)) + title.substring(1);
    }
}
