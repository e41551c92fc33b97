package overhead;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntConsumer;
import runner.Configuration;
import runner.Ratio;
import runner.Results;
import runner.Sample;
import runner.Statistics;
import runner.Table;
import runner.Workload;

/** Writes a report as one HTML file, with charts in SVG. It has no script and loads nothing. */
final class Page {
    private static final String HEAD = """
            <!doctype html>
            <html lang="en">
            <meta charset="utf-8">
            <meta name="viewport" content="width=device-width, initial-scale=1">
            <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
            <title>godwit-overhead</title>
            <style>
            :root { color-scheme: light dark; --faint: #8884; --blue: #2f7fd1; --red: #d9480f; --green: #2b9348 }
            body { font: 14px/1.45 system-ui, sans-serif; max-width: 84em; margin: 2em auto; padding: 0 1em }
            h2 { font-size: 1.15em; margin: 1.8em 0 .4em }
            .summary { border-left: 5px solid var(--blue); padding: .6em 1em; background: #8881; white-space: pre-wrap }
            .summary.PASS { border-color: var(--green) }
            .summary.REGRESSION { border-color: var(--red) }
            .scroll { overflow-x: auto }
            table { border-collapse: collapse; font-variant-numeric: tabular-nums }
            th, td { padding: .15em .7em; text-align: right; white-space: nowrap; border-bottom: 1px solid var(--faint) }
            .left { text-align: left }
            dt { font-weight: bold }
            dd { margin-bottom: .4em; white-space: pre-wrap; overflow-wrap: anywhere }
            figure { display: inline-block; margin: 0 1em 1em 0 }
            svg { vertical-align: middle; overflow: visible }
            text { font-size: 11px; font-weight: normal; fill: currentColor }
            </style>
            <h1>godwit-overhead</h1>
            """;
    private static final int BAR_WIDTH = 240;
    private static final int PLOT_WIDTH = 300, PLOT_HEIGHT = 130, PLOT_MARGIN = 70;
    private static final List<String> COLOURS =
            List.of("#2f7fd1", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#8a6d3b", "#888888");

    private final Report report;
    private final StringBuilder html = new StringBuilder(HEAD);

    private Page(Report report) {
        this.report = report;
    }

    static String of(Report report) {
        Page page = new Page(report);
        Report.Findings findings = report.findings();
        page.add("<p class='summary %s'>%s</p>", findings.verdict(), String.join("\n", findings.summary()));
        findings.comparisons().forEach(page::addComparison);
        findings.accounts().forEach(page::addAccount);
        page.addRuns();
        page.addSetting();
        return page.html.toString();
    }

    /** The only way into the page. Markup comes from the format alone, because every string is escaped. */
    private void add(String format, Object... values) {
        Object[] safe = Arrays.stream(values).map(value -> value instanceof Number ? value : escaped(value)).toArray();
        html.append(String.format(Locale.ROOT, format, safe)).append('\n');
    }

    private static String escaped(Object value) {
        return value == null ? "" : value.toString().replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
                .replace("'", "&#39;").replace("\"", "&quot;");
    }

    /** Each row, the heading being row 0, ends in a drawing. */
    private void addTable(String title, Table table, IntConsumer draw) {
        add("<h2>%s</h2><div class='scroll'><table>", title);
        for (int row = 0; row < table.rows().size(); row++) {
            add("<tr>");
            List<String> cells = table.rows().get(row);
            for (int column = 0; column < cells.size(); column++) {
                add("<%s class='%s'>%s", row == 0 ? "th" : "td", column < table.leftAlignedColumns() ? "left" : "", cells.get(column));
            }
            add("<td><svg width='%d' height='18' aria-hidden='true'>", BAR_WIDTH);
            draw.accept(row);
            add("</svg>");
        }
        add("</table></div>");
    }

    // The scale is logarithmic and symmetric. It holds every estimate and the typical interval; a wider one is cut off.
    private void addComparison(Report.Comparison comparison) {
        double confidence = report.findings().confidence();
        List<Ratio> ratios = comparison.lines().stream().map(Report.Line::ratio).filter(Ratio::isKnown).toList();
        double margin = Statistics.median(ratios.stream().mapToDouble(ratio -> ratio.margin(confidence)).toArray());
        double reach = ratios.stream().mapToDouble(ratio -> Math.abs(ratio.logarithm())).reduce(0.01, Math::max)
                + (Double.isNaN(margin) ? 0 : Math.min(margin, 1));
        DoubleUnaryOperator x = ratio -> BAR_WIDTH / 2.0 * (1 + Math.clamp(Math.log(ratio) / reach, -1, 1));
        addTable(comparison.title(), report.table(comparison), row -> {
            if (row == 0) {
                if (!ratios.isEmpty()) addScale(reach);
                return;
            }
            Report.Line line = comparison.lines().get(row - 1);
            Ratio ratio = line.ratio();
            if (!ratio.isKnown()) return;
            double low = ratio.low(confidence), high = ratio.high(confidence);
            String colour = line.remark().equals(Gate.REGRESSION) ? "var(--red)" : low > 1 || high < 1 ? "var(--blue)" : "gray";
            add("<path d='M%d -3v24' stroke='gray'/>", BAR_WIDTH / 2);
            add("<path d='M%.1f 9H%.1f' stroke='%s' stroke-width='2'/>", x.applyAsDouble(low), x.applyAsDouble(high), colour);
            add("<circle cx='%.1f' cy='9' r='4' fill='%s'/>", x.applyAsDouble(ratio.value()), colour);
        });
    }

    private void addScale(double reach) {
        add("<text y='13'>%s</text>", Report.change(Math.exp(-reach)));
        add("<text x='50%%' y='13' text-anchor='middle'>same</text>");
        add("<text x='100%%' y='13' text-anchor='end'>%s</text>", Report.change(Math.exp(reach)));
    }

    private void addAccount(Account account) {
        List<Account.Entry> entries = account.shown();
        double most = entries.stream().mapToDouble(Account.Entry::seconds).max().orElseThrow();
        addTable(account.title(), account.table(), row -> {
            if (row > 0) add("<rect y='3' width='%.1f' height='12' fill='var(--blue)'/>", BAR_WIDTH * entries.get(row - 1).seconds() / most);
        });
    }

    private void addRuns() {
        Results results = report.results();
        add("<h2>Wall time of every run, round by round</h2><p>");
        for (Configuration configuration : results.configurations()) {
            add("<span style='color: %s'>&#9679;</span>&nbsp;%s &ensp;", colourOf(configuration), configuration.name());
        }
        add("</p>");
        results.workloads().forEach(this::addPlot);
    }

    private void addPlot(Workload workload) {
        Results results = report.results();
        List<Sample> samples = results.samples().stream().filter(sample -> sample.workload().equals(workload)).toList();
        var range = samples.stream().mapToDouble(sample -> sample.figures().get(Sample.WALL)).summaryStatistics();
        double bottom = range.getMin() * 0.98, top = range.getMax() * 1.02;
        add("<figure><figcaption>%s</figcaption><svg width='%d' height='%d' role='img'>", workload.name(),
                PLOT_MARGIN + PLOT_WIDTH, PLOT_HEIGHT);
        add("<path d='M%d 0v%dh%d' fill='none' stroke='gray'/>", PLOT_MARGIN, PLOT_HEIGHT, PLOT_WIDTH);
        add("<text x='%d' y='10' text-anchor='end'>%s</text>", PLOT_MARGIN - 6, Figure.WALL.format(top));
        add("<text x='%d' y='%d' text-anchor='end'>%s</text>", PLOT_MARGIN - 6, PLOT_HEIGHT, Figure.WALL.format(bottom));
        for (Sample sample : samples) {
            add("<circle cx='%.1f' cy='%.1f' r='2.5' fill='%s' opacity='.75'/>",
                    PLOT_MARGIN + PLOT_WIDTH * (sample.round() + 0.5) / results.rounds(),
                    PLOT_HEIGHT * (top - sample.figures().get(Sample.WALL)) / (top - bottom), colourOf(sample.configuration()));
        }
        add("</svg></figure>");
    }

    private String colourOf(Configuration configuration) {
        return COLOURS.get(report.results().configurations().indexOf(configuration) % COLOURS.size());
    }

    private void addSetting() {
        Origin origin = report.origin();
        add("<h2>What was run</h2><dl>");
        addTerm("Started", origin.time() + atCommit(origin.commit()));
        addTerm("Machine", origin.processor() + ", " + origin.cores() + " cores, " + Figure.MEMORY.format(origin.memoryBytes())
                + ", " + origin.system() + ", load average " + Table.number(origin.loadAverage()));
        for (Vm vm : report.vms()) addTerm("VM " + vm.name(), vm.version() + atCommit(vm.commit()));
        for (Configuration each : report.results().configurations()) {
            addTerm("Configuration " + each.name(), String.join(" ", Secrets.without(each.command())));
        }
        for (Workload each : report.results().workloads()) {
            addTerm("Workload " + each.name(), String.join(" ", Secrets.without(each.arguments())));
        }
        add("</dl>");
    }

    private void addTerm(String term, String description) {
        add("<dt>%s</dt><dd>%s</dd>", term, description);
    }

    private static String atCommit(String commit) {
        return commit == null ? "" : ", at commit " + commit;
    }
}
