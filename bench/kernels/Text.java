// Searching, comparing, encoding and decoding long strings, in Latin-1 and beyond.
package kernels;

import java.nio.charset.StandardCharsets;
import java.util.function.LongSupplier;

public final class Text implements LongSupplier {
    private final String[] texts = {"the quick brown fox jumps over the lazy dog; ".repeat(100) + "end",
            "\u03b7 \u03b3\u03c1\u03ae\u03b3\u03bf\u03c1\u03b7 fox jumps over the lazy dog; ".repeat(40) + "end"};

    @Override
    public long getAsLong() {
        long checksum = 0;
        for (int round = 0; round < 10; round++) {
            for (String text : texts) {
                String decoded = new String(text.getBytes(StandardCharsets.UTF_8), StandardCharsets.UTF_8);
                String copied = new String(text.toCharArray());
                checksum += (decoded.equals(text) ? 1 : 0) + copied.compareTo(text + round) + decoded.hashCode();
                checksum += text.indexOf("end") + text.indexOf('!') + text.substring(round).replace('q', 'k').length();
            }
        }
        return checksum;
    }
}
