// java.util.regex, which is many small virtual methods: picking fields out of a server's log.
package kernels;

import java.util.function.LongSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

public final class Regex implements LongSupplier {
    private final Pattern request = Pattern.compile("(\\d+\\.){3}(\\d+) \"(GET|POST) (/[a-z]+/\\w+)\" ([1-5]\\d\\d)");
    private final String log = writeLog(1000);

    static String writeLog(int lines) {
        StringBuilder log = new StringBuilder();
        for (int i = 0; i < lines; i++) {
            log.append("10.0.").append(i % 7).append('.').append(i % 251).append(i % 5 == 0 ? " \"PUT" : " \"GET");
            log.append(" /items/n").append(i * 7919).append("\" ").append(i % 9 == 0 ? 404 : 200).append('\n');
        }
        return log.toString();
    }

    @Override
    public long getAsLong() {
        long checksum = 0;
        for (Matcher match = request.matcher(log); match.find(); ) {
            checksum = checksum * 31 + match.group(4).length() + match.start(5);
        }
        return checksum;
    }
}
