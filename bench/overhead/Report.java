package overhead;

import java.util.List;
import java.util.Locale;
import runner.Ratio;
import runner.Results;
import runner.Table;

/** All that a measurement found. The terminal, the JSON and the page are three views of it. */
record Report(Origin origin, List<Vm> vms, Results results, Question question, Findings findings) {
    /** The verdict is null unless this is the gate's report. */
    record Findings(Gate.Verdict verdict, List<String> summary, double confidence, List<Comparison> comparisons,
            List<Account> accounts) {}

    record Comparison(String title, List<Line> lines) {}

    /** The value and the reference are medians with their unit, and the ratio is that of the first to the second. */
    record Line(String subject, String configuration, String value, String reference, Ratio ratio, String remark) {
        Line withRemark(String newRemark) {
            return new Line(subject, configuration, value, reference, ratio, newRemark);
        }
    }

    static Report of(Origin origin, List<Vm> vms, Results results, Question question) {
        return new Report(origin, vms, results, question, question.answer(results));
    }

    static String percent(double share) {
        return Table.number(100 * share).replaceFirst("\\.0*$|(\\.\\d*[1-9])0+$", "$1") + "%";
    }

    static String change(double ratio) {
        return String.format(Locale.ROOT, "%+.1f%%", 100 * (ratio - 1));
    }

    /** As in "+3.1% (+2.4% to +3.8%)". */
    static String change(Ratio ratio, double confidence) {
        if (!hasInterval(ratio, confidence)) return change(ratio.value()) + " (no useful interval)";
        return change(ratio.value()) + " (" + change(ratio.low(confidence)) + " to " + change(ratio.high(confidence)) + ")";
    }

    /** As in "1.031 (1.024-1.038)". */
    static String ratio(Ratio ratio, double confidence) {
        if (!ratio.isKnown()) return "-";
        String format = hasInterval(ratio, confidence) ? "%.3f (%.3f-%.3f)" : "%.3f (?)";
        return String.format(Locale.ROOT, format, ratio.value(), ratio.low(confidence), ratio.high(confidence));
    }

    private static boolean hasInterval(Ratio ratio, double confidence) {
        return ratio.margin(confidence) < Math.log(100);
    }

    Table table(Comparison comparison) {
        Table table = new Table(2);
        table.add(List.of("", "", "median", "against", "ratio (" + percent(findings.confidence) + " interval)", ""));
        for (Line line : comparison.lines) {
            table.add(List.of(line.subject, line.configuration, line.value, line.reference,
                    ratio(line.ratio, findings.confidence), line.remark));
        }
        return table;
    }

    /** The summary comes last, where it stays on the screen. */
    String text() {
        StringBuilder text = new StringBuilder();
        for (Comparison comparison : findings.comparisons) text.append(comparison.title + "\n" + table(comparison) + "\n");
        for (Account account : findings.accounts) text.append(account.title() + "\n" + account.table() + "\n");
        return text + String.join("\n", findings.summary) + "\n";
    }
}
