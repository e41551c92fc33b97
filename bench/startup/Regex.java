// Regular expressions: matching, groups, splitting and replacing.
package startup;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

public final class Regex {
    public static void main(String[] args) {
        String log = "2022-10-13 left Alaska;  2022-10-24 reached Tasmania";
        Matcher entry = Pattern.compile("(?<year>\\d{4})-\\d\\d-\\d\\d (left|reached) (\\p{Lu}\\w+)").matcher(log);
        while (entry.find()) System.out.println(entry.group(3));
        for (String part : log.split(";\\s+")) System.out.println(part.replaceAll("(\\d+)-(\\d+)-(\\d+)", "$3.$2.$1"));
    }
}
