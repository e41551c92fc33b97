package overhead;

import java.util.List;
import runner.Results;
import runner.Sample;

/** The figures that a run has for each event type, or for each entry in the recorder's account of its own cost. */
enum Breakdown {
    EVENTS("events/"),
    COST_COUNT("costCount/"),
    COST_BYTES("costBytes/"),
    COST_SECONDS("costSeconds/");

    private final String prefix;

    Breakdown(String prefix) {
        this.prefix = prefix;
    }

    String key(String name) {
        return prefix + name;
    }

    double of(String name, Sample sample) {
        return sample.figures().getOrDefault(key(name), 0.0);
    }

    double total(Sample sample) {
        return sample.figures().entrySet().stream().filter(figure -> figure.getKey().startsWith(prefix))
                .mapToDouble(figure -> figure.getValue()).sum();
    }

    List<String> namesIn(Results results) {
        return results.samples().stream().flatMap(sample -> sample.figures().keySet().stream()).distinct()
                .filter(key -> key.startsWith(prefix)).map(key -> key.substring(prefix.length())).sorted().toList();
    }
}
