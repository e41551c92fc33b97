package runner;

import java.io.IOException;
import java.util.List;
import java.util.Locale;

/** What scripts/bench can measure. Every top-level class in bench/suites is one, and is named in lower case. */
public interface Suite {
    List<Workload> workloads(Pace pace) throws IOException;

    /** The first is the baseline. */
    List<Configuration> configurations();

    /** Each gives a table. */
    default List<Column> columns() {
        return List.of(Column.WALL, Column.MEMORY);
    }

    default int rounds() {
        return 3;
    }

    default String name() {
        return getClass().getSimpleName().toLowerCase(Locale.ROOT);
    }
}
