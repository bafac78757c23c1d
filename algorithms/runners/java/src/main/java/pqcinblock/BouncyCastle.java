package pqcinblock;

import java.security.SecureRandom;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.bouncycastle.crypto.AsymmetricCipherKeyPairGenerator;
import org.bouncycastle.crypto.CipherParameters;
import org.bouncycastle.crypto.KeyGenerationParameters;
import org.bouncycastle.crypto.generators.*;
import org.bouncycastle.crypto.kems.MLKEMExtractor;
import org.bouncycastle.crypto.kems.MLKEMGenerator;
import org.bouncycastle.crypto.params.*;
import org.bouncycastle.crypto.signers.MLDSASigner;
import org.bouncycastle.crypto.signers.SLHDSASigner;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.pqc.crypto.MessageSigner;
import org.bouncycastle.pqc.crypto.falcon.*;
import org.bouncycastle.pqc.crypto.mayo.*;

/** Bouncy Castle, through its lightweight API. */
public final class BouncyCastle {
  private static final SecureRandom RANDOM = new SecureRandom();

  private BouncyCastle() {}

  static String version() {
    return "Bouncy Castle " + new BouncyCastleProvider().getVersionStr();
  }

  public static Map<String, Supplier<Scheme>> schemes() {
    Map<String, Supplier<Scheme>> schemes = new LinkedHashMap<>();
    schemes.put("ML-DSA-44", () -> mlDsa(MLDSAParameters.ml_dsa_44));
    schemes.put("ML-DSA-65", () -> mlDsa(MLDSAParameters.ml_dsa_65));
    schemes.put("ML-DSA-87", () -> mlDsa(MLDSAParameters.ml_dsa_87));
    for (SLHDSAParameters set :
        List.of(
            SLHDSAParameters.sha2_128s, SLHDSAParameters.sha2_128f,
            SLHDSAParameters.sha2_192s, SLHDSAParameters.sha2_192f,
            SLHDSAParameters.sha2_256s, SLHDSAParameters.sha2_256f,
            SLHDSAParameters.shake_128s, SLHDSAParameters.shake_128f,
            SLHDSAParameters.shake_192s, SLHDSAParameters.shake_192f,
            SLHDSAParameters.shake_256s, SLHDSAParameters.shake_256f)) {
      String name = set.getName().replace("sha2", "SHA2").replace("shake", "SHAKE");
      schemes.put("SLH-DSA-" + name, () -> slhDsa(set));
    }
    schemes.put("Falcon-512", () -> falcon(FalconParameters.falcon_512));
    schemes.put("Falcon-1024", () -> falcon(FalconParameters.falcon_1024));
    schemes.put("MAYO-1", () -> mayo(MayoParameters.mayo1));
    schemes.put("MAYO-2", () -> mayo(MayoParameters.mayo2));
    schemes.put("MAYO-3", () -> mayo(MayoParameters.mayo3));
    schemes.put("MAYO-5", () -> mayo(MayoParameters.mayo5));
    schemes.put("ML-KEM-512", () -> mlKem(MLKEMParameters.ml_kem_512));
    schemes.put("ML-KEM-768", () -> mlKem(MLKEMParameters.ml_kem_768));
    schemes.put("ML-KEM-1024", () -> mlKem(MLKEMParameters.ml_kem_1024));
    return schemes;
  }

  private static Scheme.Operation keypair(
      AsymmetricCipherKeyPairGenerator generator,
      KeyGenerationParameters parameters,
      Function<CipherParameters, byte[]> encodePublic,
      Function<CipherParameters, byte[]> encodeSecret) {
    generator.init(parameters);
    return none -> {
      var pair = generator.generateKeyPair();
      return new byte[][] {encodePublic.apply(pair.getPublic()), encodeSecret.apply(pair.getPrivate())};
    };
  }

  private static Scheme signature(
      Scheme.Operation keypair,
      Supplier<MessageSigner> signers,
      Function<byte[], CipherParameters> decodePublic,
      Function<byte[], CipherParameters> decodeSecret) {
    return Scheme.signature(
        keypair,
        in -> {
          MessageSigner signer = signers.get();
          signer.init(true, new ParametersWithRandom(decodeSecret.apply(in[0]), RANDOM));
          return new byte[][] {signer.generateSignature(in[1])};
        },
        in -> {
          MessageSigner signer = signers.get();
          signer.init(false, decodePublic.apply(in[0]));
          return Scheme.verdict(signer.verifySignature(in[1], in[2]));
        });
  }

