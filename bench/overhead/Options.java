package overhead;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import runner.Arguments;
import runner.Configuration;
import runner.Failure;
import runner.Workload;

/** The command line, checked. */
final class Options {
    static final String HELP = """
            godwit-overhead [option...] [-- java arguments]
                Measures what recording costs a program, or the built-in suite if none is given.
              --modes A,B             of off, default, profile, dense, counters (off,default,profile)
              --jfc FILE              a further mode: recording with these settings
              --agent OPTION          a further mode: -javaagent:..., -agentlib:... or -agentpath:...
              --flags NAME=OPTIONS    a further mode: these options
              --vm NAME=COMMAND       a launcher and its options; godwit and hotspot need only the name (godwit)
              --threshold PERCENT     the smallest change of interest (1)
                The options that add a mode or a VM may be repeated.

            godwit-overhead compare --base LAUNCHER --new LAUNCHER [option...] [-- java arguments]
                Exits with 0 for a pass, 1 for a regression, 2 if it cannot tell and 3 for an error.
              --threshold PERCENT         for time and the number of events (2)
              --other-threshold PERCENT   for memory, pauses, bytes, loss and each event type (10, or the threshold if more)
              --cpu-time                  let CPU time suffice for a pass, on a machine that others use too
              --modes A, --jfc FILE       the one mode of both builds (default; dense for the built-in suite)

            godwit-overhead show FILE [--html FILE]
                Prints the report that --json stored, and exits as that run did.

            For a measurement and for compare:
              --budget SECONDS    time to measure for (60; 300 for compare)
              --rounds N          stop after so many rounds; without --budget, however long they take
              --no-warm-up        count the first round too, where runs are long
              --timeout SECONDS   after which one run is an error (600)
              --varying REGEX     lines of the program's output that may differ from run to run
              --json FILE         write every sample and ratio
              --html FILE         write a page with charts
              --workloads A,B     of the built-in suite: %s;
                                  also real programs, as in small/javac or 'large/*'
              --size N            make the built-in loads N times as long as their tenth of a second or so
            """;

    final boolean isGate;
    final Map<String, List<String>> vms = new LinkedHashMap<>();
    final List<Mode> modes = new ArrayList<>();
    List<Workload> workloads;
    double threshold;
    double otherThreshold;
    boolean cpuTimeSuffices;
    double budgetSeconds;
    int rounds;
    boolean warmsUp = true;
    double timeoutSeconds = 600;
    Path json;
    Path html;
    Path stored;
    Pattern varyingLines;

    private List<Mode> namedModes;
    private List<String> base;
    private List<String> candidate;
    private List<String> program;
    private String workloadNames;
    private int size;

    Options(List<String> words) throws IOException {
        String verb = words.isEmpty() ? "" : words.getFirst();
        isGate = verb.equals("compare");
        if (verb.equals("show")) {
            readForShow(new Arguments(words.subList(1, words.size())));
            return;
        }
        threshold = isGate ? 0.02 : 0.01;
        Arguments arguments = new Arguments(words.subList(isGate ? 1 : 0, words.size()));
        while (arguments.hasNext()) read(arguments.nextOption(), arguments);

        if (otherThreshold == 0) otherThreshold = Math.max(0.1, threshold);
        if (budgetSeconds == 0) budgetSeconds = rounds != 0 ? Double.POSITIVE_INFINITY : isGate ? 300 : 60;
        if (rounds == 0) rounds = Integer.MAX_VALUE;
        chooseWorkloads();
        if (isGate) {
            completeGate();
        } else {
            completeSurvey();
        }
        if (modes.stream().map(Mode::name).distinct().count() < modes.size()) {
            throw new Failure("two modes have the same name: " + modes.stream().map(Mode::name).toList());
        }
    }

    private void read(String option, Arguments arguments) {
        switch (option) {
            case "--" -> program = arguments.rest();
            case "--modes" -> namedModes = Arguments.choose(arguments.value(), Mode.BUILT_IN, Mode::name);
            case "--jfc" -> modes.add(settingsMode(Path.of(arguments.value())));
            case "--threshold" -> threshold = arguments.amount("%") / 100;
            case "--budget" -> budgetSeconds = arguments.amount("s");
            case "--rounds" -> rounds = arguments.count();
            case "--no-warm-up" -> warmsUp = false;
            case "--timeout" -> timeoutSeconds = arguments.amount("s");
            case "--json" -> json = writable(Path.of(arguments.value()));
            case "--html" -> html = writable(Path.of(arguments.value()));
            case "--workloads" -> workloadNames = arguments.value();
            case "--varying" -> varyingLines = pattern(arguments.value());
            case "--size" -> size = arguments.count();
            case String _ when isGate -> readForGate(option, arguments);
            default -> readForSurvey(option, arguments);
        }
    }

