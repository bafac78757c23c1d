package pqcinblock;

import java.lang.reflect.Method;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Security;
import java.security.Signature;
import java.security.spec.PKCS8EncodedKeySpec;
import java.security.spec.X509EncodedKeySpec;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import javax.crypto.SecretKey;

/** The JDK's own ML-DSA and ML-KEM, which it has from version 24. */
public final class Jdk {
  /** An X.509 public key of these algorithms is this much DER, then the FIPS encoding. */
  private static final int HEADER_BYTES = 22;

  private final String name;
  private final KeyPairGenerator generator;
  private final KeyFactory factory;
  private final byte[] header;

  private Jdk(String name) throws GeneralSecurityException {
    this.name = name;
    generator = KeyPairGenerator.getInstance(name);
    factory = KeyFactory.getInstance(name);
    header = Arrays.copyOf(generator.generateKeyPair().getPublic().getEncoded(), HEADER_BYTES);
  }

  public static Map<String, Supplier<Scheme>> schemes() {
    Map<String, Supplier<Scheme>> schemes = new LinkedHashMap<>();
    for (String name :
        List.of("ML-DSA-44", "ML-DSA-65", "ML-DSA-87", "ML-KEM-512", "ML-KEM-768", "ML-KEM-1024")) {
      if (Security.getProviders("KeyPairGenerator." + name) != null) {
        schemes.put(name, () -> open(name));
      }
    }
    return schemes;
  }

  private static Scheme open(String name) {
    try {
      return name.startsWith("ML-DSA") ? new Jdk(name).signature() : new Jdk(name).kem();
    } catch (GeneralSecurityException | ReflectiveOperationException error) {
      throw new IllegalStateException(error);
    }
  }

  private byte[][] keypair(byte[][] none) {
    var pair = generator.generateKeyPair();
    byte[] wrapped = pair.getPublic().getEncoded();
    return new byte[][] {
      Arrays.copyOfRange(wrapped, HEADER_BYTES, wrapped.length), pair.getPrivate().getEncoded()
    };
  }

  private PublicKey publicKey(byte[] raw) throws GeneralSecurityException {
    byte[] wrapped = Arrays.copyOf(header, HEADER_BYTES + raw.length);
    System.arraycopy(raw, 0, wrapped, HEADER_BYTES, raw.length);
    return factory.generatePublic(new X509EncodedKeySpec(wrapped));
  }

  private PrivateKey secretKey(byte[] encoded) throws GeneralSecurityException {
    return factory.generatePrivate(new PKCS8EncodedKeySpec(encoded));
  }

  private Scheme signature() throws GeneralSecurityException {
    Signature engine = Signature.getInstance(name);
    return Scheme.signature(
        this::keypair,
        in -> {
          engine.initSign(secretKey(in[0]));
          engine.update(in[1]);
          return new byte[][] {engine.sign()};
        },
        in -> {
          engine.initVerify(publicKey(in[0]));
          engine.update(in[1]);
          return Scheme.verdict(engine.verify(in[2]));
        });
  }

  /** By reflection, because Java 17's API has no javax.crypto.KEM to compile against. */
  private Scheme kem() throws ReflectiveOperationException {
    Class<?> api = Class.forName("javax.crypto.KEM");
    Object engine = api.getMethod("getInstance", String.class).invoke(null, name);
    Method sender = api.getMethod("newEncapsulator", PublicKey.class);
    Method receiver = api.getMethod("newDecapsulator", PrivateKey.class);
    Method seal = sender.getReturnType().getMethod("encapsulate");
    Method open = receiver.getReturnType().getMethod("decapsulate", byte[].class);
    Method ciphertext = seal.getReturnType().getMethod("encapsulation");
    Method secret = seal.getReturnType().getMethod("key");
    return Scheme.kem(
        this::keypair,
        in -> {
          Object sealed = seal.invoke(sender.invoke(engine, publicKey(in[0])));
          return new byte[][] {
            (byte[]) ciphertext.invoke(sealed), ((SecretKey) secret.invoke(sealed)).getEncoded()
          };
        },
        in -> {
          Object opened = open.invoke(receiver.invoke(engine, secretKey(in[0])), (Object) in[1]);
          return new byte[][] {((SecretKey) opened).getEncoded()};
        });
  }
}