  private static Scheme mlDsa(MLDSAParameters set) {
    return Scheme.signature(
        keypair(
            new MLDSAKeyPairGenerator(),
            new MLDSAKeyGenerationParameters(RANDOM, set),
            key -> ((MLDSAPublicKeyParameters) key).getEncoded(),
            key -> ((MLDSAPrivateKeyParameters) key).getEncoded()),
        in -> {
          var signer = new MLDSASigner();
          var key = new MLDSAPrivateKeyParameters(set, in[0]);
          signer.init(true, new ParametersWithRandom(key, RANDOM));
          signer.update(in[1], 0, in[1].length);
          return new byte[][] {signer.generateSignature()};
        },
        in -> {
          var signer = new MLDSASigner();
          signer.init(false, new MLDSAPublicKeyParameters(set, in[0]));
          signer.update(in[1], 0, in[1].length);
          return Scheme.verdict(signer.verifySignature(in[2]));
        });
  }

  private static Scheme slhDsa(SLHDSAParameters set) {
    return signature(
        keypair(
            new SLHDSAKeyPairGenerator(),
            new SLHDSAKeyGenerationParameters(RANDOM, set),
            key -> ((SLHDSAPublicKeyParameters) key).getEncoded(),
            key -> ((SLHDSAPrivateKeyParameters) key).getEncoded()),
        SLHDSASigner::new,
        key -> new SLHDSAPublicKeyParameters(set, key),
        key -> new SLHDSAPrivateKeyParameters(set, key));
  }

  private static Scheme falcon(FalconParameters set) {
    // The specification's public key begins with log n; Bouncy Castle leaves that byte out.
    byte header = (byte) set.getLogN();
    int degree = 1 << set.getLogN();
    int small = degree * (set.getLogN() == 9 ? 6 : 5) / 8;
    return signature(
        keypair(
            new FalconKeyPairGenerator(),
            new FalconKeyGenerationParameters(RANDOM, set),
            key -> org.bouncycastle.util.Arrays.prepend(((FalconPublicKeyParameters) key).getH(), header),
            key -> ((FalconPrivateKeyParameters) key).getEncoded()),
        FalconSigner::new,
        key -> new FalconPublicKeyParameters(set, Arrays.copyOfRange(key, 1, key.length)),
        key ->
            new FalconPrivateKeyParameters(
                set,
                Arrays.copyOfRange(key, 0, small),
                Arrays.copyOfRange(key, small, 2 * small),
                Arrays.copyOfRange(key, 2 * small, key.length),
                new byte[0]));
  }

  private static Scheme mayo(MayoParameters set) {
    return signature(
        keypair(
            new MayoKeyPairGenerator(),
            new MayoKeyGenerationParameters(RANDOM, set),
            key -> ((MayoPublicKeyParameters) key).getEncoded(),
            key -> ((MayoPrivateKeyParameters) key).getEncoded()),
        // Its signer appends the message to the signature.
        () ->
            new MayoSigner() {
              @Override
              public byte[] generateSignature(byte[] message) {
                return Arrays.copyOf(super.generateSignature(message), set.getSigBytes());
              }
            },
        key -> new MayoPublicKeyParameters(set, key),
        key -> new MayoPrivateKeyParameters(set, key));
  }

  private static Scheme mlKem(MLKEMParameters set) {
    return Scheme.kem(
        keypair(
            new MLKEMKeyPairGenerator(),
            new MLKEMKeyGenerationParameters(RANDOM, set),
            key -> ((MLKEMPublicKeyParameters) key).getEncoded(),
            key -> ((MLKEMPrivateKeyParameters) key).getEncoded()),
        in -> {
          var key = new MLKEMPublicKeyParameters(set, in[0]);
          var sealed = new MLKEMGenerator(RANDOM).generateEncapsulated(key);
          return new byte[][] {sealed.getEncapsulation(), sealed.getSecret()};
        },
        in -> {
          var key = new MLKEMPrivateKeyParameters(set, in[0]);
          return new byte[][] {new MLKEMExtractor(key).extractSecret(in[1])};
        });
  }
}
