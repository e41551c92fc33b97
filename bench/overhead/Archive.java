package overhead;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import runner.Configuration;
import runner.Failure;
import runner.Ratio;
import runner.Results;
import runner.Sample;
import runner.Workload;

/**
 * A report as JSON. The records here are the format, which users keep. To rename or remove a field, to change its
 * meaning, or to add one that reading needs, takes a new VERSION, and the old versions must still be read.
 */
final class Archive {
    private static final String FORMAT = "godwit-overhead";
    private static final int VERSION = 1;
    static final JsonMapper JSON = JsonMapper.builder()
            .enable(SerializationFeature.INDENT_OUTPUT, SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
            .enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES, DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .withConfigOverride(List.class, lists -> lists.setSetterInfo(JsonSetter.Value.construct(Nulls.FAIL, Nulls.FAIL)))
            .build();

    record Document(String format, int version, String time, String commit, Machine machine, List<Launcher> vms,
            List<Setting> configurations, List<Program> workloads, Terms terms, String verdict, List<String> summary,
            double confidence, List<Estimate> ratios, List<Run> samples) {}

    record Machine(String processor, int cores, long memoryBytes, String system, double loadAverage) {}

    record Launcher(String name, List<String> command, String version, String commit) {}

    record Setting(String name, List<String> command, List<String> references) {}

    record Program(String name, List<String> arguments) {}

    record Terms(boolean gate, double threshold, double otherThreshold, boolean requiresWallTime) {}

    /** A number that is unknown or endless is null. */
    record Estimate(String table, String subject, String configuration, Double ratio, Double low, Double high, String remark) {}

    record Run(int round, String workload, String configuration, Map<String, Double> figures) {}

    private Archive() {}

    static String of(Report report) throws IOException {
        Results results = report.results();
        Report.Findings findings = report.findings();
        Origin origin = report.origin();
        Question question = report.question();
        return JSON.writeValueAsString(new Document(FORMAT, VERSION, origin.time(), origin.commit(),
                new Machine(origin.processor(), origin.cores(), origin.memoryBytes(), origin.system(), origin.loadAverage()),
                map(report.vms(), vm -> new Launcher(vm.name(), Secrets.without(vm.command()), vm.version(), vm.commit())),
                map(results.configurations(), each -> new Setting(each.name(), Secrets.without(each.command()),
                        map(question.references().get(each), Configuration::name))),
                map(results.workloads(), each -> new Program(each.name(), Secrets.without(each.arguments()))),
                new Terms(question.isGate(), question.limits().threshold(), question.limits().otherThreshold(),
                        question.limits().requiresWallTime()),
                findings.verdict() == null ? null : findings.verdict().name().toLowerCase(Locale.ROOT),
                findings.summary(), findings.confidence(), estimates(findings),
                map(results.samples(), run -> new Run(run.round(), run.workload().name(), run.configuration().name(), run.figures()))))
                + "\n";
    }

    /** The ratios and the verdict are worked out afresh from the samples. */
    static Report read(Path file) throws IOException {
        if (!Files.isRegularFile(file)) throw new Failure("there is no file " + file);
        try {
            JsonNode tree = JSON.readTree(Files.readAllBytes(file));
            if (!tree.path("format").asText().equals(FORMAT)) throw new Failure("godwit-overhead did not write it");
            int version = tree.path("version").asInt();
            if (version > VERSION) throw new Failure("it has version " + version + ", and this release knows only " + VERSION);
            return reportOf(JSON.treeToValue(tree, Document.class));
        } catch (JacksonException e) {
            throw new Failure(file + " cannot be read: " + e.getOriginalMessage().replaceFirst("(; `| \\(start marker).*", ""));
        } catch (Failure failure) {
            throw new Failure(file + " cannot be read: " + failure.getMessage());
        }
    }

    private static Report reportOf(Document stored) {
        List<Workload> workloads = map(stored.workloads, each -> new Workload(each.name, each.arguments));
        List<Configuration> configurations = map(stored.configurations, each -> new Configuration(each.name, each.command));
        Function<String, Configuration> configuration = name -> named(name, configurations, Configuration::name);
        Map<Configuration, List<Configuration>> references = new LinkedHashMap<>();
        stored.configurations.forEach(each -> references.put(configuration.apply(each.name), map(each.references, configuration)));

        Results results = new Results(workloads, configurations);
        for (List<Run> round : stored.samples.stream().collect(groupingBy(Run::round, TreeMap::new, toList())).values()) {
            if (round.size() != workloads.size() * configurations.size()) throw new Failure("round " + round.getFirst().round + " is not whole");
            results.addRound(map(round, run -> new Sample(named(run.workload, workloads, Workload::name),
                    configuration.apply(run.configuration), results.rounds(), run.figures)));
        }
        if (results.rounds() == 0) throw new Failure("it has no samples");

        Machine machine = stored.machine;
        Terms terms = stored.terms;
        return Report.of(new Origin(stored.time, stored.commit, machine.processor, machine.cores, machine.memoryBytes, machine.system, machine.loadAverage),
                map(stored.vms, vm -> new Vm(vm.name, vm.command, vm.version, vm.commit)), results,
                new Question(terms.gate, new Gate.Limits(terms.threshold, terms.otherThreshold, terms.requiresWallTime), references));
    }

    private static List<Estimate> estimates(Report.Findings findings) {
        return findings.comparisons().stream().flatMap(table -> table.lines().stream().map(line -> {
            Ratio ratio = line.ratio();
            return new Estimate(table.title(), line.subject(), line.configuration(), finite(ratio.value()),
                    finite(ratio.low(findings.confidence())), finite(ratio.high(findings.confidence())), line.remark());
        })).toList();
    }

    private static Double finite(double number) {
        return Double.isFinite(number) ? number : null;
    }

    private static <T> T named(String name, List<T> things, Function<T, String> nameOf) {
        return things.stream().filter(thing -> nameOf.apply(thing).equals(name)).findFirst()
                .orElseThrow(() -> new Failure("'" + name + "' is used and not declared"));
    }

    private static <T, R> List<R> map(List<T> things, Function<T, R> function) {
        return things.stream().map(function).toList();
    }
}
