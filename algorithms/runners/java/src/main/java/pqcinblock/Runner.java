package pqcinblock;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** The line protocol of docs/runners.md. The one argument is bouncycastle or jdk. */
public final class Runner {
  private static final HexFormat HEX = HexFormat.of();
  private static final long QUIET_NS = 500_000_000L;
  private static final long MAX_WARM_UP_NS = 10_000_000_000L;

  private final BufferedReader input =
      new BufferedReader(new InputStreamReader(System.in, StandardCharsets.US_ASCII));
  private final boolean isJdk;
  private final Map<String, Supplier<Scheme>> schemes;
  private final Set<Scheme.Operation> warmed = new HashSet<>();
  private Scheme scheme;

  private Runner(String provider) {
    isJdk = provider.equals("jdk");
    schemes = isJdk ? Jdk.schemes() : BouncyCastle.schemes();
  }

  public static void main(String[] arguments) throws IOException {
    Runner runner = new Runner(arguments[0]);
    for (String line; (line = runner.input.readLine()) != null; ) {
      String answer;
      try {
        answer = "ok " + runner.answer(line.split(" "));
      } catch (Exception error) {
        answer = "error " + error.toString().replace('\n', ' ');
      }
      System.out.write((answer + "\n").getBytes(StandardCharsets.UTF_8));
      System.out.flush();
    }
  }

  private String answer(String[] words) throws Exception {
    switch (words[0]) {
      case "hello":
        return (isJdk ? "" : BouncyCastle.version() + " on ") + "JDK " + Runtime.version();
      case "list":
        return String.join(" ", schemes.keySet());
      case "use":
        scheme = schemes.get(words[1]).get();
        return "";
      case "time", "run":
        byte[][][] inputs = readInputs(Integer.parseInt(words[2]));
        Scheme.Operation operation = scheme.operations().get(words[1]);
        if (words[0].equals("time") && warmed.add(operation)) {
          warmUp(operation, inputs);
        }
        return timeCalls(operation, inputs);
      default:
        throw new IllegalArgumentException("unknown request " + words[0]);
    }
  }

  private byte[][][] readInputs(int count) throws IOException {
    byte[][][] inputs = new byte[count][][];
    for (int index = 0; index < count; index++) {
      inputs[index] =
          Arrays.stream(input.readLine().split(" "))
              .filter(field -> !field.isEmpty())
              .map(field -> field.equals("-") ? new byte[0] : HEX.parseHex(field))
              .toArray(byte[][]::new);
    }
    return inputs;
  }

  /** Repeats the operation until the JIT compiler has been idle for a while. */
  private static void warmUp(Scheme.Operation operation, byte[][][] inputs) throws Exception {
    var compiler = ManagementFactory.getCompilationMXBean();
    long start = System.nanoTime();
    long quietSince = start;
    long compiledMs = -1;
    for (int call = 0; System.nanoTime() - quietSince < QUIET_NS; call++) {
      operation.run(inputs[call % inputs.length]);
      long now = System.nanoTime();
      if (now - start > MAX_WARM_UP_NS) {
        return;
      }
      if (compiler.getTotalCompilationTime() != compiledMs) {
        compiledMs = compiler.getTotalCompilationTime();
        quietSince = now;
      }
    }
  }

  private static String timeCalls(Scheme.Operation operation, byte[][][] inputs) throws Exception {
    long[] elapsedNs = new long[inputs.length];
    byte[][][] results = new byte[inputs.length][][];
    for (int index = 0; index < inputs.length; index++) {
      long start = System.nanoTime();
      results[index] = operation.run(inputs[index]);
      elapsedNs[index] = System.nanoTime() - start;
    }
    StringBuilder lines = new StringBuilder();
    for (int index = 0; index < inputs.length; index++) {
      lines.append('\n').append(elapsedNs[index]);
      for (byte[] value : results[index]) {
        lines.append(' ').append(HEX.formatHex(value));
      }
    }
    return lines.toString();
  }
}