    private void readForShow(Arguments arguments) {
        while (arguments.hasNext()) {
            String word = arguments.nextOption();
            if (word.equals("--html")) {
                html = writable(Path.of(arguments.value()));
            } else if (word.startsWith("--")) {
                throw arguments.unknown();
            } else if (stored == null) {
                stored = Path.of(word);
            } else {
                throw new Failure("show takes one file");
            }
        }
        if (stored == null) throw new Failure("show needs a file that --json wrote");
    }

    private void readForGate(String option, Arguments arguments) {
        switch (option) {
            case "--base" -> base = Arguments.command(arguments.value());
            case "--new" -> candidate = Arguments.command(arguments.value());
            case "--other-threshold" -> otherThreshold = arguments.amount("%") / 100;
            case "--cpu-time" -> cpuTimeSuffices = true;
            default -> throw unknown(option, arguments);
        }
    }

    private void readForSurvey(String option, Arguments arguments) {
        switch (option) {
            case "--agent" -> modes.add(agentMode(arguments.value()));
            case "--flags" -> {
                Configuration flags = arguments.namedWords();
                modes.add(new Mode(flags.name(), null, flags.command()));
            }
            case "--vm" -> {
                Configuration vm = arguments.namedCommand();
                if (vms.put(vm.name(), vm.command()) != null) throw new Failure("two VMs have the name " + vm.name());
            }
            default -> throw unknown(option, arguments);
        }
    }

    private static Failure unknown(String option, Arguments arguments) {
        return option.startsWith("--") ? arguments.unknown()
                : new Failure("'" + option + "' is not an option; the arguments for java go after --");
    }

    private void chooseWorkloads() throws IOException {
        if (program == null) {
            workloads = Loads.choose(workloadNames == null && isGate ? Loads.STEADY : workloadNames, Math.max(size, 1));
            return;
        }
        if (program.isEmpty()) throw new Failure("-- must be followed by the arguments for java");
        if (workloadNames != null || size != 0) throw new Failure("--workloads and --size are for the built-in suite, not for a program after --");
        if (program.getFirst().matches("(.*/)?(java|godwit)")) {
            throw new Failure("leave out '" + program.getFirst() + "': only the arguments for the launcher go after --");
        }
        workloads = List.of(new Workload("program", program));
    }

    private void completeGate() {
        if (base == null || candidate == null) throw new Failure("compare needs both --base and --new");
        vms.put("base", base);
        vms.put("new", candidate);
        if (namedModes != null) modes.addAll(namedModes);
        if (modes.isEmpty()) modes.add(program == null ? Mode.DENSE : Mode.DEFAULT);
        if (modes.size() > 1) throw new Failure("compare takes one mode");
    }

    private void completeSurvey() {
        if (vms.isEmpty()) vms.put("godwit", Arguments.command("godwit"));
        if (namedModes == null) namedModes = modes.isEmpty() ? List.of(Mode.OFF, Mode.DEFAULT, Mode.PROFILE) : List.of(Mode.OFF);
        modes.addAll(0, namedModes);
        if (vms.size() * modes.size() < 2) throw new Failure("there is nothing to compare: name a second mode or VM");
    }

    private static Mode settingsMode(Path file) {
        if (!Files.isRegularFile(file)) throw new Failure("there is no settings file " + file);
        return Mode.recording(file.getFileName().toString(), "settings=" + Mode.quoted(file.toAbsolutePath()));
    }

    private Mode agentMode(String option) {
        if (!option.matches("-(javaagent|agentlib|agentpath):.+")) {
            throw new Failure("--agent needs -javaagent:..., -agentlib:... or -agentpath:..., not '" + option + "'");
        }
        long earlier = modes.stream().filter(mode -> mode.name().startsWith("agent")).count();
        // Some workloads start in another folder.
        String absolute = option.replaceFirst("^-(javaagent|agentpath):(?!/)", "$0" + Matcher.quoteReplacement(Path.of("").toAbsolutePath() + "/"));
        return new Mode(earlier == 0 ? "agent" : "agent " + (earlier + 1), null, List.of(absolute));
    }

    private static Pattern pattern(String text) {
        try {
            return Pattern.compile(text);
        } catch (PatternSyntaxException e) {
            throw new Failure("--varying needs a regular expression: " + e.getMessage());
        }
    }

    // Found out now, and not after minutes of measuring.
    private static Path writable(Path file) {
        Path folder = file.toAbsolutePath().getParent();
        if (Files.isDirectory(file)) throw new Failure(file + " is a folder");
        if (!Files.isDirectory(folder)) throw new Failure("there is no folder " + folder + " for " + file.getFileName());
        if (!Files.isWritable(Files.exists(file) ? file : folder)) throw new Failure(file + " cannot be written");
        return file;
    }
}
