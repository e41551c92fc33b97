package overhead;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Reports get passed around, so they hide in a command line what a recording hides. */
final class Secrets {
    private static final String NAME = "(?i:pass|pwd|secret|token|credential|auth|key|jaas)[\\w.-]*";
    private static final Pattern ASSIGNMENT = Pattern.compile("(" + NAME + "=).*", Pattern.DOTALL);
    private static final Pattern OPTION = Pattern.compile("-[\\w.-]*" + NAME);
    private static final Pattern URL_PASSWORD = Pattern.compile("(://[^/:@]*:)[^/]*@");
    private static final String HIDDEN = "[REDACTED]";

    private Secrets() {}

    static List<String> without(List<String> command) {
        List<String> words = new ArrayList<>();
        boolean isValueOfSecret = false;
        for (String word : command) {
            String assigned = ASSIGNMENT.matcher(word).replaceFirst("$1" + HIDDEN);
            words.add(isValueOfSecret ? HIDDEN : URL_PASSWORD.matcher(assigned).replaceAll("$1" + HIDDEN + "@"));
            isValueOfSecret = OPTION.matcher(word).matches();
        }
        return words;
    }
}
