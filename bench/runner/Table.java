package runner;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Text in columns. */
public record Table(int leftAlignedColumns, List<List<String>> rows) {
    public Table(int leftAlignedColumns) {
        this(leftAlignedColumns, new ArrayList<>());
    }

    /** A number with at least three significant digits, and no exponent. */
    public static String number(double value) {
        if (!Double.isFinite(value)) return "-";
        int decimals = value == 0 ? 0 : Math.clamp(2 - (long) Math.floor(Math.log10(Math.abs(value))), 0, 6);
        return String.format(Locale.ROOT, "%." + decimals + "f", value);
    }

    public void add(List<String> row) {
        rows.add(row);
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder();
        for (List<String> row : rows) {
            List<String> cells = new ArrayList<>();
            for (String cell : row) {
                int column = cells.size();
                String padding = " ".repeat(width(column) - cell.length());
                cells.add(column < leftAlignedColumns ? cell + padding : padding + cell);
            }
            text.append(String.join("   ", cells).stripTrailing()).append('\n');
        }
        return text.toString();
    }

    private int width(int column) {
        return rows.stream().mapToInt(row -> column < row.size() ? row.get(column).length() : 0).max().orElse(0);
    }
}
