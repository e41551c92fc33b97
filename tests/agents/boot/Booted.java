/** On no path but the one that the agent gives the boot loader. */
public class Booted {}
